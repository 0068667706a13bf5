// Calls and returns, with frames as the interpreter makes them.
#include "runtime/native/x64/translator.hpp"

namespace hop8::native {

using namespace Xbyak::util;

// The interpreter grows the stack and the list of frames.
void Translator::prologue() {
  const Mark refuse = a_.stub([this] { a_.jump(routines_.refuse); });
  const int frame_bytes = function_.frame_size * kSlot;
  a_.lea(rax, ptr[rsi + frame_bytes]);
  a_.cmp(rax, qword[kThread + offsetof(lua::Thread, stack_end)]);
  a_.jump(When::kAboveOrEqual, refuse);
  a_.cmp(rsp, qword[kData + offsetof(Context, c_stack_limit)]);
  a_.jump(When::kBelow, refuse);
  a_.mov(rcx, qword[kFrame + offsetof(lua::CallInfo, next)]);
  a_.test(rcx, rcx);
  a_.jump(When::kEqual, refuse);

  a_.mov(kFrame, rcx);
  a_.mov(kBase, rdi);
  a_.mov(kClosure, qword[rdi]);
  a_.mov(qword[kThread + offsetof(lua::Thread, call)], rcx);
  a_.mov(qword[rcx + offsetof(lua::CallInfo, function)], rdi);
  a_.lea(rax, ptr[rdi + kSlot + frame_bytes]);
  a_.mov(qword[rcx + offsetof(lua::CallInfo, top)], rax);
  a_.mov(dword[rcx + offsetof(lua::CallInfo, wanted_results)], edx);
  // From here on only the low half changes.
  a_.mov(rax, reinterpret_cast<uintptr_t>(function_.code + 1));
  a_.mov(qword[rcx + offsetof(lua::CallInfo, saved_pc)], rax);
  if (function_.parameter_count > 0) {
    a_.lea(rax, ptr[slot(function_.parameter_count)]);
    const Mark check = a_.here();
    a_.cmp(rsi, rax);
    a_.jump(When::kBelow, a_.stub([&] {
      a_.mov(byte[rsi + kTag], lua::kNil);
      a_.add(rsi, kSlot);
      a_.jump(check);
    }));
  }
  if (function_.is_vararg != 0) a_.mov(qword[kThread + offsetof(lua::Thread, top)], rsi);
}

// A count of 0 means up to the top of the stack.
void Translator::point_at_arguments(int function, int count_with_function) {
  a_.mov(dword[kFrame + offsetof(lua::CallInfo, saved_pc)], address_of(pc_ + 1));
  a_.lea(rdi, ptr[slot(function)]);
  count_with_function != 0 ? a_.lea(rsi, ptr[rdi + count_with_function * kSlot])
                           : a_.mov(rsi, qword[kThread + offsetof(lua::Thread, top)]);
}

void Translator::call(int function, int count_with_function, int results) {
  point_at_arguments(function, count_with_function);
  a_.mov(edx, static_cast<uint16_t>(results));
  a_.invoke(routines_.call);
  const bool gives_number = (number_helpers_ & only(function)) != 0 && results == 1;
  forget(from(function));
  known_.copied = 0;
  if (results < 0) {
    a_.shl(eax, 4);
    a_.lea(rax, ptr[slot(function) + rax]);
    a_.mov(qword[kThread + offsetof(lua::Thread, top)], rax);
  } else if (results > 1) {
    const Mark check = a_.here();
    a_.cmp(eax, results);
    a_.jump(When::kBelow, a_.stub([&] {
      a_.mov(ecx, eax);
      a_.scale_to_slots(rcx);
      a_.mov(byte[slot(function) + rcx + kTag], lua::kNil);
      a_.inc(eax);
      a_.jump(check);
    }));
  }
  if (outline_.places[pc_ + 1].loop_end < 0) add_entry(pc_ + 1);
  if (gives_number) helper_result(function);
}

void Translator::helper_result(int index) {
  a_.cmp(tag(index), lua::kFloat);
  a_.jump(When::kNotEqual, handover(pc_ + 1));
  known_.floats |= trackable(index);
}

void Translator::close_if_open(int index) {
  const Mark done = a_.new_mark();
  a_.mov(rax, qword[kThread + offsetof(lua::Thread, open_upvalues)]);
  a_.test(rax, rax);
  a_.jump(When::kEqual, done);
  a_.lea(rcx, ptr[slot(index)]);
  a_.cmp(rcx, qword[rax + offsetof(lua::Upvalue, value)]);
  a_.jump(When::kAbove, done);
  take_slow_path(close_upvalues);
  a_.put(done);
}

// A C function is called as usual, and the next instruction returns its results.
void Translator::tail_call() {
  if (now_.k()) close_if_open(0);
  a_.cmp(tag(now_.a()), lua::kLuaFunction);
  a_.jump(When::kEqual, a_.stub([this] {
    point_at_arguments(now_.a(), now_.b());
    a_.mov(ecx, now_.c());
    a_.jump(routines_.tail_call);
  }));
  call(now_.a(), now_.b(), -1);
}

void Translator::return_values() {
  constexpr int kMostInlineResults = 4;
  const bool is_general = now_.op() == Op::kReturn;
  const int count = is_general ? now_.b() - 1 : now_.op() == Op::kReturn1 ? 1 : 0;
  if (is_general && now_.k()) close_if_open(0);
  if (is_general && (now_.c() != 0 || count > kMostInlineResults)) {
    take_slow_path(place_results);
  } else if (count < 0) {
    const Mark done = a_.new_mark();
    a_.lea(rax, ptr[slot(now_.a() + 1)]);
    a_.cmp(rax, qword[kThread + offsetof(lua::Thread, top)]);
    a_.jump(When::kNotEqual, a_.stub([&] {
      take_slow_path(place_results);
      a_.jump(done);
    }));
    write_register(kBase, now_.a());
    a_.mov(eax, 1);
    a_.put(done);
  } else {
    if (count == 0) a_.mov(byte[kBase + kTag], lua::kNil);
    for (int index = 0; index < count; ++index) write_register(kBase + index * kSlot, now_.a() + index);
    a_.mov(eax, count);
  }
  a_.mov(kFrame, qword[kFrame + offsetof(lua::CallInfo, previous)]);
  a_.mov(qword[kThread + offsetof(lua::Thread, call)], kFrame);
  a_.mov(kBase, qword[kFrame + offsetof(lua::CallInfo, function)]);
  a_.mov(kClosure, qword[kBase]);
  a_.ret();
  known_ = {};
}

void Translator::iterator_call() {
  constexpr int kState = 4, kCallSize = 3;
  for (int index = 0; index < kCallSize; ++index) move(now_.a() + kState + index, now_.a() + index);
  call(now_.a() + kState, kCallSize, now_.c());
}

void Translator::iterator_loop() {
  a_.test(tag(now_.a() + 4), 0x0f);
  a_.jump(When::kEqual, edge(pc_ + 1, known_));
  move(now_.a() + 2, now_.a() + 4);
  go_to(now_.target(pc_));
}

}  // namespace hop8::native
