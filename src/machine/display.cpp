#include "machine/display.hpp"

namespace hop8 {
namespace {

constexpr int kLastPixel = kScreenSize - 1;

using LinePalette = std::array<uint8_t, 16>;

uint8_t shown_colour(int entry) { return (entry & 15) | (entry & 0x80) >> 3; }

LinePalette line_palette(const Memory& memory, int y) {
  const int mode = memory.bytes[address::kScanlineMode];
  const int flag = memory.bytes[address::kScanlineFlags + y / 8] >> y % 8 & 1;
  const uint8_t* secondary = &memory.bytes[address::kSecondaryPalette];
  const uint8_t* entries = mode == 0x10 && flag ? secondary : &memory.bytes[address::kDisplayPalette];
  LinePalette palette;
  for (int colour = 0; colour < 16; ++colour) palette[colour] = shown_colour(entries[colour]);
  if ((mode & 0xf0) == 0x30) palette[mode & 15] = shown_colour(secondary[(y / 8 + flag) & 15]);
  return palette;
}

void colour_screen(const Memory& memory, Picture& picture) {
  // The page register steers drawing only: the display always reads the physical screen.
  const uint8_t* screen = &memory.bytes[address::kScreen];
  const bool lines_differ = memory.bytes[address::kScanlineMode] != 0;
  LinePalette palette{};
  std::array<std::array<uint8_t, 2>, 256> pairs{};
  for (int y = 0; y < kScreenSize; ++y) {
    const LinePalette wanted = y == 0 || lines_differ ? line_palette(memory, y) : palette;
    if (wanted != palette) {
      palette = wanted;
      for (int pair = 0; pair < 256; ++pair) pairs[pair] = {palette[pair & 15], palette[pair >> 4]};
    }
#pragma GCC unroll 8
    for (int at = y * kRowBytes; at < (y + 1) * kRowBytes; ++at)
      std::memcpy(&picture[2 * at], &pairs[screen[at]], 2);
  }
}

struct ScreenPlace {
  int x, y;
};

// The screen pixel that `mode` shows at x, y.
ScreenPlace shown_place(int mode, int x, int y) {
  const auto mirror = [](int at) { return at < kScreenSize / 2 ? at : kLastPixel - at; };
  switch (mode) {
    case 1:
      return {x / 2, y};
    case 2:
      return {x, y / 2};
    case 3:
      return {x / 2, y / 2};
    case 5:
      return {mirror(x), y};
    case 6:
      return {x, mirror(y)};
    case 7:
      return {mirror(x), mirror(y)};
    case 129:
      return {kLastPixel - x, y};
    case 130:
      return {x, kLastPixel - y};
    case 131:
    case 134:
      return {kLastPixel - x, kLastPixel - y};
    case 133:
      return {y, kLastPixel - x};
    case 135:
      return {kLastPixel - y, x};
    default:
      return {x, y};
  }
}

}  // namespace

Picture display(const Memory& memory) {
  Picture plain;
  colour_screen(memory, plain);
  const int mode = memory.bytes[address::kScreenMode];
  if (mode == 0) return plain;
  Picture picture;
  for (int y = 0; y < kScreenSize; ++y) {
    for (int x = 0; x < kScreenSize; ++x) {
      const ScreenPlace from = shown_place(mode, x, y);
      picture[y * kScreenSize + x] = plain[from.y * kScreenSize + from.x];
    }
  }
  return picture;
}

}  // namespace hop8
