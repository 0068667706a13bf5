// The routines that find, add and count the keys of a table.
#include "runtime/native/x64/routine_writer.hpp"

namespace hop8::native {

using namespace Xbyak::util;

// The node that a short string hashes to.
void RoutineWriter::find_home(const Xbyak::Reg64& node, const Xbyak::Reg64& table, const Xbyak::Reg64& key) {
  a_.movzx(node.cvt32(), byte[table + offsetof(Table, log_node_count)]);
  a_.bzhi(node.cvt32(), dword[key + offsetof(lua::String, hash)], node.cvt32());
  a_.lea(node, ptr[node + node * 2]);
  a_.shl(node, 3);
  a_.add(node, qword[table + offsetof(Table, first_node)]);
}

// An exact division by 24, of either sign.
void RoutineWriter::bytes_to_nodes(const Xbyak::Reg32& distance) {
  constexpr uint32_t kInverseOfThree = 0xaaaaaaab;
  a_.sar(distance, 3);
  a_.imul(distance, distance, static_cast<int>(kInverseOfThree));
}

// Looks for the short string `key` in `table`. Goes on with its node in rcx if that has a value.
void RoutineWriter::write_search(const Xbyak::Reg64& table, const Xbyak::Reg64& key, Mark absent,
                                 Mark emptied) {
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

void RoutineWriter::widen_key() {
  a_.mov(r8, kThread);
  a_.shr(r8, 32);
  a_.shl(r8, 32);
  a_.or_(rdi, r8);
}

// Notes which of the table's nodes rcx is, and leaves the flags "not equal".
void RoutineWriter::write_hint() {
  a_.mov(r8, rcx);
  a_.sub(r8, qword[rax + offsetof(Table, first_node)]);
  bytes_to_nodes(r8d);
  a_.mov(dword[kData + rdx], r8d);
  a_.test(rcx, rcx);
}

// Falls through if the table is known to lack the metamethod.
void RoutineWriter::require_no_metamethod(const Xbyak::Reg64& table, int event, Mark otherwise) {
  const Mark lacks = a_.new_mark();
  a_.mov(r8, qword[table + offsetof(Table, metatable)]);
  a_.test(r8, r8);
  a_.jump(When::kEqual, lacks);
  a_.test(byte[r8 + offsetof(Table, flags)], 1 << event);
  a_.jump(When::kEqual, otherwise);
  a_.put(lacks);
}

// Stores how far `to` is from the node `from`, as its link.
void RoutineWriter::write_link(const Xbyak::Reg64& from, const Xbyak::Reg64& to) {
  a_.mov(r8, to);
  a_.sub(r8, from);
  bytes_to_nodes(r8d);
  a_.mov(dword[from + offsetof(Node, next)], r8d);
}

// The new key's home, rcx, is in use. Leaves in rcx the node that the key gets, linked from there.
// The highest node that has never had a key takes either it or, if that is not at home, the occupant.
void RoutineWriter::write_chaining(Mark unplaced) {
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
Assembler::Mark RoutineWriter::write_place_field() {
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

Assembler::Mark RoutineWriter::write_get_field() {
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

// Finds the whole number ecx + 1, which is not below the table's limit. Lua's limit may be a mere hint of
// the length, which a read past it moves.
void RoutineWriter::write_number_search(Mark absent, Mark unsure) {
  const Mark hashed = a_.new_mark();
  const Mark found = a_.new_mark();
  const Mark test = a_.new_mark();
  a_.lea(edi, ptr[rcx + 1]);
  a_.test(edi, edi);
  a_.jump(When::kLess, unsure);
  a_.test(byte[rax + offsetof(Table, flags)], Table::kHasLengthHint);
  a_.jump(When::kEqual, hashed);
  // The array's true size is the next power of two.
  a_.mov(edx, dword[rax + offsetof(Table, array_limit)]);
  a_.sub(edx, 1);
  a_.jump(When::kBelowOrEqual, hashed);
  a_.bsr(edx, edx);
  a_.shrx(edx, ecx, edx);
  a_.cmp(edx, 1);
  a_.jump(When::kAbove, hashed);
  a_.mov(dword[rax + offsetof(Table, array_limit)], edi);
  a_.scale_to_slots(rcx);
  a_.add(rcx, qword[rax + offsetof(Table, array)]);
  a_.jump(found);

  a_.put(hashed);
  a_.movzx(ecx, byte[rax + offsetof(Table, log_node_count)]);
  a_.mov(r8d, -1);
  a_.bzhi(ecx, r8d, ecx);
  a_.or_(ecx, 1);
  a_.mov(r8, rax);
  a_.mov(eax, edi);
  a_.xor_(edx, edx);
  a_.div(ecx);
  a_.mov(rax, r8);
  a_.mov(rcx, qword[rax + offsetof(Table, first_node)]);
  a_.jump(test);
  const Mark next = a_.here();
  a_.movsxd(rdx, dword[rcx + offsetof(Node, next)]);
  a_.test(rdx, rdx);
  a_.jump(When::kEqual, absent);
  a_.put(test);
  a_.lea(rdx, ptr[rdx + rdx * 2]);
  a_.lea(rcx, ptr[rcx + rdx * 8]);
  a_.cmp(qword[rcx + offsetof(Node, key_payload)], rdi);
  a_.jump(When::kNotEqual, next);
  a_.cmp(byte[rcx + offsetof(Node, key_tag)], lua::kInteger);
  a_.jump(When::kNotEqual, next);
  a_.put(found);
}

Assembler::Mark RoutineWriter::write_find_number() {
  const Mark absent = a_.new_mark();
  const Mark unsure = a_.new_mark();
  a_.align(32);
  const Mark start = a_.here();
  write_number_search(absent, unsure);
  a_.test(rax, rax);
  a_.ret();
  a_.put(absent);
  a_.lea(rcx, ptr[kData + offsetof(Data, nil)]);
  a_.test(rax, rax);
  a_.ret();
  a_.put(unsure);
  a_.xor_(ecx, ecx);
  a_.ret();
  return start;
}

// Takes the length that Lua noted last time, or one less, if that is still right.
Assembler::Mark RoutineWriter::write_length() {
  const Mark unknown = a_.new_mark();
  const Mark known = a_.new_mark();
  const Mark full = a_.new_mark();
  const Mark shorter = a_.new_mark();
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
  a_.jump(When::kEqual, shorter);
  a_.test(byte[rax + offsetof(Table, flags)], Table::kHasLengthHint);
  a_.jump(When::kEqual, full);
  a_.blsr(r8d, ecx);
  a_.jump(When::kEqual, full);
  a_.test(byte[rdx + kTag], 0x0f);
  a_.ret();
  a_.put(full);
  a_.cmp(qword[rax + offsetof(Table, last_free)], 0);
  a_.ret();

  // Lua notes the shorter length where it can still work out the array's true size.
  const Mark may_note = a_.new_mark();
  a_.put(shorter);
  a_.dec(ecx);
  a_.jump(When::kEqual, unknown);
  a_.test(byte[rdx - 2 * kSlot + kTag], 0x0f);
  a_.jump(When::kEqual, unknown);
  a_.test(byte[rax + offsetof(Table, flags)], Table::kHasLengthHint);
  a_.jump(When::kNotEqual, may_note);
  a_.blsr(r8d, dword[rax + offsetof(Table, array_limit)]);
  a_.jump(When::kNotEqual, known);
  a_.put(may_note);
  a_.blsr(r8d, ecx);
  a_.jump(When::kEqual, known);
  a_.mov(dword[rax + offsetof(Table, array_limit)], ecx);
  a_.or_(byte[rax + offsetof(Table, flags)], Table::kHasLengthHint);
  a_.put(known);
  a_.cmp(ecx, ecx);
  a_.ret();
  a_.put(unknown);
  a_.test(rax, rax);
  a_.ret();
  return start;
}

}  // namespace hop8::native
