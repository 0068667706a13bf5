// Filling runs of pixels a vector at a time. Everything here is in screen coordinates.
#pragma once

#include <array>
#include <cstdint>

#include "machine/video/canvas.hpp"
#include "machine/video/draw_path.hpp"

namespace hop8 {

// A screen row in which the pixels from x on are 15 and the others 0. x is from 0 to 128.
inline const uint8_t* pixels_from(int x) {
  alignas(64) static constexpr auto kEdges = [] {
    std::array<std::array<uint8_t, 2 * kRowBytes>, 2> edges{};
    for (int at = kRowBytes; at < 2 * kRowBytes; ++at) edges[0][at] = edges[1][at] = 0xff;
    edges[1][kRowBytes] = 0xf0;
    return edges;
  }();
  return &kEdges[x & 1][kRowBytes - (x >> 1)];
}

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
