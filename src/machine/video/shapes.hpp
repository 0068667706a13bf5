// Shapes in the pen's colours. Coordinates are the cart's, before the camera, and fit 16 bits.
// Each function returns its cost in cycles of the virtual CPU.
#pragma once

#include "base/fixed.hpp"
#include "machine/video/canvas.hpp"

namespace hop8 {

enum class ShapeFill : uint8_t { kOutline, kInside, kOutside };

constexpr int kPixelsFilledPerCycle = 8;

int clear_screen(Memory& memory, int colour);

inline int read_pixel(const Memory& memory, int x, int y) {
  x -= memory.word(address::kCamera);
  y -= memory.word(address::kCamera + 2);
  return Memory::in_page(x, y) ? memory.pixel(memory.screen_base(), x, y) : memory.out_of_range(2);
}

inline int draw_pixel(Memory& memory, int x, int y) {
  const Canvas canvas(memory);
  x -= canvas.camera_x;
  y -= canvas.camera_y;
  if (canvas.clip.contains(x, y)) canvas.plot(x, y, Ink::pen(memory));
  return 1;
}

int draw_line(Memory& memory, int x0, int y0, int x1, int y1);
// Goes on from the end of the last line. With none, it only notes the point.
int draw_line_to(Memory& memory, int x, int y);
void forget_line_end(Memory& memory);

// Corners are inclusive and come in any order.
int draw_rectangle(Memory& memory, int x0, int y0, int x1, int y1, ShapeFill fill);
int draw_oval(Memory& memory, int x0, int y0, int x1, int y1, ShapeFill fill);
int draw_circle(Memory& memory, int x, int y, Fixed radius, ShapeFill fill);
int draw_rounded_rectangle(Memory& memory, int x, int y, int width, int height, int radius, ShapeFill fill);

}  // namespace hop8
