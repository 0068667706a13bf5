// The font that a print job is using, built-in or from memory, with the job's own sizes applied.
#pragma once

#include "machine/text/print.hpp"

namespace hop8 {

class Typeface {
 public:
  Typeface(const Memory& memory, const Font& font, const PrintJob& job)
      : glyphs_(reinterpret_cast<const uint8_t*>(font.glyphs.data())),
        offset_x_(job.offset_x),
        offset_y_(job.offset_y) {
    if (job.custom_font) read_header(&memory.bytes[address::kCustomFont]);
    if (job.width != PrintJob::kFromFont) width_ = job.width;
    if (job.wide_width != PrintJob::kFromFont) wide_width_ = job.wide_width;
    if (job.height != PrintJob::kFromFont) height_ = job.height;
    if (job.tab_width != PrintJob::kFromFont) tab_width_ = job.tab_width;
  }

  int width() const { return width_; }
  int height() const { return height_; }
  int tab_width() const { return tab_width_; }
  bool tabs_from_home() const { return (flags_ & kTabsFromHome) != 0; }

  GlyphCell cell(uint8_t code) const {
    const int width_change = ((adjustment(code) & 7) ^ 4) - 4;
    GlyphCell cell{{}, (code < 128 ? width_ : wide_width_) + width_change, height_};
    std::memcpy(cell.rows.data(), glyphs_ + code * sizeof(Glyph), sizeof(Glyph));
    return cell;
  }
  int offset_x() const { return offset_x_; }
  int offset_y(uint8_t code) const { return offset_y_ - (adjustment(code) >> 3); }

 private:
  static constexpr int kAdjustsGlyphs = 1;
  static constexpr int kTabsFromHome = 2;

  // The header takes the place of the glyphs for the control codes.
  void read_header(const uint8_t* font) {
    glyphs_ = font;
    width_ = font[0];
    wide_width_ = font[1];
    height_ = font[2];
    offset_x_ += static_cast<int8_t>(font[3]);
    offset_y_ += static_cast<int8_t>(font[4]);
    flags_ = font[5];
    if (font[6]) tab_width_ = font[6];
  }

  int adjustment(uint8_t code) const {
    return (flags_ & kAdjustsGlyphs) && code >= 16 ? glyphs_[code / 2] >> code % 2 * 4 & 15 : 0;
  }

  const uint8_t* glyphs_;
  int width_ = Font::kWidth, wide_width_ = Font::kWideWidth, height_ = Font::kHeight;
  int offset_x_, offset_y_;
  int tab_width_ = 16;
  int flags_ = 0;
};

}  // namespace hop8
