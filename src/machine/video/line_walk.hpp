// The pixels of a line that lie inside the clip.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <utility>

#include "base/fixed.hpp"
#include "machine/video/canvas.hpp"

namespace hop8 {

// The console steps a 16.16 point from the upper end, with a slope that is cut toward zero.
struct LineWalk {
  int32_t x = 0, y = 0, step_x = 0, step_y = 0;  // 16.16
  int count = 0;
  int index = 0, index_step = 1;  // how far the first pixel is from x0, y0

  // In screen coordinates.
  LineWalk(const PixelArea& clip, int x0, int y0, int x1, int y1) {
    const bool inside = clip.contains(x0, y0) && clip.contains(x1, y1);
    const int length = std::max(std::abs(x1 - x0), std::abs(y1 - y0));
    if (y0 > y1) {
      std::swap(x0, x1);
      std::swap(y0, y1);
      index = length;
      index_step = -1;
    }
    step_x = slope(x1 - x0, length);
    step_y = slope(y1 - y0, length);
    int64_t first = 0, last = length;
    if (!inside) {
      narrow(centre(x0), step_x, clip.left, clip.right, first, last);
      narrow(centre(y0), step_y, clip.top, clip.bottom, first, last);
      if (first > last) return;
    }
    x = static_cast<int32_t>(centre(x0) + first * step_x);
    y = static_cast<int32_t>(centre(y0) + first * step_y);
    count = static_cast<int>(last - first + 1);
    index += index_step * static_cast<int>(first);
  }

 private:
  static int64_t centre(int pixel) { return int64_t{pixel} * Fixed::kOne + Fixed::kOne / 2; }

  static int32_t slope(int distance, int length) {
    if (distance == 0) return 0;
    if (std::abs(distance) == length) return distance > 0 ? Fixed::kOne : -Fixed::kOne;
    return static_cast<int32_t>(int64_t{distance} * Fixed::kOne / length);
  }

  // Keeps only the steps at which start + step * n lies in the pixels from `low` up to `high`.
  static void narrow(int64_t start, int64_t step, int low, int high, int64_t& first, int64_t& last) {
    int64_t near = int64_t{low} * Fixed::kOne - start, far = int64_t{high} * Fixed::kOne - 1 - start;
    if (step < 0) {
      near = -std::exchange(far, -near);
      step = -step;
    }
    if (far < 0 || near > step * last) {
      last = -1;
      return;
    }
    if (near > 0) first = std::max(first, (near + step - 1) / step);
    if (far < step * last) last = far / step;
  }
};

}  // namespace hop8
