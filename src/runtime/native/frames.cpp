// Slow paths that move frames and control.
#include <cstdlib>

#include "runtime/native/slow_paths.hpp"

namespace hop8::native {

// Only a C frame's yield unwinds at once, so one stands in for the real frame meanwhile.
void hand_over(lua_State* lua, Context& context, int results) {
  lua::Thread& thread = lua::thread_of(lua);
  context.handed_over = thread.call;
  context.handed_results = results;
  context.yielding.status = lua::CallInfo::kIsC;
  thread.call = &context.yielding;
  lua_yield(lua, 0);
  std::abort();
}

void Step::hand_over(int ahead) const {
  frame().saved_pc = pc_ + ahead;
  native::hand_over(lua_, context_);
}

int interpret(const Step& step) { step.hand_over(); }

// The function and its named parameters move above the extra arguments.
int prepare_varargs(const Step& step) {
  lua::CallInfo& frame = step.frame();
  lua::Slot* const top = step.thread().top;
  if (!step.has_room(top, frame.closure().prototype->frame_size + 1)) step.hand_over();
  const int named = step.instruction().a();
  frame.extra_arguments = static_cast<int>(top - frame.function) - 1 - named;
  top->set(*frame.function);
  for (int index = 1; index <= named; ++index) {
    top[index].set(frame.function[index]);
    frame.function[index].tag = lua::kNil;
  }
  frame.top += top - frame.function;
  frame.function = top;
  return 0;
}

int copy_varargs(const Step& step) {
  const lua::CallInfo& frame = step.frame();
  const int count = frame.extra_arguments;
  lua::Slot* const target = &step.slot(step.instruction().a());
  int wanted = step.instruction().c() - 1;
  if (wanted < 0) {
    if (!step.has_room(frame.top, count)) step.hand_over();
    wanted = count;
    step.thread().top = target + count;
  }
  for (int index = 0; index < wanted; ++index)
    index < count ? target[index].set(frame.function[index - count]) : target[index].set({}, lua::kNil);
  return 0;
}

int place_results(const Step& step) {
  const Instruction instruction = step.instruction();
  lua::CallInfo& frame = step.frame();
  const lua::Slot* const first = &step.slot(instruction.a());
  const int count = instruction.b() != 0 ? instruction.b() - 1 : static_cast<int>(step.thread().top - first);
  if (instruction.c() != 0) frame.function -= frame.extra_arguments + instruction.c();
  frame.function->tag = lua::kNil;
  for (int index = 0; index < count; ++index) frame.function[index].set(first[index]);
  return count;
}

}  // namespace hop8::native
