// The routines that call Lua and C functions.
#include "runtime/native/x64/routine_writer.hpp"

namespace hop8::native {

using namespace Xbyak::util;

Assembler::Mark RoutineWriter::write_refuse() {
  const Mark start = a_.here();
  a_.mov(esi, dword[kFrame + offsetof(CallInfo, saved_pc)]);
  a_.sub(esi, sizeof(uint32_t));
  a_.jump(slow(interpret));
  return start;
}

// Gives the machine code of the function that is being called in rax, and keeps the call's registers.
Assembler::Mark RoutineWriter::write_prepare(Mark refuse) {
  const Mark start = a_.here();
  for (const Xbyak::Reg64& kept : {rdi, rsi, rdx, rcx}) a_.push(kept);
  align_stack(0);
  a_.mov(rsi, rdi);
  a_.mov(rdi, reinterpret_cast<uintptr_t>(engine_));
  a_.mov(rax, reinterpret_cast<uintptr_t>(translate_));
  a_.call(rax);
  restore_stack();
  for (const Xbyak::Reg64& kept : {rcx, rdx, rsi, rdi}) a_.pop(kept);
  a_.test(rax, rax);
  a_.jump(When::kEqual, refuse);
  a_.ret();
  return start;
}

// Leaves the prototype of the function in slot rdi in r8.
Xbyak::Address RoutineWriter::code_of_callee() {
  a_.mov(r8, qword[rdi]);
  a_.mov(r8, qword[r8 + offsetof(lua::Closure, prototype)]);
  a_.mov(eax, dword[r8 + offsetof(lua::Prototype, number)]);
  return qword[kData + rax * 8 + offsetof(Data, functions)];
}

Assembler::Mark RoutineWriter::write_call(Mark refuse) {
  const Mark bound = a_.new_mark();
  const Mark in_c = a_.new_mark();
  a_.align(32);
  const Mark start = a_.here();
  a_.cmp(byte[rdi + kTag], lua::kLuaFunction);
  a_.jump(When::kNotEqual, bound);
  a_.jmp(code_of_callee());

  const Mark bare = a_.stub([&] {
    a_.cmp(byte[rdi + kTag], lua::kBareFunction);
    a_.jump(When::kEqual, in_c);
    a_.jump(refuse);
  });
  a_.put(bound);
  a_.mov(r8, qword[rdi]);
  a_.cmp(byte[rdi + kTag], lua::kBoundFunction);
  a_.jump(When::kNotEqual, bare);
  a_.mov(r8, qword[r8 + offsetof(lua::Closure, prototype)]);
  a_.put(in_c);
  write_c_frame(refuse);
  write_c_results();
  return start;
}

// Calls the C function r8.
void RoutineWriter::write_c_frame(Mark refuse) {
  a_.lea(rax, ptr[rsi + LUA_MINSTACK * kSlot]);
  a_.cmp(rax, qword[kThread + offsetof(Thread, stack_end)]);
  a_.jump(When::kAboveOrEqual, refuse);
  a_.mov(rcx, qword[kFrame + offsetof(CallInfo, next)]);
  a_.test(rcx, rcx);
  a_.jump(When::kEqual, refuse);
  a_.mov(qword[rcx + offsetof(CallInfo, function)], rdi);
  a_.mov(qword[rcx + offsetof(CallInfo, top)], rax);
  a_.or_(edx, CallInfo::kIsC << 16);
  a_.mov(dword[rcx + offsetof(CallInfo, wanted_results)], edx);
  a_.mov(qword[kThread + offsetof(Thread, call)], rcx);
  a_.mov(qword[kThread + offsetof(Thread, top)], rsi);
  a_.mov(rbx, rcx);
  a_.mov(rdi, kThread);
  align_stack(0);
  a_.call(r8);
  restore_stack();
  a_.mov(rdi, qword[rbx + offsetof(CallInfo, function)]);
  a_.mov(qword[kThread + offsetof(Thread, call)], kFrame);
  load_base();
}

// Moves eax results from the top of the stack to rdi.
void RoutineWriter::write_c_results() {
  const Mark other = a_.new_mark();
  const Mark integer = a_.new_mark();
  const Mark several = a_.new_mark();
  a_.mov(rsi, qword[kThread + offsetof(Thread, top)]);
  a_.cmp(eax, 1);
  a_.jump(When::kNotEqual, other);
  a_.cmp(byte[rsi - kSlot + kTag], lua::kInteger);
  a_.jump(When::kEqual, integer);
  a_.copy_slot(rdi, rsi - kSlot);
  a_.ret();

  a_.put(integer);
  a_.vcvtsi2sd(xmm0, xmm15, qword[rsi - kSlot]);
  a_.vmovsd(qword[rdi], xmm0);
  a_.mov(byte[rdi + kTag], lua::kFloat);
  a_.ret();

  a_.put(other);
  a_.jump(When::kAbove, several);
  a_.mov(byte[rdi + kTag], lua::kNil);
  a_.ret();

  a_.put(several);
  a_.mov(ecx, eax);
  a_.scale_to_slots(rcx);
  a_.neg(rcx);
  const Mark next = a_.here();
  a_.copy_slot(rdi, rsi + rcx);
  a_.add(rdi, kSlot);
  a_.add(rcx, kSlot);
  a_.jump(When::kNotEqual, next);
  a_.ret();
}

// Nothing may refuse the call once the frame has gone, so all checks come first.
Assembler::Mark RoutineWriter::write_tail_call(Mark refuse, Mark prepare) {
  const Mark ready = a_.new_mark();
  const Mark start = a_.here();
  a_.mov(rax, code_of_callee());
  a_.movzx(edx, byte[r8 + offsetof(lua::Prototype, frame_size)]);
  a_.scale_to_slots(rdx);
  a_.add(rdx, rsi);
  a_.cmp(rdx, qword[kThread + offsetof(Thread, stack_end)]);
  a_.jump(When::kAboveOrEqual, refuse);
  // No function has the number 0, so that entry never changes.
  a_.cmp(rax, qword[kData + offsetof(Data, functions)]);
  a_.jump(When::kEqual, a_.stub([&] {
    a_.invoke(prepare);
    a_.jump(ready);
  }));
  a_.put(ready);
  const Mark placed = a_.new_mark();
  a_.test(ecx, ecx);
  a_.jump(When::kNotEqual, a_.stub([&] {
    a_.add(ecx, dword[kFrame + offsetof(CallInfo, extra_arguments)]);
    a_.scale_to_slots(rcx);
    a_.sub(kBase, rcx);
    a_.jump(placed);
  }));
  a_.put(placed);
  a_.mov(rcx, kBase);
  const Mark next = a_.here();
  a_.copy_slot(rcx, rdi);
  a_.add(rcx, kSlot);
  a_.add(rdi, kSlot);
  a_.cmp(rdi, rsi);
  a_.jump(When::kBelow, next);
  a_.mov(rdi, kBase);
  a_.mov(rsi, rcx);
  a_.mov(edx, dword[kFrame + offsetof(CallInfo, wanted_results)]);
  a_.or_(edx, CallInfo::kIsTail << 16);
  a_.mov(kFrame, qword[kFrame + offsetof(CallInfo, previous)]);
  a_.jmp(rax);
  return start;
}

}  // namespace hop8::native
