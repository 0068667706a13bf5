#include "machine/overlay.hpp"

#include <algorithm>

namespace hop8::overlay {

void fill(Picture& picture, int x, int y, int width, int height, int colour) {
  for (int row = std::max(y, 0); row < std::min(y + height, kScreenSize); ++row) {
    for (int column = std::max(x, 0); column < std::min(x + width, kScreenSize); ++column) {
      picture[row * kScreenSize + column] = colour;
    }
  }
}

void frame(Picture& picture, int x, int y, int width, int height, int colour) {
  if (width <= 0 || height <= 0) return;
  fill(picture, x, y, width, 1, colour);
  fill(picture, x, y + height - 1, width, 1, colour);
  fill(picture, x, y, 1, height, colour);
  fill(picture, x + width - 1, y, 1, height, colour);
}

int text(Picture& picture, std::string_view p8scii, int x, int y, int colour, const Font& font) {
  const int left = x;
  for (const uint8_t code : p8scii) {
    if (code == '\n') {
      x = left;
      y += Font::kHeight;
      continue;
    }
    for (int row = 0; row < Font::kHeight; ++row) {
      for (int column = 0; column < Font::advance(code); ++column) {
        if (font.glyphs[code][row] >> column & 1) fill(picture, x + column, y + row, 1, 1, colour);
      }
    }
    x += Font::advance(code);
  }
  return x;
}

int text_width(std::string_view p8scii) {
  int width = 0;
  for (const uint8_t code : p8scii) width += Font::advance(code);
  return width;
}

}  // namespace hop8::overlay
