// Indexing. The table is in rax, and then the place of its item in rcx.
#include "runtime/native/x64/translator.hpp"

namespace hop8::native {

using namespace Xbyak::util;

void Translator::require_table(int index) {
  load_table(index, is_table(index) ? Mark{} : handover(pc_));
  known_.tables |= trackable(index);
}

void Translator::load_table(int index, Mark otherwise) {
  if (!is_table(index)) {
    a_.cmp(tag(index), lua::kTable);
    a_.jump(When::kNotEqual, otherwise);
  }
  a_.mov(rax, qword[slot(index)]);
}

void Translator::load_upvalue_table(int index) {
  const Xbyak::RegExp value = upvalue(index);
  a_.cmp(byte[value + kTag], lua::kTable);
  a_.jump(When::kNotEqual, handover(pc_));
  a_.mov(rax, qword[value]);
}

// Tries the node where this instruction last found its key.
void Translator::probe_field(int key, int hint, Mark miss) {
  a_.movzx(ecx, byte[rax + offsetof(lua::Table, log_node_count)]);
  a_.bzhi(ecx, dword[kData + hint], ecx);
  a_.mov(rdx, qword[rax + offsetof(lua::Table, first_node)]);
  a_.lea(ecx, ptr[rcx + rcx * 2]);
  a_.lea(rcx, ptr[rdx + rcx * 8]);
  a_.cmp(dword[rcx + offsetof(lua::Node, key_payload)],
         static_cast<uint32_t>(function_.constants[key].payload.integer));
  a_.jump(When::kNotEqual, miss);
  a_.cmp(byte[rcx + offsetof(lua::Node, key_tag)], lua::kShortString);
  a_.jump(When::kNotEqual, miss);
  a_.test(byte[rcx + kTag], 0x0f);
  a_.jump(When::kEqual, miss);
}

void Translator::get_field(int key) {
  const int hint = data_.new_hint(function_.constants[key].string().hash);
  const Mark found = a_.new_mark();
  probe_field(key, hint, a_.stub([&] {
    a_.mov(edi, static_cast<uint32_t>(function_.constants[key].payload.integer));
    a_.mov(edx, hint);
    a_.mov(esi, address_of(pc_));
    a_.invoke(routines_.get_field);
    a_.jump(found);
  }));
  a_.put(found);
  a_.copy_slot(slot(now_.a()), rcx);
  forget(only(now_.a()));
}

// A table that the collector has been through must be shown to it again.
void Translator::write_stored_value(Mark slowly) {
  const bool is_plain = now_.k() ? function_.constants[now_.c()].type() != LUA_TSTRING : is_float(now_.c());
  if (!is_plain) {
    a_.test(byte[rax + offsetof(lua::Table, marked)], lua::Object::kBlack);
    a_.jump(When::kNotEqual, slowly);
  }
  now_.k() ? write_constant(rcx, function_.constants[now_.c()]) : write_register(rcx, now_.c());
}

void Translator::place_field(Mark found) {
  now_.k() ? a_.mov(ecx, function_.constants[now_.c()].tag) : a_.movzx(ecx, tag(now_.c()));
  a_.invoke(routines_.place_field);
  a_.jump(When::kNotEqual, found);
}

void Translator::set_field(int key) {
  const int hint = data_.new_hint(function_.constants[key].string().hash);
  const Mark found = a_.new_mark();
  const Mark slowly = a_.new_mark();
  const Mark done = a_.new_mark();
  probe_field(key, hint, a_.stub([&] {
    a_.mov(edi, static_cast<uint32_t>(function_.constants[key].payload.integer));
    a_.mov(edx, hint);
    place_field(found);
    a_.put(slowly);
    take_slow_path(native::set_item);
    a_.jump(done);
  }));
  a_.put(found);
  write_stored_value(slowly);
  a_.put(done);
}

// Finds the key, which is a register or else a constant, in the table's array. Goes to `named` with a
// short string in edi, and to `beyond` with any other whole number, less one, in ecx.
void Translator::locate_item(int table, int key_index, int constant_key, Mark named, Mark beyond,
                             Mark slowly) {
  require_floats({key_index}, {}, [&] {
    a_.cmp(tag(key_index), lua::kShortString);
    a_.jump(When::kNotEqual, slowly);
    load_table(table, slowly);
    a_.mov(edi, dword[slot(key_index)]);
    a_.mov(edx, offsetof(Data, discard));
    a_.jump(named);
  });
  load_table(table, slowly);
  if (key_index < 0) {
    a_.mov(ecx, constant_key - 1);
  } else {
    const Xbyak::Xmm key = load({key_index});
    a_.vcvttsd2si(ecx, key);
    a_.vcvtsi2sd(xmm1, xmm15, ecx);
    a_.vucomisd(key, xmm1);
    a_.jump(When::kNotEqual, slowly);
    a_.dec(ecx);
  }
  a_.cmp(ecx, dword[rax + offsetof(lua::Table, array_limit)]);
  a_.jump(When::kAboveOrEqual, beyond);
  a_.scale_to_slots(rcx);
  a_.add(rcx, qword[rax + offsetof(lua::Table, array)]);
}

void Translator::get_item() {
  const int key = now_.op() == Op::kGetTable ? now_.c() : -1;
  const Mark named = a_.new_mark(), located = a_.new_mark(), empty = a_.new_mark(), slowly = a_.new_mark();
  const Mark found = a_.new_mark(), done = a_.new_mark();
  const Mark beyond = a_.stub([&] {
    a_.invoke(routines_.find_number);
    a_.jump(When::kNotEqual, located);
    a_.put(slowly);
    take_slow_path(native::get_item);
    a_.jump(done);
    a_.put(empty);
    a_.lea(rcx, ptr[kData + offsetof(Data, nil)]);
    a_.cmp(qword[rax + offsetof(lua::Table, metatable)], 0);
    a_.jump(When::kEqual, found);
    a_.jump(slowly);
    if (key < 0 || is_float(key)) return;
    a_.put(named);
    a_.mov(esi, address_of(pc_));
    a_.invoke(routines_.get_field);
    a_.jump(found);
  });
  locate_item(now_.b(), key, now_.c(), named, beyond, slowly);
  a_.put(located);
  a_.test(byte[rcx + kTag], 0x0f);
  a_.jump(When::kEqual, empty);
  a_.put(found);
  a_.copy_slot(slot(now_.a()), rcx);
  a_.put(done);
  forget(only(now_.a()));
}

void Translator::set_item() {
  const int key = now_.op() == Op::kSetTable ? now_.b() : -1;
  const Mark named = a_.new_mark(), located = a_.new_mark(), empty = a_.new_mark(), slowly = a_.new_mark();
  const Mark found = a_.new_mark(), done = a_.new_mark();
  const Mark beyond = a_.stub([&] {
    a_.invoke(routines_.find_number);
    a_.jump(When::kEqual, slowly);
    a_.lea(rdx, ptr[kData + offsetof(Data, nil)]);
    a_.cmp(rcx, rdx);
    a_.jump(When::kNotEqual, located);
    a_.put(slowly);
    take_slow_path(native::set_item);
    a_.jump(done);
    a_.put(empty);
    a_.cmp(qword[rax + offsetof(lua::Table, metatable)], 0);
    a_.jump(When::kEqual, found);
    a_.jump(slowly);
    if (key < 0 || is_float(key)) return;
    a_.put(named);
    place_field(found);
    a_.jump(slowly);
  });
  locate_item(now_.a(), key, now_.b(), named, beyond, slowly);
  a_.put(located);
  a_.test(byte[rcx + kTag], 0x0f);
  a_.jump(When::kEqual, empty);
  a_.put(found);
  write_stored_value(slowly);
  a_.put(done);
}

void Translator::length() {
  const int target = now_.a();
  const Mark done = a_.new_mark();
  const Mark slowly = a_.stub([&] {
    take_slow_path(has_operators_ ? measure : operate_to_number);
    a_.vmovsd(copy_of(target), qword[slot(target)]);
    a_.jump(done);
  });
  load_table(now_.b(), slowly);
  a_.invoke(routines_.length);
  a_.jump(When::kNotEqual, slowly);
  a_.vcvtsi2sd(copy_of(target), xmm15, ecx);
  store_float(target);
  a_.put(done);
  if (has_operators_) forget(only(target));
}

}  // namespace hop8::native
