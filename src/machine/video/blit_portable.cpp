#include "machine/video/blit.hpp"

namespace hop8 {

void blit_portable(Memory& memory, const Blit& blit) {
  const Canvas canvas(memory);
  const SpriteInk ink(memory);
  const uint8_t* sheet = &memory.bytes[memory.sheet_base()];
  const PixelArea area = blit.area;
  const BlitAxis columns = blit.columns;
  for (int y = area.top; y < area.bottom; ++y) {
    const int row = blit.rows.at(y - area.top);
    for (int x = area.left; x < area.right; ++x) {
      ink.plot(canvas, x, y, sheet_pixel(sheet, columns.at(x - area.left), row));
    }
  }
}

int blit_map_portable(Memory& memory, const MapBlit& blit) {
  int drawn = 0;
  for (int row = 0; row < blit.rows; ++row) {
    for (int column = 0; column < blit.columns; ++column) {
      const int tile = blit.filter.tile(blit.cell_x + column, blit.cell_y + row);
      if (tile == TileFilter::kNoTile) continue;
      const int x = blit.x + 8 * column, y = blit.y + 8 * row;
      const PixelArea area = blit.area.within({x, y, x + 8, y + 8});
      blit_portable(memory, {area,
                             {(tile % 16 * 8 + area.left - x) * Fixed::kOne, Fixed::kOne},
                             {(tile / 16 * 8 + area.top - y) * Fixed::kOne, Fixed::kOne}});
      ++drawn;
    }
  }
  return drawn;
}

}  // namespace hop8
