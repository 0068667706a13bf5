#include "machine/video/spans.hpp"

namespace hop8 {
namespace {

bool is_plain_ink(const Ink& ink) {
  return ink.writes == ~uint64_t{0} && ink.colours == (ink.colours & 15) * Ink::kEveryNibble;
}

// Every `step`th row of one column of chunks.
void fill_chunk_column(uint8_t* first, int rows, int step, Chunk colours, Chunk writes) {
#pragma GCC unroll 4
  for (int row = 0; row < rows; row += step) blend_chunk(first + row * kRowBytes, colours, writes);
}

}  // namespace

int fill_area(const Canvas& canvas, const Ink& ink, PixelArea area) {
  area = area.within(canvas.clip);
  if (area.empty()) return 0;
  const int rows = area.height();
  if (rows == 1) {
    fill_span(canvas, ink, area.left, area.right, area.top);
    return area.width();
  }
  const bool plain = is_plain_ink(ink);
  if (plain && area.width() == kScreenSize) {
    std::memset(canvas.row(area.top), static_cast<uint8_t>(ink.colours), rows * kRowBytes);
    return area.size();
  }
  // A pattern repeats every four rows.
  const int phases = plain ? 1 : 4;
  for (int byte = area.left / kChunkPixels * kChunkBytes; 2 * byte < area.right; byte += kChunkBytes) {
    const Chunk mask = span_mask(area.left, area.right, byte);
    for (int y = area.top; y < std::min(area.top + phases, area.bottom); ++y) {
      fill_chunk_column(canvas.row(y) + byte, area.bottom - y, phases, ink_row(ink.colours, y),
                        mask & ink_row(ink.writes, y));
    }
  }
  return area.size();
}

int fill_around(const Canvas& canvas, const Ink& ink, PixelArea area) {
  return fill_area(canvas, ink, {0, 0, kScreenSize, area.top}) +
         fill_area(canvas, ink, {0, area.top, area.left, area.bottom}) +
         fill_area(canvas, ink, {area.right, area.top, kScreenSize, area.bottom}) +
         fill_area(canvas, ink, {0, area.bottom, kScreenSize, kScreenSize});
}

}  // namespace hop8
