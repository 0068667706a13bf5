#include <algorithm>
#include <random>
#include <set>

#include "machine/overlay.hpp"
#include "machine/text/print.hpp"
#include "machine/video/draw_state.hpp"
#include "machine/video/shapes.hpp"
#include "screen.hpp"
#include "support/catch.hpp"

namespace hop8 {
namespace {

using namespace std::string_view_literals;

// Prints in a font whose every glyph is a small corner:  ##
//                                                        #.
struct Typist {
  std::unique_ptr<Machine> machine = fresh_machine();
  Memory& memory = machine->memory;
  Font font;

  Typist() { font.glyphs.fill({3, 1}); }

  PrintJob run(std::string_view text, PrintJob job) const {
    continue_print(*machine, font, text, job);
    return job;
  }
  PrintJob print(std::string_view text) const { return run(text, PrintJob::at_cursor(memory)); }
  PrintJob print(std::string_view text, int x, int y) const { return run(text, PrintJob::at(memory, x, y)); }
  std::pair<int, int> cursor() const {
    return {memory.peek(address::kCursor), memory.peek(address::kCursor + 1)};
  }
};

TEST_CASE("every built-in glyph fits its cell, and letters and digits all differ") {
  const Font& font = Font::built_in();
  std::set<Glyph> alphanumerics;
  for (int code = 16; code < 256; ++code) {
    CAPTURE(code);
    const Glyph& glyph = font.glyphs[code];
    CHECK((glyph[0] | glyph[1] | glyph[2] | glyph[3] | glyph[4]) >> (Font::advance(code) - 1) == 0);
    CHECK((glyph[5] | glyph[6] | glyph[7]) == 0);
    CHECK((glyph == Glyph{}) == (code == ' '));
    if (code < 128 && std::isalnum(code)) alphanumerics.insert(glyph);
  }
  CHECK(alphanumerics.size() == 62);
}

TEST_CASE("a font sheet is read cell by cell") {
  Picture ink{};
  ink[(4 * 8 + 2) * 128 + 1 * 8 + 3] = 9;
  const Font font = Font::from_ink(ink);
  CHECK(font.glyphs['A'] == Glyph{0, 0, 8});
  Picture picture{};
  CHECK(overlay::text(picture, "x\nxA", -1, 0, 7, font) == 7);
  CHECK(picture[8 * 128 + 6] == 7);
}

TEST_CASE_METHOD(Typist, "control codes move the cursor") {
  struct Row {
    std::string_view text;
    int x, y, right;
  };
  // Each starts at 10, 20. A zero ends the text with no newline.
  const auto row = GENERATE(values<Row>({
      {"ab", 10, 26, 18},
      {"", 10, 26, 10},
      {"a\x80\0b"sv, 22, 20, 22},
      {"abc\nd\0"sv, 14, 26, 22},
      {"\0013a\0"sv, 22, 20, 22},
      {"\0010ab\0"sv, 14, 20, 14},
      {"\0013\n\0"sv, 10, 38, 10},
      {"\003e\004i\0"sv, 8, 22, 10},
      {"\005hf\0"sv, 11, 19, 11},
      {"ab\b\0"sv, 14, 20, 18},
      {"ab\r\0"sv, 10, 20, 18},
      {"\t\t\0"sv, 32, 20, 32},
      {"\006s7\t\0"sv, 14, 20, 14},
      {"a\vbx\0"sv, 14, 20, 14},
      {"\006j23\0"sv, 8, 12, 10},
      {"a\n\006g\0"sv, 10, 20, 14},
      {"a\006ha\n\0"sv, 14, 26, 18},
      {"\006r5abc\0"sv, 14, 26, 18},
      {"\006r5\006-$abc\0"sv, 22, 20, 22},
      {"\006x9\006y3a", 10, 23, 19},
      {"\006wa\006-wa\0"sv, 22, 20, 22},
      {"\006ta\006-ta\nb", 10, 38, 18},
      {"\006:0000000000000000", 10, 28, 18},
      {"\006c1a\0"sv, 4, 0, 10},
      {"a\acc b", 10, 26, 18},
      {"a\ax", 14, 20, 14},
      {"a\f", 14, 20, 14},
  }));
  CAPTURE(row.text);
  CHECK(print(row.text, 10, 20).right == row.right);
  CHECK(cursor() == std::pair{row.x, row.y});
}

TEST_CASE_METHOD(Typist, "control codes style the characters") {
  struct Row {
    std::string_view text, art;
  };
  // Each is printed at 1, 1, in a cell of 3 by 2 for brevity.
  const auto row = GENERATE(values<Row>({
      {"a", "....... .66.... .6..... ....... ......."},
      {"\f8a\fca", "....... .88.cc. .8..c.. ....... ......."},
      {"\006wa", "....... .6666.. .66.... ....... ......."},
      {"\006ta", "....... .66.... .66.... .6..... .6....."},
      {"\006pa", "....... ..6.6.. ....... ..6.... ......."},
      {"\006p\006:0301000000000000", "....... .6.6... ....... .6..... ......."},
      {"\0023a", "3333... 3663... 3633... ....... ......."},
      {"\0023\006-ba", "....... .663... .633... ....... ......."},
      {"\006ia", "6666... 6..6... 6.66... ....... ......."},
      {"\006i\0023\006-ba", "....... .336... .366... ....... ......."},
      {"\006ua", "....... .66.... .6..... 6666... ......."},
      {"\006o801a", "88..... 866.... .6..... ....... ......."},
      {"\006o85aa", ".88.... 8668... 868.... .8..... ......."},
      {"\006o!ffa", "6666... 6..6... 6.66... 666.... ......."},
      {"\006x1a", "....... .6..... .6..... ....... ......."},
      {"\006:0502000000000000", "....... .6.6... ..6.... ....... ......."},
      {"\0021\006.\005\002\0\0\0\0\0\0"sv, "....... .616111 .161111 .111111 .111111"},
      {"a\f9\v\x82"
       "a",
       "....... .66.... .6..... ..99... ..9...."},
  }));
  CAPTURE(row.text);
  print("\006x3\006y2" + std::string(row.text), 1, 1);
  CHECK(screen_art(memory, 0, 0, 7, 5) == row.art);
}

TEST_CASE_METHOD(Typist, "plain and styled painting agree, through camera, clip, palette and bitplanes") {
  font = Font::built_in();
  std::mt19937 random(5);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  for (int round = 0; round < 400; ++round) {
    const std::string text{static_cast<char>(16 + below(240)), static_cast<char>(16 + below(240))};
    const int x = below(160) - 20, y = below(150) - 12;
    clear_screen(memory, 5);
    if (round % 2) set_clip(memory, x + below(9), y + below(4), below(14), below(7));
    memory.set_word(address::kCamera, below(3));
    memory.poke(address::kBitplanes, round % 3 ? 0xff : below(256));
    set_palette_entry(memory, 0, 6, below(16));
    const auto before = std::make_unique<Memory>(memory);
    print(text, x, y);
    const auto plain = std::make_unique<Memory>(std::exchange(memory, *before));
    // Tall stripes draw a glyph's first row unchanged, but by the general route.
    for (int row = 0; row < 5; ++row) {
      Font one_row;
      for (const uint8_t code : text) one_row.glyphs[code] = {font.glyphs[code][row]};
      PrintJob job = PrintJob::at(memory, x, y + row);
      continue_print(*machine, one_row, "\006t\006=" + text, job);
    }
    CAPTURE(round);
    REQUIRE(std::memcmp(&plain->bytes[address::kScreen], &memory.bytes[address::kScreen], kPageBytes) == 0);
  }
}

TEST_CASE_METHOD(Typist, "a custom font has its own sizes, offsets and adjustments") {
  const std::array<uint8_t, 7> header = {3, 9, 2, 1, 0xff, 3, 5};
  memory.write(address::kCustomFont, header);
  memory.poke2(address::kCustomFont + 'a' * 8, 0x010f);
  memory.poke(address::kCustomFont + 'a' / 2, 0xf0);  // one narrower, and raised
  CHECK(print("\016aa\x80\t", 1, 2).right == 16);
  CHECK(cursor() == std::pair{1, 4});
  CHECK(screen_art(memory, 0, 0, 7, 3) == "..6666. ..6.6.. .......");
  CHECK(print("\016a\017a", 0, 50).right == 6);
}

TEST_CASE_METHOD(Typist, "registers set the defaults") {
  memory.poke(address::kPrintDefaults, 0x0c);
  CHECK(print("a", 0, 0).right == 4);
  memory.poke4(address::kPrintDefaults, 0x21'00'35'05);
  const PrintJob job = print("a", 0, 10);
  CHECK(job.right == 10);
  CHECK(job.bottom == 13);
  CHECK(screen_art(memory, 0, 12, 6, 2) == ".6666. .66...");
  memory.poke(address::kFeatures, feature::kWrapText | feature::kNoNewline);
  print("aaa", 100, 0);
  CHECK(cursor() == std::pair{110, 3});
}

TEST_CASE_METHOD(Typist, "only printing at the cursor scrolls") {
  print("a", 0, 118);
  CHECK(screen_art(memory, 0, 118, 2, 1) == "66");
  set_cursor(memory, 0, 118);
  print("a");
  CHECK(cursor() == std::pair{0, 118});
  CHECK(screen_art(memory, 0, 112, 2, 1) == "66");
  CHECK(screen_art(memory, 0, 118, 2, 1) == "..");
  memory.set_word(address::kCamera + 2, 50);
  print("a");
  CHECK(cursor() == std::pair{0, 124});
  memory.set_word(address::kCamera + 2, 0);
  memory.poke(address::kFeatures, feature::kNoTextScroll);
  print("a");
  CHECK(cursor() == std::pair{0, 130});
}

TEST_CASE_METHOD(Typist, "text can poke memory") {
  print("\006@43000002xya", 0, 0);
  CHECK(memory.peek4(0x4300) == ('y' << 8 | 'x'));
  CHECK(screen_art(memory, 0, 0, 6, 1) == "66....");
  print("\006!ffff\0\1\2"sv);
  CHECK(memory.peek2(0) == 0x0201);
}

TEST_CASE_METHOD(Typist, "text can wait for frames") {
  const std::string_view text = "a\0063\006d2\0012b";
  PrintJob job = print(text, 0, 0);
  std::vector<std::pair<int, int>> waits;
  for (; job.frames_to_wait > 0; job = run(text, job)) waits.emplace_back(job.x, job.frames_to_wait);
  CHECK(waits == std::vector<std::pair<int, int>>{{4, 4}, {8, 2}, {12, 2}});
  CHECK(cursor() == std::pair{0, 6});
}

TEST_CASE_METHOD(Typist, "random bytes never read past the text") {
  std::mt19937 random(6);
  const std::string_view commands = "cdghjrsxyo.:,;@!-wt=pib#u$1";
  for (int round = 0; round < 2000; ++round) {
    if (round % 8 == 0) memory.reset_registers();
    if (round % 16 == 1) std::generate_n(&memory.bytes[address::kCustomFont], 0x980, std::ref(random));
    std::string text;
    for (int part = 0; part < 12; ++part) {
      text += static_cast<char>(random() % 2 ? 1 + random() % 15 : random());
      if (random() % 3 == 0) text += {'\006', commands[random() % commands.size()]};
    }
    PrintJob job = round % 2 ? print(text) : print(text, static_cast<int>(random() % 200) - 40, 120);
    while (job.frames_to_wait > 0) job = run(text, job);
    REQUIRE(job.position <= text.size());
  }
}

}  // namespace
}  // namespace hop8
