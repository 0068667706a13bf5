// Rectangles of whole pixels. They are wider than the console's numbers, so sums never wrap.
#pragma once

#include <algorithm>

#include "base/fixed.hpp"

namespace hop8::collision {

struct Offset {
  int x = 0, y = 0;

  constexpr Offset operator+(Offset other) const { return {x + other.x, y + other.y}; }
  constexpr Offset operator*(int times) const { return {x * times, y * times}; }
  constexpr bool operator==(const Offset&) const = default;
};

// The four directions of a step.
constexpr Offset kUp{0, -1};
constexpr Offset kDown{0, 1};
constexpr Offset kLeft{-1, 0};
constexpr Offset kRight{1, 0};

// `right` and `bottom` are just past the last pixel.
struct Box {
  int left, top, right, bottom;

  constexpr bool is_empty() const { return left >= right || top >= bottom; }
  constexpr int width() const { return right - left; }
  constexpr int height() const { return bottom - top; }

  constexpr Box operator+(Offset by) const { return {left + by.x, top + by.y, right + by.x, bottom + by.y}; }
  constexpr bool operator==(const Box&) const = default;

  // The box's outermost row or column in a direction.
  constexpr Box edge(Offset direction) const {
    if (is_empty()) return *this;
    if (direction.x > 0) return {right - 1, top, right, bottom};
    if (direction.x < 0) return {left, top, left + 1, bottom};
    if (direction.y > 0) return {left, bottom - 1, right, bottom};
    return {left, top, right, top + 1};
  }
  // The row or column that a step in that direction would enter.
  constexpr Box ahead(Offset direction) const { return edge(direction) + direction; }
  // All that the box covers on its way there, for an offset along one axis.
  constexpr Box swept(Offset by) const {
    if (is_empty()) return *this;
    return {left + std::min(by.x, 0), top + std::min(by.y, 0), right + std::max(by.x, 0),
            bottom + std::max(by.y, 0)};
  }
};

constexpr Box intersection(const Box& a, const Box& b) {
  return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right),
          std::min(a.bottom, b.bottom)};
}

// Touching is not overlapping.
constexpr bool overlaps(const Box& a, const Box& b) { return !intersection(a, b).is_empty(); }

// The whole pixels that `distance` carries something at `position`.
constexpr int whole_steps(Fixed position, Fixed distance) {
  return static_cast<int>((int64_t{position.fraction()} + distance.raw) >> 16);
}

}  // namespace hop8::collision
