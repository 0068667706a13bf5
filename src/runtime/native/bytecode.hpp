// Lua 5.4's instructions.
#pragma once

#include <cstdint>

namespace hop8::native {

// clang-format off
enum class Op : uint8_t {
  kMove, kLoadI, kLoadF, kLoadK, kLoadKX, kLoadFalse, kLoadFalseSkip, kLoadTrue, kLoadNil,
  kGetUpvalue, kSetUpvalue,
  kGetTabUp, kGetTable, kGetI, kGetField, kSetTabUp, kSetTable, kSetI, kSetField, kNewTable, kSelf,
  kAddI, kAddK, kSubK, kMulK, kModK, kPowK, kDivK, kIDivK, kAndK, kOrK, kXorK, kShrI, kShlI,
  kAdd, kSub, kMul, kMod, kPow, kDiv, kIDiv, kAnd, kOr, kXor, kShl, kShr,
  kMetamethod, kMetamethodI, kMetamethodK,
  kNegate, kBitNot, kNot, kLength, kConcat, kClose, kToBeClosed, kJump,
  kEq, kLt, kLe, kEqK, kEqI, kLtI, kLeI, kGtI, kGeI, kTest, kTestSet,
  kCall, kTailCall, kReturn, kReturn0, kReturn1,
  kForLoop, kForPrep, kIteratorPrep, kIteratorCall, kIteratorLoop,
  kSetList, kClosure, kVararg, kVarargPrep, kExtraArgument,
};
// clang-format on

struct Instruction {
  uint32_t bits;

  Op op() const { return static_cast<Op>(bits & 0x7f); }
  int a() const { return static_cast<int>(bits >> 7 & 0xff); }
  bool k() const { return (bits >> 15 & 1) != 0; }
  int b() const { return static_cast<int>(bits >> 16 & 0xff); }
  int c() const { return static_cast<int>(bits >> 24); }
  int signed_b() const { return b() - 127; }
  int signed_c() const { return c() - 127; }
  int bx() const { return static_cast<int>(bits >> 15); }
  int signed_bx() const { return bx() - 0xffff; }
  int ax() const { return static_cast<int>(bits >> 7); }

  bool is_between(Op first, Op last) const { return op() >= first && op() <= last; }
  // These are followed by the jump that they guard.
  bool is_test() const { return is_between(Op::kEq, Op::kTestSet); }
  // These are followed by the instruction that would call their metamethod.
  bool is_binary() const { return is_between(Op::kAddI, Op::kShr); }

  // The words that it takes, with any that only it reads.
  int size() const {
    const bool has_extra = op() == Op::kNewTable || op() == Op::kLoadKX || (op() == Op::kSetList && k());
    return is_test() || is_binary() || has_extra ? 2 : 1;
  }

  // Where it may go from `pc`, other than to the next instruction; or -1.
  int target(int pc) const {
    switch (op()) {
      case Op::kJump:
        return pc + 1 + ax() - 0xffffff;
      case Op::kLoadFalseSkip:
        return pc + 2;
      case Op::kForPrep:
        return pc + 2 + bx();
      case Op::kIteratorPrep:
        return pc + 1 + bx();
      case Op::kForLoop:
      case Op::kIteratorLoop:
        return pc + 1 - bx();
      default:
        return -1;
    }
  }
};

}  // namespace hop8::native
