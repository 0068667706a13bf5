#include "machine/video/shapes.hpp"

#include "machine/video/draw_state.hpp"
#include "machine/video/line_walk.hpp"
#include "machine/video/spans.hpp"

namespace hop8 {
namespace {

constexpr int kClearCycles = 2048;

PixelArea area_between(const Canvas& canvas, int x0, int y0, int x1, int y1) {
  return {std::min(x0, x1) - canvas.camera_x, std::min(y0, y1) - canvas.camera_y,
          std::max(x0, x1) - canvas.camera_x + 1, std::max(y0, y1) - canvas.camera_y + 1};
}

void note_line_end(Memory& memory, int x, int y) {
  memory.set_word(address::kLineEnd, x);
  memory.set_word(address::kLineEnd + 2, y);
  memory.bytes[address::kLineEndMissing] = 0;
}

int fill_edges(const Canvas& canvas, const Ink& ink, const PixelArea& area) {
  return fill_area(canvas, ink, {area.left, area.top, area.right, area.top + 1}) +
         fill_area(canvas, ink, {area.left, area.bottom - 1, area.right, area.bottom}) +
         fill_area(canvas, ink, {area.left, area.top + 1, area.left + 1, area.bottom - 1}) +
         fill_area(canvas, ink, {area.right - 1, area.top + 1, area.right, area.bottom - 1});
}

}  // namespace

int clear_screen(Memory& memory, int colour) {
  std::memset(&memory.bytes[memory.screen_base()], (colour & 15) * 0x11, kPageBytes);
  reset_clip(memory);
  set_cursor(memory, 0, 0);
  return kClearCycles;
}

int draw_line(Memory& memory, int x0, int y0, int x1, int y1) {
  note_line_end(memory, x1, y1);
  const Canvas canvas(memory);
  const Ink ink = Ink::pen(memory);
  if (x0 == x1 || y0 == y1) {
    return fill_area(canvas, ink, area_between(canvas, x0, y0, x1, y1)) / kPixelsFilledPerCycle;
  }
  const LineWalk walk(canvas.clip, x0 - canvas.camera_x, y0 - canvas.camera_y, x1 - canvas.camera_x,
                      y1 - canvas.camera_y);
  int32_t x = walk.x, y = walk.y;
  for (int left = walk.count; left > 0; --left, x += walk.step_x, y += walk.step_y) {
    canvas.plot(x >> 16, y >> 16, ink);
  }
  return walk.count;
}

int draw_line_to(Memory& memory, int x, int y) {
  if (memory.bytes[address::kLineEndMissing]) {
    note_line_end(memory, x, y);
    return 0;
  }
  return draw_line(memory, memory.word(address::kLineEnd), memory.word(address::kLineEnd + 2), x, y);
}

void forget_line_end(Memory& memory) { memory.bytes[address::kLineEndMissing] = 1; }

int draw_rectangle(Memory& memory, int x0, int y0, int x1, int y1, ShapeFill fill) {
  const Canvas canvas(memory);
  const Ink ink = Ink::pen(memory);
  const PixelArea area = area_between(canvas, x0, y0, x1, y1);
  if (fill == ShapeFill::kInside) return fill_area(canvas, ink, area) / kPixelsFilledPerCycle;
  return (fill == ShapeFill::kOutline ? fill_edges(canvas, ink, area) : fill_around(canvas, ink, area)) /
         kPixelsFilledPerCycle;
}

}  // namespace hop8
