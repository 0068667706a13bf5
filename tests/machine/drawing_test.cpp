#include "machine/display.hpp"
#include "machine/video/draw_state.hpp"
#include "machine/video/shapes.hpp"
#include "machine/video/sprites.hpp"
#include "screen.hpp"
#include "support/catch.hpp"

namespace hop8 {
namespace {

TEST_CASE("a line's slope is cut, not rounded") {
  const auto machine = fresh_machine();
  draw_line(machine->memory, 12, 5, 0, 0);
  CHECK(screen_art(machine->memory, 0, 0, 13, 6) ==
        "66........... ..66......... ....666...... .......66.... .........66.. ...........66");
}

TEST_CASE("a line goes on from the last end, unless that was forgotten") {
  const auto machine = fresh_machine();
  Memory& memory = machine->memory;
  forget_line_end(memory);
  draw_line_to(memory, 1, 1);
  CHECK(screen_art(memory, 0, 0, 4, 2) == ".... ....");
  draw_line_to(memory, 3, 1);
  CHECK(screen_art(memory, 0, 0, 4, 2) == ".... .666");
}

TEST_CASE("rounded rectangles") {
  struct Row {
    int width, height, radius;
    ShapeFill fill;
    std::string art;
  };
  const auto row = GENERATE(values<Row>({
      {4, 3, 0, ShapeFill::kOutline, "6666... 6..6... 6666... ....... ....... ......."},
      {5, 4, 1, ShapeFill::kOutline, ".666... 6...6.. 6...6.. .666... ....... ......."},
      {7, 6, 2, ShapeFill::kOutline, "..666.. .6...6. 6.....6 6.....6 .6...6. ..666.."},
      {7, 6, 2, ShapeFill::kInside, "..666.. .66666. 6666666 6666666 .66666. ..666.."},
      {5, 5, 99, ShapeFill::kInside, "..6.... .666... 66666.. .666... ..6.... ......."},
      {3, 3, 1, ShapeFill::kOutside, "6.66666 ...6666 6.66666 6666666 6666666 6666666"},
      {0, 5, 1, ShapeFill::kInside, "....... ....... ....... ....... ....... ......."},
  }));
  const auto machine = fresh_machine();
  draw_rounded_rectangle(machine->memory, 0, 0, row.width, row.height, row.radius, row.fill);
  CHECK(screen_art(machine->memory, 0, 0, 7, 6) == row.art);
}

TEST_CASE("a half in the radius widens a circle by one, when asked") {
  const auto machine = fresh_machine();
  machine->memory.poke(address::kFeatures, feature::kEvenCircles);
  draw_circle(machine->memory, 1, 1, Fixed::from_double(1.5), ShapeFill::kOutline);
  CHECK(screen_art(machine->memory, 0, 0, 5, 4) == ".66.. 6..6. 6..6. .66..");
}

TEST_CASE("a colour carries a pattern or an inversion only when the register allows") {
  const auto machine = fresh_machine();
  Memory& memory = machine->memory;
  const Fixed colour = Fixed::from_raw(0x1b4e'abcd);
  CHECK_FALSE(set_pen(memory, colour));
  CHECK(memory.peek(address::kPen) == 0x4e);
  CHECK(fill_pattern(memory).raw == 0);
  memory.poke(address::kColourMode, 2);
  CHECK(set_pen(memory, colour));
  CHECK(fill_pattern(memory).raw == 0);
  memory.poke(address::kColourMode, 1);
  CHECK_FALSE(set_pen(memory, colour));
  CHECK(fill_pattern(memory).bits() == 0xabcd'c000);
}

TEST_CASE("palette entries and transparency leave each other alone") {
  const auto machine = fresh_machine();
  Memory& memory = machine->memory;
  CHECK(set_palette_entry(memory, 0, 16, 0x8a) == 0);
  CHECK(memory.peek(0x5f00) == 0x1a);
  CHECK(set_palette_entry(memory, 1, 9, 0x8a) == 9);
  CHECK(memory.peek(0x5f19) == 0x8a);
  for (int colour = 0; colour < 16; ++colour) {
    set_transparent_colours(memory, 0x8000 >> colour);
    CHECK(transparent_colours(memory) == 0x8000 >> colour);
    CHECK(memory.peek(0x5f00 + colour) == 0x10 + (colour ? colour : 10));
  }
  set_transparent_colours(memory, -1);
  CHECK(set_transparent(memory, 3, false));
  CHECK(transparent_colours(memory) == 0xefff);
}

TEST_CASE("clip finds the far edges before it clamps") {
  const auto machine = fresh_machine();
  set_clip(machine->memory, -5, 120, 20, 20);
  CHECK(machine->memory.peek4(address::kClip) == Fixed::from_raw(0x80'0f'78'00).raw);
  set_clip(machine->memory, 10, 0, 100, 124, true);
  CHECK(machine->memory.peek4(address::kClip) == 0x7c'0f'78'0a);
}

TEST_CASE("the largest arguments cost no more than a few screens") {
  const auto machine = fresh_machine();
  Memory& memory = machine->memory;
  memory.poke(address::kFeatures, feature::kDrawTileZero);
  constexpr int kLow = -32768, kHigh = 32767;
  for (const int cycles :
       {draw_circle(memory, 0, 0, Fixed::from_int(kHigh), ShapeFill::kInside),
        draw_oval(memory, kLow, kLow, kHigh, kHigh, ShapeFill::kInside),
        draw_rounded_rectangle(memory, -9999, -9999, kHigh, kHigh, kHigh, ShapeFill::kInside),
        draw_line(memory, kLow, kLow, kHigh, kHigh), draw_map(memory, {0, 0, -999, -999, kHigh, kHigh}),
        draw_sprite(memory, {0, 0, 0, 8 * kHigh, 8 * kHigh}),
        draw_stretched(memory, {0, 128, -9999, kHigh}, {0, 128, -9999, kHigh}),
        draw_textured_line(memory, {kLow, kLow, kHigh, kHigh})}) {
    CHECK(cycles > 0);
    CHECK(cycles < 3 * 128 * 128);
  }
}

TEST_CASE("screen modes") {
  struct Row {
    int mode;
    std::vector<int> places;  // x * 1000 + y of where the pixel at 1, 2 shows
  };
  const auto row = GENERATE(values<Row>({
      {0, {1'002}},
      {1, {2'002, 3'002}},
      {2, {1'004, 1'005}},
      {3, {2'004, 2'005, 3'004, 3'005}},
      {5, {1'002, 126'002}},
      {6, {1'002, 1'125}},
      {7, {1'002, 1'125, 126'002, 126'125}},
      {129, {126'002}},
      {130, {1'125}},
      {131, {126'125}},
      {133, {125'001}},
      {134, {126'125}},
      {135, {2'126}},
  }));
  const auto machine = fresh_machine();
  draw_pixel(machine->memory, 1, 2);
  machine->memory.poke(address::kScreenMode, row.mode);
  const Picture picture = display(machine->memory);
  std::vector<int> places;
  for (int at = 0; at < 128 * 128; ++at) {
    if (picture[at % 128 * 128 + at / 128] == 6) places.push_back(at / 128 * 1000 + at % 128);
  }
  CHECK(places == row.places);
}

TEST_CASE("display and per-line palettes") {
  const auto machine = fresh_machine();
  Memory& memory = machine->memory;
  clear_screen(memory, 3);
  set_palette_entry(memory, 1, 3, 0xf9);
  memory.poke(address::kScanlineFlags + 1, 0x02);
  CHECK(display(memory)[9 * 128] == 16 + 9);

  memory.poke(address::kScanlineMode, 0x10);
  set_palette_entry(memory, 2, 3, 12);
  CHECK(display(memory)[8 * 128] == 16 + 9);
  CHECK(display(memory)[9 * 128] == 12);

  memory.poke(address::kScanlineMode, 0x33);
  CHECK(display(memory)[8 * 128] == 1);
  CHECK(display(memory)[9 * 128] == 2);
  CHECK(display(memory)[24 * 128] == 12);
}

}  // namespace
}  // namespace hop8
