#include "collision/overlap.hpp"

namespace hop8::collision {
namespace {

// The part of a sprite's box that comes from the sheet, however large the box is.
Box part_on_sheet(const PlacedSprite& placed) {
  const Offset corner = Sheet::corner_of(placed.sprite);
  const Box& box = placed.box;
  Box part = Box{0, 0, Sheet::kSize, Sheet::kSize} + corner * -1;
  if (placed.flip_x) part = {box.width() - part.right, part.top, box.width() - part.left, part.bottom};
  if (placed.flip_y) part = {part.left, box.height() - part.bottom, part.right, box.height() - part.top};
  return intersection(box, part + Offset{box.left, box.top});
}

bool has_ink_at(const Sheet& sheet, const PlacedSprite& placed, int x, int y) {
  const Offset corner = Sheet::corner_of(placed.sprite);
  const Box& box = placed.box;
  return sheet.has_ink(corner.x + (placed.flip_x ? box.right - 1 - x : x - box.left),
                       corner.y + (placed.flip_y ? box.bottom - 1 - y : y - box.top));
}

}  // namespace

bool sprites_overlap(const Sheet& sheet, const PlacedSprite& a, const PlacedSprite& b, Work& work) {
  const Box shared = intersection(part_on_sheet(a), part_on_sheet(b));
  if (shared.is_empty()) return false;
  for (int y = shared.top; y < shared.bottom; ++y) {
    work.spend(shared.width());
    for (int x = shared.left; x < shared.right; ++x) {
      if (has_ink_at(sheet, a, x, y) && has_ink_at(sheet, b, x, y)) return true;
    }
  }
  return false;
}

}  // namespace hop8::collision
