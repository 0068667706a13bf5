#include "base/fixed_math.hpp"

#include <array>
#include <cmath>
#include <cstdlib>
#include <numbers>

namespace hop8 {
namespace {

// The tables come from series that the compiler sums, so that no C library's rounding is involved.
constexpr double series_sine(double x) {
  double term = x;
  double sum = x;
  for (int n = 2; n <= 20; n += 2) {
    term *= -x * x / (n * (n + 1));
    sum += term;
  }
  return sum;
}

// Euler's series, for x from 0 to 1.
constexpr double series_arctangent(double x) {
  const double ratio = x * x / (1 + x * x);
  double term = x / (1 + x * x);
  double sum = term;
  for (int n = 2; term > 1e-14; n += 2) {
    term *= ratio * n / (n + 1);
    sum += term;
  }
  return sum;
}

constexpr int32_t nearest_raw(double value) {
  return (static_cast<int32_t>(value * 2 * Fixed::kOne) + 1) / 2;
}

constexpr auto kQuarterSine = [] {
  std::array<int32_t, 4097> table{};
  for (int step = 0; step <= 4096; ++step)
    table[step] = nearest_raw(series_sine(step * std::numbers::pi / 8192));
  return table;
}();

constexpr auto kOctantArctangent = [] {
  std::array<int16_t, 2049> table{};
  for (int step = 0; step <= 2048; ++step) {
    table[step] =
        static_cast<int16_t>(nearest_raw(series_arctangent(step / 2048.0) / (2 * std::numbers::pi)));
  }
  return table;
}();

}  // namespace

Fixed sqrt(Fixed x) {
  // A double's square root is correctly rounded, which at 47 bits leaves the floor exact.
  return x.raw <= 0 ? Fixed{} : Fixed{static_cast<int32_t>(std::sqrt(x.raw * 65536.0))};
}

Fixed power(Fixed base, Fixed exponent) {
  constexpr Fixed kUnit{Fixed::kOne};
  if (exponent.raw < 0) {
    base = kUnit / base;
    exponent = -exponent;
  }
  if (exponent.fraction() != 0 && base.raw <= 0) return {};
  Fixed result = kUnit;
  Fixed square = base;
  for (uint32_t whole = exponent.bits() >> 16; whole != 0; whole >>= 1) {
    if ((whole & 1) != 0) result = result * square;
    square = square * square;
  }
  Fixed root = base;
  for (int fraction = exponent.fraction(); fraction != 0; fraction = (fraction << 1) & 0xffff) {
    root = sqrt(root);
    if ((fraction & 0x8000) != 0) result = result * root;
  }
  return result;
}

Fixed sin(Fixed angle) {
  const int32_t within_quarter = ((angle.raw & 0x4000) != 0 ? ~angle.raw : angle.raw) & 0x3fff;
  const int32_t magnitude = kQuarterSine[(within_quarter + 2) >> 2];
  return {(angle.raw & 0x8000) != 0 ? magnitude : -magnitude};
}

Fixed cos(Fixed angle) { return sin(angle - Fixed{0x4000}); }

Fixed atan2(Fixed dx, Fixed dy) {
  int32_t angle = 0x4000;
  if (dx.raw != 0) {
    const int64_t slope = std::abs(int64_t{dy.raw}) * Fixed::kOne / std::abs(int64_t{dx.raw});
    angle = slope <= Fixed::kOne ? kOctantArctangent[slope >> 5]
                                 : 0x4000 - kOctantArctangent[((int64_t{1} << 32) / slope) >> 5];
  }
  if (dx.raw < 0) angle = 0x8000 - angle;
  return {dy.raw > 0 ? -angle & 0xffff : angle};
}

}  // namespace hop8
