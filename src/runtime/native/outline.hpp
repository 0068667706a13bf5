// The shape of a function's bytecode: its jumps, loops and rare paths.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/lua_layout.hpp"
#include "runtime/native/bytecode.hpp"

namespace hop8::native {

// A set of a frame's first 64 registers.
using Registers = uint64_t;

constexpr Registers only(int index) { return index < 64 ? Registers{1} << index : 0; }
constexpr Registers from(int index) { return index < 64 ? ~Registers{0} << index : 0; }

// A numeric for, whose state is in three registers from `index`.
struct NumericLoop {
  int first_pc, last_pc, index;
};

struct Outline {
  struct Place {
    bool is_target = false;
    bool is_rare = false;  // part of a repair, such as wrapping a number
    int loop_end = -1;     // the last instruction that jumps back here
  };

  explicit Outline(const lua::Prototype& function);

  Instruction at(int pc) const { return {prototype.code[pc]}; }
  std::string_view upvalue_name(int index) const { return prototype.upvalues[index].name->view(); }
  // The registers that the loop from `pc` may change.
  Registers written_in_loop(int pc) const;

  const lua::Prototype& prototype;
  std::vector<Place> places;  // by pc
  std::vector<NumericLoop> numeric_loops;
  Registers captured = 0;  // by closures, which can change them during any call
};

}  // namespace hop8::native
