// The console's number: signed 16.16 fixed point that wraps on overflow.
#pragma once

#include <compare>
#include <cstdint>

namespace hop8 {

struct Fixed {
  static constexpr int32_t kOne = 0x10000;
  static constexpr int32_t kMaxRaw = 0x7fffffff;

  int32_t raw = 0;

  // Keeps the low 32 bits.
  static constexpr Fixed from_raw(int64_t bits) { return {static_cast<int32_t>(bits)}; }
  static constexpr Fixed from_int(int64_t whole) {
    return {static_cast<int32_t>(static_cast<uint32_t>(whole) << 16)};
  }
  // Cuts toward zero and wraps. Infinities, NaN and values past 2^47 give 0.
  static constexpr Fixed from_double(double value) {
    const double scaled = value * kOne;
    return scaled * scaled < 0x1p126 ? from_raw(static_cast<int64_t>(scaled)) : Fixed{};
  }

  constexpr int floor() const { return raw >> 16; }
  constexpr int fraction() const { return raw & 0xffff; }
  constexpr uint32_t bits() const { return static_cast<uint32_t>(raw); }
  constexpr double to_double() const { return raw * (1.0 / kOne); }

  constexpr auto operator<=>(const Fixed&) const = default;
};

constexpr Fixed operator+(Fixed a, Fixed b) { return Fixed::from_raw(int64_t{a.raw} + b.raw); }
constexpr Fixed operator-(Fixed a, Fixed b) { return Fixed::from_raw(int64_t{a.raw} - b.raw); }
constexpr Fixed operator-(Fixed a) { return Fixed{} - a; }
constexpr Fixed operator*(Fixed a, Fixed b) { return Fixed::from_raw((int64_t{a.raw} * b.raw) >> 16); }

// Cuts toward zero; overflow and division by zero saturate.
constexpr Fixed operator/(Fixed a, Fixed b) {
  if (b.raw == Fixed::kOne) return a;
  if (b.raw == 0) return {a.raw >= 0 ? Fixed::kMaxRaw : -Fixed::kMaxRaw};
  const int64_t quotient = int64_t{a.raw} * Fixed::kOne / b.raw;
  if (quotient > Fixed::kMaxRaw) return {Fixed::kMaxRaw};
  if (quotient < -Fixed::kMaxRaw) return {-Fixed::kMaxRaw};
  return Fixed::from_raw(quotient);
}

// Never negative; x % 0 is 0.
constexpr Fixed operator%(Fixed a, Fixed b) {
  if (b.raw == 0) return {};
  const int64_t divisor = b.raw < 0 ? -int64_t{b.raw} : b.raw;
  const int64_t remainder = a.raw % divisor;
  return Fixed::from_raw(remainder < 0 ? remainder + divisor : remainder);
}

}  // namespace hop8
