// Numbers to and from text, the console's way.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "base/fixed.hpp"

namespace hop8 {

// Rounded to four decimals, without trailing zeros.
class NumberText {
 public:
  explicit NumberText(Fixed value);
  std::string_view view() const { return {digits_.data(), length_}; }

 private:
  std::array<char, 12> digits_{};
  size_t length_ = 0;
};

// From 0 to 15, or -1.
constexpr int hex_digit_value(char digit) {
  if (digit >= '0' && digit <= '9') return digit - '0';
  const int letter = digit | 0x20;
  return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

// Reads the decimal, hex or binary numeral at the start of `text`, and removes it.
std::optional<Fixed> take_numeral(std::string_view& text);

// A whole string as arithmetic, tonum and split read it: spaces, a sign and an exponent are allowed.
std::optional<Fixed> parse_number(std::string_view text);

}  // namespace hop8
