#include "machine/video/blit.hpp"
#include "machine/video/line_walk.hpp"
#include "machine/video/sprites.hpp"

namespace hop8 {
namespace {

// One map coordinate along the line. It wraps as the console's numbers do.
struct TextureAxis {
  uint32_t position, step;
  int cell_mask, cell_offset;

  TextureAxis(const Memory& memory, int axis, Fixed start, Fixed delta, const LineWalk& walk)
      : position(start.bits() + delta.bits() * walk.index),
        step(delta.bits() * walk.index_step),
        cell_mask((memory.bytes[address::kTextureWrap + axis] - 1) & 0xff),
        cell_offset(memory.bytes[address::kTextureWrap + 2 + axis]) {}

  int cell(uint32_t pixel) const { return static_cast<int>(pixel >> 3 & cell_mask) + cell_offset; }
};

}  // namespace

int draw_textured_line(Memory& memory, const TexturedLine& line) {
  const Canvas canvas(memory);
  const LineWalk walk(canvas.clip, line.x0 - canvas.camera_x, line.y0 - canvas.camera_y,
                      line.x1 - canvas.camera_x, line.y1 - canvas.camera_y);
  const SpriteInk ink(memory);
  const TileFilter filter(memory, line.layers);
  const uint8_t* sheet = &memory.bytes[memory.sheet_base()];
  const int precision = line.precision;
  TextureAxis u(memory, 0, line.u, line.step_u, walk), v(memory, 1, line.v, line.step_v, walk);
  int32_t x = walk.x, y = walk.y;
  for (int left = walk.count; left > 0; --left) {
    const uint32_t across = u.position >> precision, down = v.position >> precision;
    const int tile = filter.tile(u.cell(across), v.cell(down));
    if (tile != TileFilter::kNoTile) {
      ink.plot(canvas, x >> 16, y >> 16,
               sheet_pixel(sheet, (tile & 15) * 8 + (across & 7), (tile >> 4) * 8 + (down & 7)));
    }
    x += walk.step_x;
    y += walk.step_y;
    u.position += u.step;
    v.position += v.step;
  }
  return walk.count * kCyclesPerSpritePixel;
}

}  // namespace hop8
