// One call from cart code to a binding: its arguments, its results and the console that it runs in.
//
// Lua may leave a binding by longjmp (out of memory, or an error in a metamethod), so no object with
// a destructor may be alive across a push or a lua_* call. A binding reports a mistake by throwing
// CallError, which becomes a cart error at the calling line once the binding has unwound.
#pragma once

#include <lua.hpp>
#include <stdexcept>
#include <string_view>

#include "base/fixed.hpp"
#include "machine/machine.hpp"

namespace hop8 {

struct Core;

class CallError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Arguments are numbered from 1. Each push returns 1, so `return call.push(x)` returns one result.
class Call {
 public:
  explicit Call(lua_State* lua);

  int count() const;
  bool has(int index) const;  // present and not nil
  bool is_number(int index) const;
  bool is_string(int index) const;
  bool is_table(int index) const;
  bool is_boolean(int index) const;

  // `missing` stands in for an argument that was not passed. Numeric strings are read; nil and
  // anything else count as 0.
  Fixed number(int index, Fixed missing = {}) const;
  int integer(int index, int missing = 0) const;  // floored
  bool boolean(int index) const;                  // Lua truth
  // The argument as tostr gives it, in P8SCII; valid until the binding returns.
  std::string_view text(int index) const;

  int push(Fixed value) const;
  int push_integer(int value) const;
  int push_boolean(bool value) const;
  int push_text(std::string_view p8scii) const;
  int push_nil() const;

  // Spends cycles of the virtual CPU, which runs 2^23 a second.
  void charge(int cycles) const;
  // `return call.end_frame(again)` ends the frame as flip() does. On the next one, `again` runs with
  // the stack as it was left and gives the call's results.
  int end_frame(lua_CFunction again = nullptr) const;

  lua_State* lua() const;
  Core& core() const;
  Machine& machine() const;
  Memory& memory() const;
};

// The Lua function for a binding.
template <int (*Binding)(Call)>
int bind(lua_State* lua);

}  // namespace hop8
