// Drawing one character in the styles that control codes choose.
#pragma once

#include <cstdint>

#include "machine/font.hpp"
#include "machine/video/canvas.hpp"

namespace hop8 {

struct GlyphStyle {
  static constexpr int kPenColour = -1;

  bool wide = false, tall = false, stripes = false;
  bool inverted = false, underlined = false;
  bool border = true;  // background and inversion reach one pixel left and up
  bool has_background = false;
  bool hollow = false;  // only the outline is drawn
  uint8_t background = 0;
  uint8_t outline = 0;  // a bit for each of the eight neighbours, in reading order
  int8_t outline_colour = kPenColour;

  bool is_plain() const {
    return !(wide || tall || inverted || underlined || has_background || hollow || outline);
  }
};

// A glyph and the cell that crops it, before wide and tall double them.
struct GlyphCell {
  Glyph rows;
  int width, height;
};

// Holds the registers as they were when it was made.
class GlyphPainter {
 public:
  GlyphPainter(Memory& memory, const GlyphStyle& style);

  // x and y are the cart's, before the camera.
  void paint(const GlyphCell& cell, int x, int y) const;

 private:
  void paint_styled(const GlyphCell& cell, int x, int y) const;
  void paint_bits(uint32_t bits, int x, int y, const Ink& ink) const;
  Ink ink_of(int colour) const;

  const Memory& memory_;
  const GlyphStyle& style_;
  Canvas canvas_;
  Ink pen_;
  bool plain_;
};

}  // namespace hop8
