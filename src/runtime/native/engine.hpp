// Runs console code as machine code, on Lua's own stacks and heap.
//
// Machine code keeps every register of a Lua frame in memory, so Lua's interpreter can take over at any
// instruction. A count hook hands control to machine code, and a yield that only `resume` sees hands it
// back. Console code cannot tell an integer from the equal float, so machine code computes with floats.
//
// What has been translated is no part of a snapshot. So it must never decide where control changes hands:
// Lua makes room on the stack for a hook, and that shows in the heap.
#pragma once

#include <cstdint>
#include <memory>

#include "runtime/lua_layout.hpp"

namespace hop8::native {

class Engine {
 public:
  // Null where this build, processor or Lua cannot run machine code.
  static std::unique_ptr<Engine> create(lua_State* lua);
  virtual ~Engine() = default;

  // Call after loading any chunk. Returns a stamp for the code that the heap now holds.
  virtual uint64_t number_functions(lua_State* lua) = 0;
  // Call before running the cart, with the heap's stamp: a snapshot may have brought other code back.
  virtual void prepare(uint64_t stamp, bool has_operators) = 0;

  // As lua_resume, which must not be used on a thread that may be started.
  virtual int resume(lua_State* thread, lua_State* from, int argument_count, int* value_count) = 0;
  // Has the thread go over to machine code at its next chance.
  virtual void start(lua_State* thread) = 0;
  virtual void stop(lua_State* thread) = 0;

  // How often machine code has handed control back.
  virtual int64_t handovers() const = 0;
};

}  // namespace hop8::native
