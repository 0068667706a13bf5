#include "machine/text/glyph_painter.hpp"

#include "machine/video/spans.hpp"

namespace hop8 {
namespace {

constexpr int kWordPixels = 16;
constexpr int kLargestGlyph = 16;

// 15 in nibble n for each set bit n.
constexpr auto kNibblesOfBits = [] {
  std::array<uint32_t, 256> nibbles{};
  for (int bits = 1; bits < 256; ++bits) nibbles[bits] = nibbles[bits >> 1] << 4 | (bits & 1) * 15;
  return nibbles;
}();

void blend_word(uint8_t* at, uint64_t colours, uint64_t writes) {
  uint64_t word;
  std::memcpy(&word, at, sizeof word);
  word ^= (word ^ colours) & writes;
  std::memcpy(at, &word, sizeof word);
}

uint32_t low_bits(int count) { return (1u << std::clamp(count, 0, 31)) - 1; }

uint32_t widened(uint32_t bits, const GlyphStyle& style) {
  bits = (bits | bits << 4) & 0x0f0f;
  bits = (bits | bits << 2) & 0x3333;
  bits = (bits | bits << 1) & 0x5555;
  // Recorded: the dots are on odd columns, but on even ones for a glyph with no border.
  return style.stripes ? bits << style.border : bits * 3;
}

// A glyph as it shows, with a blank pixel on every side for the outline.
using GlyphBitmap = std::array<uint32_t, kLargestGlyph + 2>;

GlyphBitmap scaled_bitmap(const GlyphCell& cell, const GlyphStyle& style) {
  GlyphBitmap bitmap{};
  for (int row = 0; row < std::min(cell.height, 8); ++row) {
    uint32_t bits = cell.rows[row] & low_bits(cell.width);
    if (style.wide) bits = widened(bits, style);
    bitmap[1 + (row << style.tall)] = bits << 1;
    if (style.tall && !style.stripes) bitmap[2 + 2 * row] = bits << 1;
  }
  return bitmap;
}

GlyphBitmap outline_of(const GlyphBitmap& bitmap, int neighbours) {
  const int places = (neighbours & 15) | (neighbours >> 4) << 5;  // 3x3, with the middle clear
  GlyphBitmap outline{};
  for (int place = 0; place < 9; ++place) {
    if (!(places >> place & 1)) continue;
    for (int row = 1; row <= kLargestGlyph; ++row)
      outline[row - 1 + place / 3] |= bitmap[row] >> 1 << place % 3;
  }
  return outline;
}

}  // namespace

GlyphPainter::GlyphPainter(Memory& memory, const GlyphStyle& style)
    : memory_(memory),
      style_(style),
      canvas_(memory),
      pen_(ink_of(memory.bytes[address::kPen])),
      plain_(style.is_plain()) {}

Ink GlyphPainter::ink_of(int colour) const {
  return Ink::solid(memory_, memory_.bytes[address::kDrawPalette + (colour & 15)]);
}

void GlyphPainter::paint(const GlyphCell& cell, int x, int y) const {
  x -= canvas_.camera_x;
  y -= canvas_.camera_y;
  if (!plain_) return paint_styled(cell, x, y);
  const PixelArea area =
      canvas_.clip.within({x, y, x + std::min(cell.width, 8), y + std::min(cell.height, 8)});
  if (area.empty()) return;
  // Aligned words let one character's stores be forwarded to the next one's loads.
  const int shift = area.left % kWordPixels * 4, skipped = area.left - x;
  const bool two_words = area.left % kWordPixels + area.width() > kWordPixels;
  const uint32_t shown = low_bits(area.width());
  const Ink ink = pen_;
  uint8_t* words = canvas_.screen + area.left / kWordPixels * 8;
  for (int row = area.top; row < area.bottom; ++row) {
    const uint64_t writes = kNibblesOfBits[cell.rows[row - y] >> skipped & shown] & ink.writes;
    blend_word(words + row * kRowBytes, ink.colours, writes << shift);
    if (two_words) blend_word(words + row * kRowBytes + 8, ink.colours, writes >> (64 - shift));
  }
}

void GlyphPainter::paint_bits(uint32_t bits, int x, int y, const Ink& ink) const {
  const PixelArea& clip = canvas_.clip;
  bits &= low_bits(clip.right - x) & ~low_bits(clip.left - x);
  if (bits == 0 || y < clip.top || y >= clip.bottom) return;
  uint64_t pixels = x < 0 ? bits >> -x : uint64_t{bits} << x % kWordPixels;
  for (uint8_t* word = canvas_.row(y) + std::max(x, 0) / kWordPixels * 8; pixels;
       pixels >>= kWordPixels, word += 8) {
    const uint64_t nibbles = kNibblesOfBits[pixels & 0xff] | uint64_t{kNibblesOfBits[pixels >> 8 & 0xff]}
                                                                 << 32;
    blend_word(word, ink.colours, nibbles & ink.writes);
  }
}

void GlyphPainter::paint_styled(const GlyphCell& cell, int x, int y) const {
  const int width = std::max(cell.width, 0) << style_.wide, height = cell.height << style_.tall;
  if (canvas_.clip.within({x - 1, y - 1, x + width + 1, y + height + 1}).empty()) return;
  const auto paint_bitmap = [&](const GlyphBitmap& bitmap, const Ink& ink) {
    for (int row = 0; row < kLargestGlyph + 2; ++row) paint_bits(bitmap[row], x - 1, y - 1 + row, ink);
  };
  const PixelArea box{x - style_.border, y - style_.border, x + width, y + height};
  if (style_.has_background) fill_area(canvas_, ink_of(style_.background), box);
  GlyphBitmap bitmap = scaled_bitmap(cell, style_);
  if (style_.outline) {
    GlyphBitmap outline = outline_of(bitmap, style_.outline);
    for (size_t row = 0; row < outline.size(); ++row) outline[row] &= ~bitmap[row];
    paint_bitmap(outline,
                 style_.outline_colour == GlyphStyle::kPenColour ? pen_ : ink_of(style_.outline_colour));
  }
  if (style_.inverted) {
    // A cell may be larger than any glyph.
    const PixelArea near = box.within({box.left, box.top, x + kLargestGlyph, y + kLargestGlyph});
    fill_area(canvas_, pen_, {near.right, box.top, box.right, box.bottom});
    fill_area(canvas_, pen_, {box.left, near.bottom, near.right, box.bottom});
    const int first = style_.border ? 0 : 1;
    for (int row = first; row < first + near.height(); ++row) bitmap[row] ^= low_bits(near.width()) << first;
  }
  if (!style_.hollow) paint_bitmap(bitmap, pen_);
  if (style_.underlined) fill_area(canvas_, pen_, {x - 1, y + height, x + width, y + height + 1});
}

}  // namespace hop8
