// Drawing from the sprite sheet. Coordinates are the cart's, before the camera, and fit 16 bits.
// Each function returns its cost in cycles of the virtual CPU.
#pragma once

#include <cstdint>

#include "base/fixed.hpp"
#include "machine/memory.hpp"
#include "machine/video/draw_path.hpp"

namespace hop8 {

struct SpriteBlock {
  int sprite = 0;
  int x = 0, y = 0;
  int width = 8, height = 8;  // pixels
  bool flip_x = false, flip_y = false;
};
int draw_sprite(Memory& memory, const SpriteBlock& block, DrawPath path = DrawPath::kFastest);

// One axis of a stretch from the sheet to the screen. A negative `to_size` mirrors it.
struct Stretch {
  int from, from_size, to, to_size;
  bool flip = false;
};
int draw_stretched(Memory& memory, const Stretch& across, const Stretch& down,
                   DrawPath path = DrawPath::kFastest);

struct MapBlock {
  int cell_x = 0, cell_y = 0;
  int x = 0, y = 0;
  int width = 0, height = 0;  // cells
  int layers = 0;             // unless 0, a tile needs one of these flags
};
int draw_map(Memory& memory, const MapBlock& block, DrawPath path = DrawPath::kFastest);

struct TexturedLine {
  static constexpr int kMaxPrecision = 16;

  int x0 = 0, y0 = 0, x1 = 0, y1 = 0;
  Fixed u, v, step_u, step_v;  // in the map
  int layers = 0;
  int precision = 13;  // bits of u and v below a pixel
};
int draw_textured_line(Memory& memory, const TexturedLine& line, DrawPath path = DrawPath::kFastest);

}  // namespace hop8
