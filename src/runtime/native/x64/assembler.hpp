// Xbyak with three sections of code, cheap labels, and the conventions that all machine code here shares.
#pragma once

#include <xbyak/xbyak.h>

#include <array>
#include <cstddef>
#include <unordered_map>
#include <vector>

#include "runtime/native/code_space.hpp"
#include "runtime/native/slow_paths.hpp"

namespace hop8::native {

constexpr int kMostFunctions = 1 << 15;
constexpr int kMostInstructions = 1 << 14;  // in a function that is translated

// What machine code reaches through kData. Constants and each field's last place in a table follow it.
struct Data {
  Context context;
  lua::Slot nil;
  lua::Slot discard;                                     // takes values and hints that nothing will read
  std::array<const uint8_t*, kMostFunctions> functions;  // where a call goes, by Prototype::number
};

// The running frame's function, below its registers; the thread; its frame; its closure; and the Data.
inline constexpr Xbyak::Reg64 kBase{Xbyak::Operand::RBX}, kThread{Xbyak::Operand::R12},
    kFrame{Xbyak::Operand::R13}, kClosure{Xbyak::Operand::R14}, kData{Xbyak::Operand::R15};

// Lua's register r may have a copy in xmm(2 + r % 8). Slow paths keep those; calls do not.
constexpr int kFirstCopy = 2, kCopyCount = 8;

constexpr int kSlot = sizeof(lua::Slot), kTag = offsetof(lua::Slot, tag);

// x86's condition codes. A negation differs in the lowest bit.
enum class When : uint8_t {
  kBelow = 2,
  kAboveOrEqual,
  kEqual,
  kNotEqual,
  kBelowOrEqual,
  kAbove,
  kLess = 12,
  kGreaterOrEqual,
};
constexpr When operator!(When when) { return static_cast<When>(static_cast<int>(when) ^ 1); }

class Assembler : private Mapping, public Xbyak::CodeGenerator {
 public:
  enum Section : uint8_t { kCommon, kRare, kStubs };
  enum class Mark : int {};

  Assembler();

  // Starts a piece of code, with marks 0 up to `mark_count` made.
  void begin(int mark_count);
  // Puts the piece in `space`. False if it cannot go there.
  bool finish(CodeSpace& space);
  const uint8_t* address_of(Mark mark) const;  // after finish

  Section section() const { return section_; }
  void switch_to(Section section);

  Mark new_mark();
  void put(Mark mark) { marks_[static_cast<int>(mark)] = static_cast<uint32_t>(getSize()); }
  Mark here();
  void jump(Mark mark) { refer(0xe9, mark); }
  void jump(When when, Mark mark);
  void jump(const uint8_t* routine) { refer(0xe9, routine); }
  void invoke(Mark mark) { refer(0xe8, mark); }
  void invoke(const uint8_t* routine) { refer(0xe8, routine); }

  // Writes out of line, and gives where that starts.
  template <typename Write>
  Mark stub(Write write) {
    const Section outer = section_;
    switch_to(kStubs);
    const Mark start = here();
    write();
    switch_to(outer);
    return start;
  }

  void copy_slot(const Xbyak::RegExp& to, const Xbyak::RegExp& source);  // uses rdx
  void scale_to_slots(const Xbyak::Reg64& count) { shl(count, 4); }

 private:
  struct Reference {
    uint32_t end;  // of the instruction
    Mark mark;
    const uint8_t* routine;
  };

  void refer(uint8_t opcode, Mark mark);
  void refer(uint8_t opcode, const uint8_t* routine);
  uint8_t* placed(uint32_t position) const;

  Section section_ = kCommon;
  std::array<size_t, 3> ends_{};
  std::array<uint8_t*, 3> starts_{};  // after finish
  std::vector<uint32_t> marks_;
  std::vector<Reference> references_;
};

// The Data, and what follows it.
class DataSpace {
 public:
  DataSpace() { clear(); }

  Data& data() const { return *reinterpret_cast<Data*>(memory_.data()); }
  bool has_room_for_function() const;
  // These give offsets from kData.
  int constant(double value);
  int new_hint(uint32_t first_value);
  void clear();

 private:
  Mapping memory_{16 << 20};
  int used_ = 0;
  std::unordered_map<uint64_t, int> constants_;
};

}  // namespace hop8::native
