#include "runtime/native/x64/routine_writer.hpp"

#include <algorithm>
#include <utility>

namespace hop8::native {
namespace {

template <SlowPath kPath>
int take_slow_path(lua_State* lua, uint32_t low_pc, Context* context) {
  const uintptr_t pc = (reinterpret_cast<uintptr_t>(lua) >> 32 << 32) | low_pc;
  return kPath(
      Step(lua, reinterpret_cast<const uint32_t*>(pc), *context));  // NOLINT(performance-no-int-to-ptr)
}

template <size_t... kIndices>
constexpr auto slow_entrances(std::index_sequence<kIndices...> /*indices*/) {
  return std::array{take_slow_path<kSlowPaths[kIndices]>...};
}

size_t index_of(SlowPath path) {
  return std::find(kSlowPaths.begin(), kSlowPaths.end(), path) - kSlowPaths.begin();
}

}  // namespace

using namespace Xbyak::util;

template <typename Function>
Function RoutineWriter::function_at(Mark mark) const {
  return reinterpret_cast<Function>(const_cast<uint8_t*>(a_.address_of(mark)));
}

Assembler::Mark RoutineWriter::slow(SlowPath path) { return static_cast<Mark>(index_of(path)); }

// Machine code does not keep the stack aligned. These two bracket a call to C.
void RoutineWriter::align_stack(int room) {
  a_.push(rbp);
  a_.mov(rbp, rsp);
  a_.and_(rsp, -16);
  if (room > 0) a_.sub(rsp, room);
}

void RoutineWriter::restore_stack() { a_.leave(); }

void RoutineWriter::load_base() { a_.mov(kBase, qword[kFrame + offsetof(CallInfo, function)]); }

// A function for C++ to call, whose first argument is the thread.
template <typename Body>
Assembler::Mark RoutineWriter::write_entrance(Body body) {
  const Mark start = a_.here();
  for (const Xbyak::Reg64& kept : {kBase, kThread, kFrame, kClosure, kData}) a_.push(kept);
  a_.mov(kThread, rdi);
  a_.mov(kData, reinterpret_cast<uintptr_t>(&data_));
  a_.mov(kFrame, qword[kThread + offsetof(Thread, call)]);
  load_base();
  a_.mov(kClosure, qword[kBase]);
  body();
  for (const Xbyak::Reg64& kept : {kData, kClosure, kFrame, kThread, kBase}) a_.pop(kept);
  a_.ret();
  return start;
}

void RoutineWriter::write_slow_paths() {
  const Mark common = a_.here();
  align_stack(kCopyCount * sizeof(double));
  for (int copy = 0; copy < kCopyCount; ++copy)
    a_.vmovsd(qword[rsp + copy * sizeof(double)], Xbyak::Xmm(kFirstCopy + copy));
  a_.mov(rdi, kThread);
  a_.mov(rdx, kData);
  a_.call(rax);
  for (int copy = 0; copy < kCopyCount; ++copy)
    a_.vmovsd(Xbyak::Xmm(kFirstCopy + copy), qword[rsp + copy * sizeof(double)]);
  restore_stack();
  load_base();
  a_.ret();
  constexpr auto kEntrances = slow_entrances(std::make_index_sequence<kSlowPaths.size()>());
  for (size_t index = 0; index < kEntrances.size(); ++index) {
    a_.put(static_cast<Mark>(index));
    a_.mov(rax, reinterpret_cast<uintptr_t>(kEntrances[index]));
    a_.jump(common);
  }
}

Assembler::Mark RoutineWriter::write_to_floats() {
  a_.align(32);
  const Mark start = a_.here();
  const Mark done = a_.new_mark();
  a_.movzx(ecx, ax);
  a_.shr(eax, 16);
  for (const Xbyak::Reg64& offset : {rcx, rax}) {
    const Mark converted = a_.new_mark();
    a_.cmp(byte[kBase + offset + kTag], lua::kInteger);
    a_.jump(When::kNotEqual, converted);
    a_.vcvtsi2sd(xmm0, xmm15, qword[kBase + offset]);
    a_.vmovsd(qword[kBase + offset], xmm0);
    a_.mov(byte[kBase + offset + kTag], lua::kFloat);
    a_.put(converted);
    a_.cmp(byte[kBase + offset + kTag], lua::kFloat);
    a_.jump(When::kNotEqual, done);
  }
  a_.put(done);
  a_.ret();
  return start;
}

Assembler::Mark RoutineWriter::write_equal() {
  const Mark no = a_.new_mark();
  const Mark mixed = a_.new_mark();
  const Mark tables = a_.new_mark();
  const Mark numbers = a_.new_mark();
  a_.align(32);
  const Mark start = a_.here();
  a_.movzx(eax, byte[rdi + kTag]);
  a_.cmp(al, byte[rdx + kTag]);
  a_.jump(When::kNotEqual, mixed);
  a_.cmp(al, lua::kTable);
  a_.jump(When::kEqual, tables);
  a_.cmp(al, lua::kFloat);
  a_.jump(When::kEqual, numbers);
  a_.cmp(al, lua::kLongString);
  a_.jump(When::kEqual, slow(are_equal));
  // Nil and the booleans have no payload.
  a_.test(al, 0x0e);
  a_.sete(al);
  a_.ret();

  a_.put(tables);
  a_.mov(rax, qword[rdi]);
  a_.mov(rcx, qword[rdx]);
  require_no_metamethod(rax, kEqualEvent, slow(are_equal));
  require_no_metamethod(rcx, kEqualEvent, slow(are_equal));
  a_.jump(no);

  a_.put(mixed);
  a_.xor_(al, byte[rdx + kTag]);
  a_.cmp(al, lua::kInteger ^ lua::kFloat);
  a_.jump(When::kNotEqual, no);
  a_.movzx(eax, byte[rdi + kTag]);
  a_.and_(al, 0x0f);
  a_.cmp(al, LUA_TNUMBER);
  a_.jump(When::kNotEqual, no);
  const Mark ordered = a_.new_mark();
  a_.cmp(byte[rdi + kTag], lua::kInteger);
  a_.jump(When::kEqual, ordered);
  a_.xchg(rdi, rdx);
  a_.put(ordered);
  a_.vcvtsi2sd(xmm0, xmm15, qword[rdi]);
  const Mark compared = a_.new_mark();
  a_.jump(compared);

  a_.put(numbers);
  a_.vmovsd(xmm0, qword[rdi]);
  a_.put(compared);
  a_.xor_(eax, eax);
  a_.vucomisd(xmm0, qword[rdx]);
  a_.sete(al);
  a_.ret();

  a_.put(no);
  a_.xor_(eax, eax);
  a_.ret();
  return start;
}

std::optional<Routines> RoutineWriter::write(CodeSpace& space) {
  a_.begin(kSlowPaths.size());
  write_slow_paths();
  const Mark refuse = write_refuse();
  const Mark prepare = write_prepare(refuse);
  const Mark translate = a_.here();
  a_.invoke(prepare);
  a_.jmp(rax);
  const Mark call = write_call(refuse);
  const Mark tail_call = write_tail_call(refuse, prepare);
  const Mark enter = write_entrance([this] { a_.call(rsi); });
  const Mark call_from_c = write_entrance([this, call] {
    a_.mov(rdi, rsi);
    a_.mov(rsi, rdx);
    a_.mov(edx, ecx);
    a_.invoke(call);
  });
  const Mark to_floats = write_to_floats();
  const Mark place_field = write_place_field();
  const Mark get_field = write_get_field();
  const Mark find_number = write_find_number();
  const Mark length = write_length();
  const Mark equal = write_equal();
  if (!a_.finish(space)) return std::nullopt;

  data_.context.call = function_at<decltype(Context::call)>(call_from_c);
  Routines routines{function_at<decltype(Routines::enter)>(enter),
                    a_.address_of(call),
                    a_.address_of(tail_call),
                    a_.address_of(refuse),
                    a_.address_of(translate),
                    a_.address_of(to_floats),
                    a_.address_of(place_field),
                    a_.address_of(get_field),
                    a_.address_of(find_number),
                    a_.address_of(length),
                    a_.address_of(equal)};
  for (const SlowPath path : kSlowPaths) routines.slow_paths[index_of(path)] = a_.address_of(slow(path));
  return routines;
}

const uint8_t* Routines::slow(SlowPath path) const { return slow_paths[index_of(path)]; }

}  // namespace hop8::native
