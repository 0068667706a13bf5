// The console's maths library and operators, bit for bit.
#pragma once

#include <bit>
#include <cstdint>

#include "base/fixed.hpp"

namespace hop8 {

constexpr Fixed floor(Fixed x) { return {x.raw & ~0xffff}; }
constexpr Fixed ceil(Fixed x) { return -floor(-x); }
constexpr Fixed abs(Fixed x) { return x.raw == INT32_MIN ? Fixed{Fixed::kMaxRaw} : x.raw < 0 ? -x : x; }

// A negative count reverses a shift, and a reversed left shift is logical.
constexpr Fixed shift_left(Fixed x, int count) {
  if (count <= -32 || count >= 32) return {};
  return Fixed::from_raw(count >= 0 ? x.bits() << count : x.bits() >> -count);
}
constexpr Fixed shift_right(Fixed x, int count) {
  return count < 0 ? shift_left(x, -count) : Fixed{x.raw >> (count < 32 ? count : 31)};
}
constexpr Fixed rotate_left(Fixed x, int count) { return Fixed::from_raw(std::rotl(x.bits(), count & 31)); }

Fixed sqrt(Fixed x);
Fixed power(Fixed base, Fixed exponent);
// Angles are turns, and y points down.
Fixed sin(Fixed angle);
Fixed cos(Fixed angle);
Fixed atan2(Fixed dx, Fixed dy);

// The operators that make a number. The unary ones ignore their second operand.
enum class Arithmetic : uint8_t {
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kFloorDivide,
  kModulo,
  kPower,
  kNegate,
  kAnd,
  kOr,
  kXor,
  kShiftLeft,
  kShiftRight,
  kLogicalShiftRight,
  kRotateLeft,
  kRotateRight,
  kNot,
};

constexpr bool is_bitwise(Arithmetic operation) { return operation >= Arithmetic::kAnd; }

inline Fixed apply(Arithmetic operation, Fixed a, Fixed b) {
  switch (operation) {
    case Arithmetic::kAdd:
      return a + b;
    case Arithmetic::kSubtract:
      return a - b;
    case Arithmetic::kMultiply:
      return a * b;
    case Arithmetic::kDivide:
      return a / b;
    case Arithmetic::kFloorDivide:
      return floor(a / b);
    case Arithmetic::kModulo:
      return a % b;
    case Arithmetic::kPower:
      return power(a, b);
    case Arithmetic::kNegate:
      return -a;
    case Arithmetic::kAnd:
      return {a.raw & b.raw};
    case Arithmetic::kOr:
      return {a.raw | b.raw};
    case Arithmetic::kXor:
      return {a.raw ^ b.raw};
    case Arithmetic::kShiftLeft:
      return shift_left(a, b.floor());
    case Arithmetic::kShiftRight:
      return shift_right(a, b.floor());
    case Arithmetic::kLogicalShiftRight:
      return shift_left(a, -b.floor());
    case Arithmetic::kRotateLeft:
      return rotate_left(a, b.floor());
    case Arithmetic::kRotateRight:
      return rotate_left(a, -b.floor());
    case Arithmetic::kNot:
      return {~a.raw};
  }
  return {};
}

}  // namespace hop8
