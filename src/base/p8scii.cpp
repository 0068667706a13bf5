#include "base/p8scii.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

namespace hop8 {
namespace {

constexpr std::array<char32_t, 32> kLowCodePoints = {
    0x0000, 0x00b9, 0x00b2, 0x00b3, 0x2074, 0x2075, 0x2076, 0x2077, 0x2078, 0x0009, 0x000a,
    0x1d47, 0x1d9c, 0x000d, 0x1d49, 0x1da0, 0x25ae, 0x25a0, 0x25a1, 0x2059, 0x2058, 0x2016,
    0x25c0, 0x25b6, 0x300c, 0x300d, 0x00a5, 0x2022, 0x3001, 0x3002, 0x309b, 0x309c};

constexpr int kFirstHighCode = 127;
constexpr std::array<char32_t, 129> kHighCodePoints = {
    0x25cb,  0x2588, 0x2592,  0x1f431, 0x2b07, 0x2591, 0x273d, 0x25cf, 0x2665, 0x2609, 0xc6c3, 0x2302, 0x2b05,
    0x1f610, 0x266a, 0x1f17e, 0x25c6,  0x2026, 0x27a1, 0x2605, 0x29d7, 0x2b06, 0x02c7, 0x2227, 0x274e, 0x25a4,
    0x25a5,  0x3042, 0x3044,  0x3046,  0x3048, 0x304a, 0x304b, 0x304d, 0x304f, 0x3051, 0x3053, 0x3055, 0x3057,
    0x3059,  0x305b, 0x305d,  0x305f,  0x3061, 0x3064, 0x3066, 0x3068, 0x306a, 0x306b, 0x306c, 0x306d, 0x306e,
    0x306f,  0x3072, 0x3075,  0x3078,  0x307b, 0x307e, 0x307f, 0x3080, 0x3081, 0x3082, 0x3084, 0x3086, 0x3088,
    0x3089,  0x308a, 0x308b,  0x308c,  0x308d, 0x308f, 0x3092, 0x3093, 0x3063, 0x3083, 0x3085, 0x3087, 0x30a2,
    0x30a4,  0x30a6, 0x30a8,  0x30aa,  0x30ab, 0x30ad, 0x30af, 0x30b1, 0x30b3, 0x30b5, 0x30b7, 0x30b9, 0x30bb,
    0x30bd,  0x30bf, 0x30c1,  0x30c4,  0x30c6, 0x30c8, 0x30ca, 0x30cb, 0x30cc, 0x30cd, 0x30ce, 0x30cf, 0x30d2,
    0x30d5,  0x30d8, 0x30db,  0x30de,  0x30df, 0x30e0, 0x30e1, 0x30e2, 0x30e4, 0x30e6, 0x30e8, 0x30e9, 0x30ea,
    0x30eb,  0x30ec, 0x30ed,  0x30ef,  0x30f2, 0x30f3, 0x30c3, 0x30e3, 0x30e5, 0x30e7, 0x25dc, 0x25dd};

// As recorded, these glyphs are two code points, and every other is one.
constexpr char32_t kVariationSelector = 0xfe0f;
constexpr std::array<uint8_t, 5> kButtonGlyphs = {131, 139, 142, 145, 148};
constexpr char32_t kItalicSmallA = 0x1d622;

bool is_button(uint8_t code) {
  return std::find(kButtonGlyphs.begin(), kButtonGlyphs.end(), code) != kButtonGlyphs.end();
}

struct Decoded {
  char32_t point = 0;
  size_t length = 0;  // 0 where the bytes are not UTF-8
};

Decoded decode_code_point(std::string_view text) {
  if (text.empty()) return {};
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < length) return {};
  char32_t point = lead & (0x7f >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xc0) != 0x80) return {};
    point = point << 6 | (next & 0x3f);
  }
  const char32_t least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
  const bool is_valid =
      point >= least && point < 0xfffe + (length == 4 ? 0x100002U : 0U) && (point < 0xd800 || point > 0xdfff);
  return is_valid ? Decoded{point, length} : Decoded{};
}

std::optional<uint8_t> code_of(char32_t point) {
  // Carts saved by release 0.1.11 hold the first glyphs under their own codes.
  if (point >= 0x80 && point <= 0x99) return point;
  if (point >= kItalicSmallA && point < kItalicSmallA + 26) return 'A' + (point - kItalicSmallA);
  if (const auto* high = std::find(kHighCodePoints.begin(), kHighCodePoints.end(), point);
      high != kHighCodePoints.end()) {
    return kFirstHighCode + (high - kHighCodePoints.begin());
  }
  if (const auto* low = std::find(kLowCodePoints.begin(), kLowCodePoints.end(), point);
      low != kLowCodePoints.end()) {
    return low - kLowCodePoints.begin();
  }
  return std::nullopt;
}

}  // namespace

void append_utf8(std::string& text, char32_t point) {
  if (point < 0x80) {
    text += static_cast<char>(point);
    return;
  }
  const int trailing = point < 0x800       ? 1
                       : point < 0x10000   ? 2
                       : point < 0x200000  ? 3
                       : point < 0x4000000 ? 4
                                           : 5;
  text += static_cast<char>((0xff80 >> trailing) | (point >> (6 * trailing)));
  for (int index = trailing - 1; index >= 0; --index) {
    text += static_cast<char>(0x80 | ((point >> (6 * index)) & 0x3f));
  }
}

std::string p8scii_from_utf8(std::string_view utf8) {
  std::string text;
  text.reserve(utf8.size());
  for (size_t at = 0; at < utf8.size();) {
    const size_t ascii_start = at;
    while (at < utf8.size() && (utf8[at] & 0x80) == 0) ++at;
    text += utf8.substr(ascii_start, at - ascii_start);
    if (at == utf8.size()) break;
    const Decoded next = decode_code_point(utf8.substr(at));
    const std::optional<uint8_t> code = next.length > 0 ? code_of(next.point) : std::nullopt;
    const bool needs_selector = code && is_button(*code) && next.point != *code;
    const Decoded after = needs_selector ? decode_code_point(utf8.substr(at + next.length)) : Decoded{};
    if (!code || (needs_selector && after.point != kVariationSelector)) {
      text += utf8[at++];
      continue;
    }
    text += static_cast<char>(*code);
    at += next.length + after.length;
  }
  return text;
}

std::string utf8_from_p8scii(std::string_view p8scii) {
  std::string text;
  text.reserve(p8scii.size());
  for (const char character : p8scii) {
    const auto code = static_cast<uint8_t>(character);
    if (code >= kLowCodePoints.size() && code < kFirstHighCode) {
      text += character;
      continue;
    }
    append_utf8(text, code < kFirstHighCode ? kLowCodePoints[code] : kHighCodePoints[code - kFirstHighCode]);
    if (is_button(code)) append_utf8(text, kVariationSelector);
  }
  return text;
}

std::string printable(std::string_view utf8) {
  std::string text;
  text.reserve(utf8.size());
  for (size_t at = 0; at < utf8.size();) {
    const Decoded next = decode_code_point(utf8.substr(at));
    const bool is_control = (next.point < 0x20 && next.point != '\n' && next.point != '\t') ||
                            (next.point >= 0x7f && next.point < 0xa0);
    const size_t length = std::max<size_t>(next.length, 1);
    if (next.length > 0 && !is_control) {
      text += utf8.substr(at, length);
    } else {
      for (const char byte : utf8.substr(at, length)) {
        constexpr std::string_view kDigits = "0123456789abcdef";
        text += {'\\', 'x', kDigits[(byte >> 4) & 15], kDigits[byte & 15]};
      }
    }
    at += length;
  }
  return text;
}

}  // namespace hop8
