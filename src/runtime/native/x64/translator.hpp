// One Lua function to x86-64, in one pass that tracks which registers hold floats or tables.
#pragma once

#include <optional>
#include <vector>

#include "runtime/native/outline.hpp"
#include "runtime/native/x64/routines.hpp"

namespace hop8::native {

// A place where machine code can take a frame over, if these registers hold what it expects.
struct Entry {
  int pc;
  Registers floats, tables;
  const uint8_t* code;
};

struct Translation {
  const uint8_t* code = nullptr;  // for a call
  std::vector<Entry> entries;     // in order
  std::vector<NumericLoop> numeric_loops;
};

class Translator {
 public:
  // Without `has_operators`, arithmetic is expected to give numbers. That is still checked.
  Translator(Assembler& assembler, DataSpace& data, const Routines& routines, const lua::Prototype& function,
             bool has_operators);

  std::optional<Translation> translate(CodeSpace& space);

 private:
  using Mark = Assembler::Mark;

  // What is sure at one place in the code.
  struct Knowledge {
    bool is_reached = false;
    Registers floats = 0, tables = 0;
    Registers copied = 0;  // floats that are in their xmm register too
  };

  // An operand: a register, or else a constant.
  struct Number {
    int index = -1;
    double value = 0;
  };

  // Control and knowledge: translator.cpp
  void arrive();
  void instruction();
  void add_entry(int pc);
  void flow_to(int target, const Knowledge& known);
  void go_to(int target);
  void branch(When when, int target, const Knowledge& if_taken, int other, const Knowledge& if_not);
  void test_outcome(When when_true, const Knowledge& if_true, const Knowledge& if_false);
  Mark edge(int target, const Knowledge& known);
  bool comes_next(int target) const;
  uint32_t address_of(int pc) const;
  void take_slow_path(SlowPath path);
  Mark handover(int pc);
  void forget(Registers registers);
  bool is_float(int index) const { return (known_.floats & only(index)) != 0; }
  bool is_table(int index) const { return (known_.tables & only(index)) != 0; }
  bool is_copied(int index) const { return (known_.copied & only(index)) != 0; }
  Registers trackable(int index) const { return only(index) & ~outline_.captured; }
  static Xbyak::RegExp slot(int index) { return kBase + (index + 1) * kSlot; }
  static Xbyak::Address tag(int index) { return Xbyak::util::byte[slot(index) + kTag]; }

  // Moves, numbers, comparisons and numeric loops: translate_values.cpp
  static Xbyak::Xmm copy_of(int index) { return Xbyak::Xmm(kFirstCopy + index % kCopyCount); }
  void note_copy(int index);
  void store_float(int index);
  void load_constant(int index, const lua::Slot& value);
  void write_constant(const Xbyak::RegExp& to, const lua::Slot& value);
  void write_register(const Xbyak::RegExp& to, int index);
  void move(int to, int source);
  Xbyak::RegExp upvalue(int index);
  void get_upvalue();
  void set_upvalue();
  Xbyak::Address memory_of(const Number& number);
  Xbyak::Xmm load(const Number& number);
  template <typename Write>
  void with_operand(const Number& number, Write write);
  template <typename Otherwise>
  bool require_floats(const Number& a, const Number& b, Otherwise otherwise);
  void arithmetic();
  void compute(Op op, const Xbyak::Xmm& result, const Number& a, const Number& b);
  void ordering(const Number& less, const Number& greater, bool or_equal);
  void equality_with_number(int index, const Number& number);
  void equality_with_constant();
  void equality();
  void truth_test();
  void prepare_loop();
  void repeat_loop();
  void compare_with_limit(int prepare_pc, const Xbyak::Xmm& value);

  // Tables: translate_tables.cpp
  void require_table(int index);
  void load_table(int index, Mark otherwise);
  void load_upvalue_table(int index);
  void probe_field(int key, int hint, Mark miss);
  void get_field(int key);
  void place_field(Mark found);
  void set_field(int key);
  void locate_item(int table, int key_index, int constant_key, Mark named, Mark beyond, Mark slowly);
  void get_item();
  void set_item();
  void write_stored_value(Mark slowly);
  void length();

  // Calls: translate_calls.cpp
  void prologue();
  void point_at_arguments(int function, int count_with_function);
  void call(int function, int count_with_function, int results);
  void helper_result(int index);
  void close_if_open(int index);
  void tail_call();
  void return_values();
  void iterator_call();
  void iterator_loop();

  Assembler& a_;
  DataSpace& data_;
  const Routines& routines_;
  const lua::Prototype& function_;
  const Outline outline_;
  const bool has_operators_;

  int pc_ = 0;
  Instruction now_{};
  Knowledge known_;
  std::vector<Knowledge> at_targets_;  // by pc
  std::vector<std::pair<Entry, Mark>> entries_;
  Registers number_helpers_ = 0;  // registers that hold a helper that gives a number
};

// Goes on once both are floats, and gives whether that took a check. `otherwise` writes what happens if
// one is no number at all.
template <typename Otherwise>
bool Translator::require_floats(const Number& a, const Number& b, Otherwise otherwise) {
  const int first = a.index >= 0 && !is_float(a.index) ? a.index : -1;
  const int second = b.index >= 0 && b.index != first && !is_float(b.index) ? b.index : -1;
  if (first < 0 && second < 0) return false;
  const Mark converted = a_.new_mark();
  const Mark convert = a_.stub([&] {
    const auto offset = [](int index, int other) { return ((index >= 0 ? index : other) + 1) * kSlot; };
    a_.mov(Xbyak::util::eax, offset(first, second) | offset(second, first) << 16);
    a_.invoke(routines_.to_floats);
    a_.jump(When::kEqual, converted);
    otherwise();
  });
  for (const int index : {first, second}) {
    if (index < 0) continue;
    a_.cmp(tag(index), lua::kFloat);
    a_.jump(When::kNotEqual, convert);
  }
  a_.put(converted);
  return true;
}

}  // namespace hop8::native
