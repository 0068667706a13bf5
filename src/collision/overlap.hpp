// Overlap tests that need no world: the two helpers, map cells, and sprites pixel by pixel.
#pragma once

#include <optional>

#include "collision/tiles.hpp"
#include "collision/work.hpp"

namespace hop8::collision {

// A box as the two helpers take it: `w` and `h` are the offsets of its far edges, which it includes.
struct ClosedBox {
  Fixed x, y, w, h;

  constexpr Box pixels() const {
    return {x.floor(), y.floor(), x.floor() + whole_steps(x, w) + 1, y.floor() + whole_steps(y, h) + 1};
  }
};

constexpr bool meet(const ClosedBox& a, const ClosedBox& b) {
  const int64_t across = int64_t{b.x.raw} - a.x.raw;
  const int64_t down = int64_t{b.y.raw} - a.y.raw;
  return across <= a.w.raw && -across <= b.w.raw && down <= a.h.raw && -down <= b.h.raw;
}

// Visits, in reading order, the map's cells under a box that have the flag, or with none any tile but 0.
template <typename Visit>
void for_each_tile(const Tiles& tiles, const Box& box, std::optional<uint8_t> flag, const Visit& visit) {
  if (box.is_empty()) return;
  const Box range = intersection(tiles_under(box), tiles.cells());
  for (int row = range.top; row < range.bottom; ++row) {
    for (int column = range.left; column < range.right; ++column) {
      const int tile = tiles.inside(column, row);
      if (flag ? (tiles.flags[tile] & *flag) != 0 : tile != 0) visit(tile, column, row);
    }
  }
}

// A sprite as spr() places it.
struct PlacedSprite {
  int sprite = 0;
  Box box{};  // on the screen
  bool flip_x = false, flip_y = false;
};

// Whether some pixel is other than colour 0 in both.
bool sprites_overlap(const Sheet& sheet, const PlacedSprite& a, const PlacedSprite& b, Work& work);

}  // namespace hop8::collision
