// The machine code that all functions share.
//
// An instruction is named by the low half of its address, in esi: the heap lies within one aligned 4 GiB.
// A function is called with its slot in rdi, the end of its arguments in rsi, and CallInfo::wanted_results
// and `status` in edx. It leaves its results from that slot on, at least a nil, and their number in eax.
#pragma once

#include <array>
#include <optional>

#include "runtime/native/x64/assembler.hpp"

namespace hop8::native {

inline constexpr std::array<SlowPath, 17> kSlowPaths = {
    get_item,       set_item,        set_upvalue,  operate,       operate_to_number, measure,
    concatenate,    compare,         are_equal,    new_table,     set_list,          new_closure,
    close_upvalues, prepare_varargs, copy_varargs, place_results, interpret};

struct Routines {
  // Runs the thread's frame from `code` until that returns, and gives the number of results.
  int (*enter)(lua_State* lua, const uint8_t* code);
  const uint8_t* call;
  const uint8_t* tail_call;  // of a Lua function; ecx is the instruction's C
  const uint8_t* refuse;     // leaves the instruction that is calling to the interpreter
  const uint8_t* translate;  // where a call goes until its function has been translated
  const uint8_t* to_floats;  // converts the registers at offsets ax and eax>>16; equal if both are numbers
  // These take the table in rax. The first two take a key in edi and its hint in edx, and give rcx.
  const uint8_t* place_field;  // for a value whose tag is ecx; not equal if it found where to store that
  const uint8_t* get_field;    // gives the value's address, whatever it takes
  const uint8_t* find_number;  // the key ecx + 1; not equal if rcx is its place, or Data::nil if it has none
  const uint8_t* length;       // equal if it is ecx
  const uint8_t* equal;        // whether the slots rdi and rdx, whose bits differ, are equal; in eax
  std::array<const uint8_t*, kSlowPaths.size()> slow_paths;

  const uint8_t* slow(SlowPath path) const;
};

// Gives the machine code of the function in a slot, translating it if need be; or null.
using Translate = const uint8_t* (*)(void* engine, const lua::Slot* function);

}  // namespace hop8::native
