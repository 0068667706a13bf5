// What machine code calls for the cases that it does not handle itself.
//
// Each takes the running thread and the instruction. One that meets an error, a collection or anything
// rare does not return: it leaves that instruction to the interpreter.
#pragma once

#include <array>
#include <cstdint>

#include "runtime/lua_layout.hpp"
#include "runtime/native/bytecode.hpp"

namespace hop8::native {

// What the slow paths share with the engine and with machine code.
struct Context {
  // Calls the function in `function` with the arguments up to `top`. The first result takes its place.
  void (*call)(lua_State* lua, lua::Slot* function, lua::Slot* top, uint32_t results_and_status) = nullptr;
  uintptr_t c_stack_limit = 0;
  // __index, __newindex, __len, __eq, then those of the operators, in Lua's order.
  std::array<const lua::String*, 22> events{};
  lua::Node* no_nodes = nullptr;  // what a table without a hash part points to

  // While control is on its way back: the frame to go on with, and the results that it is owed.
  lua::CallInfo* handed_over = nullptr;
  int handed_results = 0;
  lua::CallInfo yielding{};
};

constexpr int kIndexEvent = 0, kNewIndexEvent = 1, kLengthEvent = 4, kEqualEvent = 5, kAddEvent = 6,
              kLessEvent = 20;

// One instruction of the running function.
class Step {
 public:
  Step(lua_State* lua, const uint32_t* pc, Context& context) : lua_(lua), pc_(pc), context_(context) {
    frame().saved_pc = pc + 1;
  }

  lua_State* lua() const { return lua_; }
  Context& context() const { return context_; }
  lua::Thread& thread() const { return lua::thread_of(lua_); }
  lua::CallInfo& frame() const { return *thread().call; }
  Instruction instruction(int ahead = 0) const { return {pc_[ahead]}; }
  lua::Slot& slot(int index) const { return frame().function[index + 1]; }
  const lua::Slot& constant(int index) const { return frame().closure().prototype->constants[index]; }
  bool has_room(const lua::Slot* top, int slots) const { return thread().stack_end - top > slots; }

  // Makes all registers safe from the collector, and leaves room to push a few values.
  void protect() const { thread().top = frame().top; }
  // Has the interpreter go on from this instruction, or from one ahead.
  [[noreturn]] void hand_over(int ahead = 0) const;

 private:
  lua_State* lua_;
  const uint32_t* pc_;
  Context& context_;
};

// Unwinds to Engine::resume, which has the interpreter go on with the running frame. If that is a C frame,
// it returns the values on top of the stack.
[[noreturn]] void hand_over(lua_State* lua, Context& context, int results = 0);

// values.cpp. The comparisons give their outcome.
int get_item(const Step& step);  // gives the offset of its result among the registers
int set_item(const Step& step);
int set_upvalue(const Step& step);
int operate(const Step& step);
int operate_to_number(const Step& step);
int measure(const Step& step);
int concatenate(const Step& step);
int compare(const Step& step);
int are_equal(const Step& step);

// objects.cpp
int new_table(const Step& step);
int set_list(const Step& step);
int new_closure(const Step& step);
int close_upvalues(const Step& step);

// frames.cpp
int prepare_varargs(const Step& step);
int copy_varargs(const Step& step);
int place_results(const Step& step);  // gives their number
int interpret(const Step& step);

using SlowPath = int (*)(const Step&);

}  // namespace hop8::native
