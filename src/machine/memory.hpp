// The console's 64 KiB: the only copy of the sprites, the map, the flags and the draw state.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

namespace hop8 {

static_assert(std::endian::native == std::endian::little, "memory is read in the console's byte order");

namespace address {
constexpr int kSheet = 0x0000;
constexpr int kMap = 0x2000;
constexpr int kFlags = 0x3000;
constexpr int kMusic = 0x3100;
constexpr int kSfx = 0x3200;
constexpr int kUser = 0x4300;
constexpr int kCustomFont = 0x5600;
constexpr int kCartData = 0x5e00;
constexpr int kRegisters = 0x5f00;
constexpr int kDrawPalette = 0x5f00;
constexpr int kDisplayPalette = 0x5f10;
constexpr int kClip = 0x5f20;  // left, top, right, bottom
constexpr int kCursorMargin = 0x5f24;
constexpr int kPen = 0x5f25;
constexpr int kCursor = 0x5f26;
constexpr int kCamera = 0x5f28;
constexpr int kScreenMode = 0x5f2c;
constexpr int kDevkit = 0x5f2d;
constexpr int kAudioPause = 0x5f2f;
constexpr int kSuppressPause = 0x5f30;
constexpr int kFillPattern = 0x5f31;
constexpr int kFillFlags = 0x5f33;
constexpr int kColourMode = 0x5f34;
constexpr int kLineEndMissing = 0x5f35;
constexpr int kFeatures = 0x5f36;
constexpr int kTextureWrap = 0x5f38;  // width, height, x offset, y offset
constexpr int kLineEnd = 0x5f3c;
constexpr int kRandomState = 0x5f44;
constexpr int kHeldButtons = 0x5f4c;
constexpr int kSheetPage = 0x5f54;
constexpr int kScreenPage = 0x5f55;
constexpr int kMapPage = 0x5f56;
constexpr int kMapWidth = 0x5f57;
constexpr int kPrintDefaults = 0x5f58;
constexpr int kOutOfRange = 0x5f59;  // what sget, mget and pget give there, under kFeatures
constexpr int kRepeatDelay = 0x5f5c;
constexpr int kRepeatInterval = 0x5f5d;
constexpr int kBitplanes = 0x5f5e;
constexpr int kScanlineMode = 0x5f5f;
constexpr int kSecondaryPalette = 0x5f60;
constexpr int kScanlineFlags = 0x5f70;
constexpr int kGpio = 0x5f80;
constexpr int kScreen = 0x6000;
constexpr int kUpper = 0x8000;
}  // namespace address

// Bits of address::kFeatures.
namespace feature {
constexpr int kEvenCircles = 0x02;
constexpr int kNoNewline = 0x04;
constexpr int kDrawTileZero = 0x08;
constexpr int kOutOfRangeValues = 0x10;
constexpr int kNoTextScroll = 0x40;
constexpr int kWrapText = 0x80;
}  // namespace feature

constexpr int kRowBytes = 64;       // of the sheet and the screen; the left pixel is the low nibble
constexpr int kPageBytes = 0x2000;  // a whole sheet or screen

// Where the map is, as the registers have it now.
struct MapLayout {
  int base = address::kMap;
  int width = 128, height = 64;  // cells

  constexpr bool contains(int x, int y) const {
    return static_cast<unsigned>(x) < static_cast<unsigned>(width) &&
           static_cast<unsigned>(y) < static_cast<unsigned>(height);
  }
  // Index into Memory::bytes of a cell that the map contains. A low map continues at 0x1000.
  constexpr int cell_address(int x, int y) const {
    const int at = base + y * width + x;
    return (at >> 12) == 3 ? at - 0x2000 : at;
  }
};

struct Memory {
  static constexpr int kSize = 0x10000;

  // Physical bytes. Carts see them through the page registers, as peek and poke do. All zero until
  // reset_registers() is called.
  alignas(64) std::array<uint8_t, kSize> bytes{};

  // Puts 0x5f00-0x5f7f to their defaults, but for the cursor and the random state.
  void reset_registers();

  // A signed 16-bit register.
  int word(int at) const { return static_cast<int16_t>(bytes[at] | bytes[at + 1] << 8); }
  void set_word(int at, int value) {
    bytes[at] = static_cast<uint8_t>(value);
    bytes[at + 1] = static_cast<uint8_t>(value >> 8);
  }

  // Indexes into `bytes`.
  int sheet_base() const { return page_base(bytes[address::kSheetPage], address::kSheet); }
  int screen_base() const { return page_base(bytes[address::kScreenPage], address::kScreen); }
  bool is_remapped() const { return word(address::kSheetPage) != address::kScreen; }
  int physical(int at) const {
    at &= kSize - 1;
    if (!is_remapped()) [[likely]]
      return at;
    if (at < kPageBytes) return sheet_base() + at;
    return (at & -kPageBytes) == address::kScreen ? screen_base() + at - address::kScreen : at;
  }

  // Any address is valid: it is taken modulo 65536. peek2 is signed; peek4 is a number's raw bits.
  uint8_t peek(int at) const { return bytes[physical(at)]; }
  int16_t peek2(int at) const { return static_cast<int16_t>(peek(at) | peek(at + 1) << 8); }
  int32_t peek4(int at) const {
    at &= kSize - 1;
    if (is_remapped() || at > kSize - 4) [[unlikely]] {
      return static_cast<int32_t>(static_cast<uint16_t>(peek2(at)) | static_cast<uint32_t>(peek2(at + 2))
                                                                         << 16);
    }
    int32_t value;
    std::memcpy(&value, &bytes[at], sizeof value);
    return value;
  }
  void poke(int at, int value) { bytes[physical(at)] = static_cast<uint8_t>(value); }
  void poke2(int at, int value) {
    poke(at, value);
    poke(at + 1, value >> 8);
  }
  void poke4(int at, int32_t value) {
    at &= kSize - 1;
    if (is_remapped() || at > kSize - 4) [[unlikely]] {
      poke2(at, value);
      poke2(at + 2, value >> 16);
      return;
    }
    std::memcpy(&bytes[at], &value, sizeof value);
  }

  // Blocks, addressed as peek and poke are. A length below 1 does nothing; copy is overlap-safe.
  void copy(int to, int from, int length);
  void fill(int to, int value, int length);
  void read(int from, std::span<uint8_t> out) const;
  void write(int to, std::span<const uint8_t> data);

  MapLayout map_layout() const {
    int page = bytes[address::kMapPage];
    const int width = ((bytes[address::kMapWidth] - 1) & 0xff) + 1;
    if (page == 0x20 && width == 128) [[likely]]
      return {};
    if (page >= 0x30 && page < 0x40) page -= 0x20;
    if (page < 0x10 || (page >= 0x40 && page < 0x80)) page = 0x20;
    const int end = page >= 0x80 ? kSize : page >= 0x20 ? 0x4000 : 0x3000;
    return {page << 8, width, (end - (page << 8)) / width};
  }

  // Out of range, reads give 0 (or what feature::kOutOfRangeValues asks for) and writes are dropped.
  int mget(int x, int y) const {
    const MapLayout map = map_layout();
    return map.contains(x, y) ? bytes[map.cell_address(x, y)] : out_of_range(1);
  }
  void mset(int x, int y, int tile) {
    const MapLayout map = map_layout();
    if (map.contains(x, y)) bytes[map.cell_address(x, y)] = static_cast<uint8_t>(tile);
  }
  int sget(int x, int y) const { return in_page(x, y) ? pixel(sheet_base(), x, y) : out_of_range(0); }
  void sset(int x, int y, int colour) {
    if (in_page(x, y)) set_pixel(sheet_base(), x, y, colour);
  }
  int fget(int sprite) const { return (sprite & ~0xff) == 0 ? bytes[address::kFlags + sprite] : 0; }
  void fset(int sprite, int flags) {
    if ((sprite & ~0xff) == 0) bytes[address::kFlags + sprite] = static_cast<uint8_t>(flags);
  }

  // Pixels of the 128x128 page at `base`.
  static constexpr bool in_page(int x, int y) { return ((x | y) & ~127) == 0; }
  int pixel(int base, int x, int y) const {
    return bytes[base + y * kRowBytes + (x >> 1)] >> (x & 1) * 4 & 15;
  }
  void set_pixel(int base, int x, int y, int colour) {
    uint8_t& pair = bytes[base + y * kRowBytes + (x >> 1)];
    const int shift = (x & 1) * 4;
    pair = static_cast<uint8_t>((pair & ~(15 << shift)) | (colour & 15) << shift);
  }

  // `which` is 0 for sget, 1 for mget and 2 for pget.
  int out_of_range(int which) const {
    return bytes[address::kFeatures] & feature::kOutOfRangeValues ? bytes[address::kOutOfRange + which] : 0;
  }

 private:
  int page_base(int page, int usual) const {
    if (page << 8 == usual) [[likely]]
      return usual;
    if (page == 0 || page == 0x60) return page << 8;
    const int map_page = bytes[address::kMapPage];
    const bool under_map = map_page >= 0x80 && page + 0x20 > map_page;
    return page >= 0x80 && (page & 0x1f) == 0 && !under_map ? page << 8 : usual;
  }
};

}  // namespace hop8
