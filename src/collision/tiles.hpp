// Views over the bytes of the map, the sprite flags and the sheet. Nothing is copied or cached.
#pragma once

#include <cstdint>

#include "collision/box.hpp"

namespace hop8::collision {

constexpr int kTileSize = 8;

// The flag byte with just that flag set; 0 for a number that is no flag.
constexpr uint8_t flag_mask(int flag) { return flag >= 0 && flag < 8 ? static_cast<uint8_t>(1 << flag) : 0; }

struct Sheet {
  static constexpr int kSize = 128;

  const uint8_t* bytes = nullptr;  // two pixels a byte, the left one in the low half

  // Whether a pixel is on the sheet and not colour 0.
  bool has_ink(int x, int y) const {
    return ((x | y) & -kSize) == 0 && (bytes[(y * kSize + x) >> 1] >> (x & 1) * 4 & 15) != 0;
  }
  static constexpr Offset corner_of(int sprite) { return {(sprite & 15) * 8, (sprite >> 4) * 8}; }
};

struct Tiles {
  // The map lies in two pieces: its first `split` cells, then the rest.
  const uint8_t* first = nullptr;
  const uint8_t* rest = nullptr;
  int split = 0;
  int columns = 0, rows = 0;
  uint8_t outside = 0;             // the tile that every cell off the map reads as
  const uint8_t* flags = nullptr;  // a byte for each of the 256 sprites
  Sheet sheet;

  Box cells() const { return {0, 0, columns, rows}; }
  bool contains(int column, int row) const {
    return static_cast<unsigned>(column) < static_cast<unsigned>(columns) &&
           static_cast<unsigned>(row) < static_cast<unsigned>(rows);
  }
  // For a cell that the map contains.
  uint8_t inside(int column, int row) const {
    const int index = row * columns + column;
    return index < split ? first[index] : rest[index - split];
  }
  uint8_t at(int column, int row) const { return contains(column, row) ? inside(column, row) : outside; }

  // The union of the flags of a range of cells that is not empty, on the map or off it.
  [[gnu::always_inline]] uint8_t flags_in(const Box& range) const {
    // The usual body lies on at most two cells each way, so its corners are all of it.
    const int first_cell = range.top * columns + range.left;
    const int last_cell = (range.bottom - 1) * columns + range.right - 1;
    const bool is_small = range.width() <= 2 && range.height() <= 2;
    if (is_small && (range.left | range.top) >= 0 && range.right <= columns && last_cell < split) [[likely]] {
      const int across = range.width() - 1;
      return flags[first[first_cell]] | flags[first[first_cell + across]] | flags[first[last_cell - across]] |
             flags[first[last_cell]];
    }
    const Box on_map = intersection(range, cells());
    uint8_t found = on_map == range ? 0 : flags[outside];
    for (int row = on_map.top; row < on_map.bottom; ++row) {
      for (int column = on_map.left; column < on_map.right; ++column) found |= flags[inside(column, row)];
    }
    return found;
  }
  // How many cells of a range are on the map.
  int count_in(const Box& range) const {
    const Box on_map = intersection(range, cells());
    return on_map.is_empty() ? 0 : on_map.width() * on_map.height();
  }
};

// The range of map cells under a box that is not empty.
constexpr Box tiles_under(const Box& box) {
  return {box.left >> 3, box.top >> 3, (box.right + 7) >> 3, (box.bottom + 7) >> 3};
}

}  // namespace hop8::collision
