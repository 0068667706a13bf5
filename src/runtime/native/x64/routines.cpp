#include "runtime/native/x64/routines.hpp"

#include <algorithm>
#include <utility>

namespace hop8::native {
namespace {

using namespace Xbyak::util;  // NOLINT(google-build-using-namespace): the processor's registers
using Mark = Assembler::Mark;
using lua::CallInfo;
using lua::Node;
using lua::Table;
using lua::Thread;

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

class RoutineWriter {
 public:
  RoutineWriter(Assembler& assembler, Data& data, Translate translate, void* engine)
      : a_(assembler), data_(data), translate_(translate), engine_(engine) {}

  std::optional<Routines> write(CodeSpace& space) {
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
                      a_.address_of(length),
                      a_.address_of(equal)};
    for (const SlowPath path : kSlowPaths) routines.slow_paths[index_of(path)] = a_.address_of(slow(path));
    return routines;
  }

 private:
  template <typename Function>
  Function function_at(Mark mark) const {
    return reinterpret_cast<Function>(const_cast<uint8_t*>(a_.address_of(mark)));
  }

  static Mark slow(SlowPath path) { return static_cast<Mark>(index_of(path)); }

  // Machine code does not keep the stack aligned. These two bracket a call to C.
  void align_stack(int room) {
    a_.push(rbp);
    a_.mov(rbp, rsp);
    a_.and_(rsp, -16);
    if (room > 0) a_.sub(rsp, room);
  }
  void restore_stack() { a_.leave(); }

  void load_base() { a_.mov(kBase, qword[kFrame + offsetof(CallInfo, function)]); }

  void write_slow_paths() {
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

  Mark write_refuse() {
    const Mark start = a_.here();
    a_.mov(esi, dword[kFrame + offsetof(CallInfo, saved_pc)]);
    a_.sub(esi, sizeof(uint32_t));
    a_.jump(slow(interpret));
    return start;
  }

  // Gives the machine code of the function that is being called in rax, and keeps the call's registers.
  Mark write_prepare(Mark refuse) {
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
  Xbyak::Address code_of_callee() {
    a_.mov(r8, qword[rdi]);
    a_.mov(r8, qword[r8 + offsetof(lua::Closure, prototype)]);
    a_.mov(eax, dword[r8 + offsetof(lua::Prototype, number)]);
    return qword[kData + rax * 8 + offsetof(Data, functions)];
  }

  Mark write_call(Mark refuse) {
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
  void write_c_frame(Mark refuse) {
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
  void write_c_results() {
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
  Mark write_tail_call(Mark refuse, Mark prepare) {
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

  // A function for C++ to call, whose first argument is the thread.
  template <typename Body>
  Mark write_entrance(Body body) {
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

  Mark write_to_floats() {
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

  // The node that a short string hashes to.
  void find_home(const Xbyak::Reg64& node, const Xbyak::Reg64& table, const Xbyak::Reg64& key) {
    a_.movzx(node.cvt32(), byte[table + offsetof(Table, log_node_count)]);
    a_.bzhi(node.cvt32(), dword[key + offsetof(lua::String, hash)], node.cvt32());
    a_.lea(node, ptr[node + node * 2]);
    a_.shl(node, 3);
    a_.add(node, qword[table + offsetof(Table, first_node)]);
  }

  // An exact division by 24, of either sign.
  void bytes_to_nodes(const Xbyak::Reg32& distance) {
    constexpr uint32_t kInverseOfThree = 0xaaaaaaab;
    a_.sar(distance, 3);
    a_.imul(distance, distance, static_cast<int>(kInverseOfThree));
  }

  // Looks for the short string `key` in `table`. Goes on with its node in rcx if that has a value.
  void write_search(const Xbyak::Reg64& table, const Xbyak::Reg64& key, Mark absent, Mark emptied) {
    const Mark next = a_.new_mark();
    const Mark test = a_.new_mark();
    find_home(rcx, table, key);
    a_.jump(test);
    a_.put(next);
    a_.movsxd(r8, dword[rcx + offsetof(Node, next)]);
    a_.test(r8, r8);
    a_.jump(When::kEqual, absent);
    a_.lea(r8, ptr[r8 + r8 * 2]);
    a_.lea(rcx, ptr[rcx + r8 * 8]);
    a_.put(test);
    a_.cmp(qword[rcx + offsetof(Node, key_payload)], key);
    a_.jump(When::kNotEqual, next);
    a_.cmp(byte[rcx + offsetof(Node, key_tag)], lua::kShortString);
    a_.jump(When::kNotEqual, next);
    a_.test(byte[rcx + kTag], 0x0f);
    a_.jump(When::kEqual, emptied);
  }

  void widen_key() {
    a_.mov(r8, kThread);
    a_.shr(r8, 32);
    a_.shl(r8, 32);
    a_.or_(rdi, r8);
  }

  // Notes which of the table's nodes rcx is, and leaves the flags "not equal".
  void write_hint() {
    a_.mov(r8, rcx);
    a_.sub(r8, qword[rax + offsetof(Table, first_node)]);
    bytes_to_nodes(r8d);
    a_.mov(dword[kData + rdx], r8d);
    a_.test(rcx, rcx);
  }

  // Falls through if the table is known to lack the metamethod.
  void require_no_metamethod(const Xbyak::Reg64& table, int event, Mark otherwise) {
    const Mark lacks = a_.new_mark();
    a_.mov(r8, qword[table + offsetof(Table, metatable)]);
    a_.test(r8, r8);
    a_.jump(When::kEqual, lacks);
    a_.test(byte[r8 + offsetof(Table, flags)], 1 << event);
    a_.jump(When::kEqual, otherwise);
    a_.put(lacks);
  }

  // Stores how far `to` is from the node `from`, as its link.
  void write_link(const Xbyak::Reg64& from, const Xbyak::Reg64& to) {
    a_.mov(r8, to);
    a_.sub(r8, from);
    bytes_to_nodes(r8d);
    a_.mov(dword[from + offsetof(Node, next)], r8d);
  }

  // The new key's home, rcx, is in use. Leaves in rcx the node that the key gets, linked from there.
  // The highest node that has never had a key takes either it or, if that is not at home, the occupant.
  void write_chaining(Mark unplaced) {
    const Mark evict = a_.new_mark();
    const Mark done = a_.new_mark();
    a_.cmp(byte[rcx + offsetof(Node, key_tag)], lua::kShortString);
    a_.jump(When::kNotEqual, unplaced);
    const Mark lower = a_.here();
    a_.cmp(r9, qword[rax + offsetof(Table, first_node)]);
    a_.jump(When::kBelowOrEqual, unplaced);
    a_.sub(r9, sizeof(Node));
    a_.cmp(byte[r9 + offsetof(Node, key_tag)], lua::kNil);
    a_.jump(When::kNotEqual, lower);
    a_.mov(qword[rax + offsetof(Table, last_free)], r9);

    // Either way the free node goes on to the occupant's successor.
    const Mark linked = a_.new_mark();
    a_.movsxd(r10, dword[rcx + offsetof(Node, next)]);
    a_.test(r10, r10);
    a_.jump(When::kEqual, linked);
    a_.lea(r10, ptr[r10 + r10 * 2]);
    a_.lea(r10, ptr[rcx + r10 * 8]);
    write_link(r9, r10);
    a_.put(linked);
    a_.mov(r11, qword[rcx + offsetof(Node, key_payload)]);
    find_home(r10, rax, r11);
    a_.cmp(r10, rcx);
    a_.jump(When::kNotEqual, evict);
    write_link(rcx, r9);
    a_.mov(rcx, r9);
    a_.jump(done);

    a_.put(evict);
    a_.mov(qword[r9 + offsetof(Node, key_payload)], r11);
    a_.mov(byte[r9 + offsetof(Node, key_tag)], lua::kShortString);
    a_.mov(r11, qword[rcx]);
    a_.mov(qword[r9], r11);
    a_.movzx(r11d, byte[rcx + kTag]);
    a_.mov(byte[r9 + kTag], r11b);
    const Mark onward = a_.here();
    a_.mov(r11, r10);
    a_.movsxd(r8, dword[r10 + offsetof(Node, next)]);
    a_.lea(r8, ptr[r8 + r8 * 2]);
    a_.lea(r10, ptr[r10 + r8 * 8]);
    a_.cmp(r10, rcx);
    a_.jump(When::kNotEqual, onward);
    write_link(r11, r9);
    a_.mov(dword[rcx + offsetof(Node, next)], 0);
    a_.mov(byte[rcx + kTag], lua::kEmpty);
    a_.put(done);
  }

  // A new key goes where Lua would put it. Growing the table is left to Lua.
  Mark write_place_field() {
    const Mark absent = a_.new_mark();
    const Mark emptied = a_.new_mark();
    const Mark keyed = a_.new_mark();
    const Mark unplaced = a_.new_mark();
    const Mark discarded = a_.new_mark();
    const Mark taken = a_.new_mark();
    const Mark placed = a_.new_mark();
    a_.align(32);
    const Mark start = a_.here();
    widen_key();
    a_.mov(r10d, ecx);
    write_search(rax, rdi, absent, emptied);
    write_hint();
    a_.ret();

    a_.put(absent);
    require_no_metamethod(rax, kNewIndexEvent, unplaced);
    a_.test(r10b, 0x0f);
    a_.jump(When::kEqual, discarded);
    a_.test(byte[rax + offsetof(Table, marked)], lua::Object::kBlack);
    a_.jump(When::kNotEqual, unplaced);
    a_.mov(r9, qword[rax + offsetof(Table, last_free)]);
    a_.test(r9, r9);
    a_.jump(When::kEqual, unplaced);
    find_home(rcx, rax, rdi);
    a_.test(byte[rcx + kTag], 0x0f);
    a_.jump(When::kNotEqual, taken);
    a_.put(keyed);
    a_.mov(qword[rcx + offsetof(Node, key_payload)], rdi);
    a_.mov(byte[rcx + offsetof(Node, key_tag)], lua::kShortString);
    a_.put(placed);
    a_.and_(byte[rax + offsetof(Table, flags)], ~Table::kAbsentEvents);
    write_hint();
    a_.ret();

    a_.put(emptied);
    require_no_metamethod(rax, kNewIndexEvent, unplaced);
    a_.jump(placed);

    a_.put(taken);
    write_chaining(unplaced);
    a_.jump(keyed);

    a_.put(discarded);
    a_.lea(rcx, ptr[kData + offsetof(Data, discard)]);
    a_.test(rcx, rcx);
    a_.ret();

    a_.put(unplaced);
    a_.xor_(ecx, ecx);
    a_.ret();
    return start;
  }

  Mark write_get_field() {
    constexpr int kMostLinks = 8;
    const Mark inherit = a_.new_mark();
    const Mark nil = a_.new_mark();
    const Mark slowly = a_.new_mark();
    a_.align(32);
    const Mark start = a_.here();
    widen_key();
    a_.mov(r10d, kMostLinks);
    write_search(rax, rdi, inherit, inherit);
    write_hint();
    a_.ret();

    a_.put(inherit);
    a_.mov(rax, qword[rax + offsetof(Table, metatable)]);
    a_.test(rax, rax);
    a_.jump(When::kEqual, nil);
    a_.mov(r9, qword[kData + offsetof(Context, events) + kIndexEvent * sizeof(void*)]);
    write_search(rax, r9, nil, nil);
    a_.cmp(byte[rcx + kTag], lua::kTable);
    a_.jump(When::kNotEqual, slowly);
    a_.dec(r10d);
    a_.jump(When::kEqual, slowly);
    a_.mov(rax, qword[rcx]);
    write_search(rax, rdi, inherit, inherit);
    a_.ret();

    a_.put(nil);
    a_.lea(rcx, ptr[kData + offsetof(Data, nil)]);
    a_.ret();

    a_.put(slowly);
    a_.invoke(slow(get_item));
    a_.mov(eax, eax);
    a_.lea(rcx, ptr[kBase + rax + kSlot]);
    a_.ret();
    return start;
  }

  // Takes the length that Lua noted last time, if that is still right.
  Mark write_length() {
    const Mark unknown = a_.new_mark();
    const Mark ends_here = a_.new_mark();
    const Mark full = a_.new_mark();
    a_.align(32);
    const Mark start = a_.here();
    require_no_metamethod(rax, kLengthEvent, unknown);
    a_.mov(ecx, dword[rax + offsetof(Table, array_limit)]);
    a_.test(ecx, ecx);
    a_.jump(When::kEqual, full);
    a_.mov(rdx, rcx);
    a_.scale_to_slots(rdx);
    a_.add(rdx, qword[rax + offsetof(Table, array)]);
    a_.test(byte[rdx - kSlot + kTag], 0x0f);
    a_.jump(When::kEqual, unknown);
    a_.test(byte[rax + offsetof(Table, flags)], Table::kHasLengthHint);
    a_.jump(When::kEqual, full);
    a_.blsr(r8d, ecx);
    a_.jump(When::kEqual, full);
    a_.test(byte[rdx + kTag], 0x0f);
    a_.jump(When::kEqual, ends_here);
    a_.ret();
    a_.put(full);
    a_.cmp(qword[rax + offsetof(Table, last_free)], 0);
    a_.put(ends_here);
    a_.ret();
    a_.put(unknown);
    a_.test(rax, rax);
    a_.ret();
    return start;
  }

  Mark write_equal() {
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

  Assembler& a_;
  Data& data_;
  Translate translate_;
  void* engine_;
};

}  // namespace

const uint8_t* Routines::slow(SlowPath path) const { return slow_paths[index_of(path)]; }

std::optional<Routines> write_routines(Assembler& assembler, CodeSpace& space, Data& data,
                                       Translate translate, void* engine) {
  return RoutineWriter(assembler, data, translate, engine).write(space);
}

}  // namespace hop8::native
