// Filling runs of pixels a vector at a time. Everything here is in screen coordinates.
#pragma once

#include <array>
#include <cstdint>

#include "machine/video/canvas.hpp"
#include "machine/video/draw_path.hpp"

namespace hop8 {

// Row x is a screen row in which the pixels from x on are 15 and the others 0.
using EdgeMasks = std::array<std::array<uint8_t, kRowBytes>, kScreenSize + 1>;
extern const EdgeMasks kEdgeMasks;

inline const uint8_t* pixels_from(size_t x) { return kEdgeMasks[x].data(); }

// These clip `area`, and return how many pixels they covered.
int fill_area(const Canvas& canvas, const Ink& ink, const PixelArea& area,
              DrawPath path = DrawPath::kFastest);
int fill_around(const Canvas& canvas, const Ink& ink, const PixelArea& area);

// The pixels from `left` up to `right`, but for those from `gap_left` up to `gap_right`.
struct RowSpan {
  uint8_t left, right, gap_left, gap_right;
};

// One span for each row of `area`, which holds them all and is already clipped.
void fill_spans(const Canvas& canvas, const Ink& ink, const PixelArea& area, const RowSpan* spans,
                bool with_gaps, DrawPath path = DrawPath::kFastest);

}  // namespace hop8
