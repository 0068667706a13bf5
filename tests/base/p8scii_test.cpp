#include "base/p8scii.hpp"

#include "support/catch.hpp"

using namespace hop8;

TEST_CASE("every character survives a round trip through UTF-8") {
  std::string all;
  for (int code = 0; code < 256; ++code) all += static_cast<char>(code);
  CHECK(p8scii_from_utf8(utf8_from_p8scii(all)) == all);
}

TEST_CASE("an arrow is a glyph only with its variation selector") {
  CHECK(p8scii_from_utf8("\u2b05\ufe0f\u2b05") == "\x8b\u2b05");
  CHECK(p8scii_from_utf8("\U0001d622") == "A");
}

TEST_CASE("printable text holds no escape sequence") {
  CHECK(printable("a\x1b[2J\xc2\x9b\xff\n\u2665") == "a\\x1b[2J\\xc2\\x9b\\xff\n\u2665");
}
