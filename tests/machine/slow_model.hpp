// The console's drawing rules, stated one pixel at a time with no thought for speed.
#pragma once

#include "machine/video/shapes.hpp"
#include "machine/video/sprites.hpp"

namespace hop8::slow_model {

void pixel(Memory& memory, int x, int y);
void line(Memory& memory, int x0, int y0, int x1, int y1);
void rectangle(Memory& memory, int x0, int y0, int x1, int y1, ShapeFill fill);
void circle(Memory& memory, int x, int y, int radius, ShapeFill fill);
void oval(Memory& memory, int x0, int y0, int x1, int y1, ShapeFill fill);

void sprite(Memory& memory, const SpriteBlock& block);
void stretched(Memory& memory, const Stretch& across, const Stretch& down);
void map(Memory& memory, const MapBlock& block);
void textured_line(Memory& memory, const TexturedLine& line);

}  // namespace hop8::slow_model
