#include "runtime/native/x64/translator.hpp"

#include <bit>

namespace hop8::native {

using namespace Xbyak::util;

Translator::Translator(Assembler& assembler, DataSpace& data, const Routines& routines,
                       const lua::Prototype& function, bool has_operators)
    : a_(assembler),
      data_(data),
      routines_(routines),
      function_(function),
      outline_(function),
      has_operators_(has_operators),
      at_targets_(function.code_size + 1) {}

std::optional<Translation> Translator::translate(CodeSpace& space) {
  a_.begin(function_.code_size + 1);
  const Mark start = a_.here();
  prologue();
  known_.is_reached = true;
  if (function_.is_vararg == 0 && outline_.places[0].loop_end < 0) add_entry(0);
  for (; pc_ < function_.code_size; pc_ += now_.size()) {
    now_ = outline_.at(pc_);
    arrive();
    if (!known_.is_reached) continue;
    instruction();
    const int next = pc_ + now_.size();
    const bool ends_block = outline_.places[next].is_target || !comes_next(next);
    if (known_.is_reached && ends_block) go_to(next);
  }
  if (!a_.finish(space)) return std::nullopt;
  Translation translation{a_.address_of(start), {}, outline_.numeric_loops};
  translation.entries.reserve(entries_.size());
  for (auto& [entry, mark] : entries_) {
    entry.code = a_.address_of(mark);
    translation.entries.push_back(entry);
  }
  return translation;
}

// Takes up what is known from the jumps to this instruction.
void Translator::arrive() {
  const Outline::Place& place = outline_.places[pc_];
  a_.switch_to(place.is_rare ? Assembler::kRare : Assembler::kCommon);
  a_.put(static_cast<Mark>(pc_));
  if (!known_.is_reached) known_ = at_targets_[pc_];
  if (place.loop_end < 0) return;
  // A numeric for sets its variable on every way in.
  const Instruction last = outline_.at(place.loop_end);
  const Registers variable = last.op() == Op::kForLoop ? only(last.a() + 3) : 0;
  const Registers written = outline_.written_in_loop(pc_);
  known_ = {true, known_.floats & (~written | variable), known_.tables & ~written};
  at_targets_[pc_] = known_;
  add_entry(pc_);
}

void Translator::add_entry(int pc) { entries_.push_back({{pc, known_.floats, known_.tables}, a_.here()}); }

void Translator::flow_to(int target, const Knowledge& known) {
  Knowledge& there = at_targets_[target];
  there = there.is_reached ? Knowledge{true, there.floats & known.floats, there.tables & known.tables,
                                       there.copied & known.copied}
                           : known;
}

// Where to jump for `target`. The start of a loop has been written already, so it must not expect more than
// is known here; only tangled gotos make it.
Assembler::Mark Translator::edge(int target, const Knowledge& known) {
  const Knowledge& there = at_targets_[target];
  if (target > pc_) {
    flow_to(target, known);
  } else if ((there.floats & ~known.floats) != 0 || (there.tables & ~known.tables) != 0) {
    return handover(target);
  }
  return static_cast<Mark>(target);
}

bool Translator::comes_next(int target) const {
  int next = pc_ + now_.size();
  const bool is_rare = outline_.places[pc_].is_rare;
  while (!is_rare && outline_.places[next].is_rare) ++next;
  return target == next && outline_.places[next].is_rare == is_rare;
}

void Translator::go_to(int target) {
  if (outline_.places[pc_].is_rare) {
    // The common way there should not lose its copies for this one's sake.
    Registers lost = at_targets_[target].copied & known_.floats & ~known_.copied;
    for (; lost != 0; lost &= lost - 1) {
      const int index = std::countr_zero(lost);
      a_.vmovsd(copy_of(index), qword[slot(index)]);
      note_copy(index);
    }
  }
  const Mark mark = edge(target, known_);
  if (!comes_next(target)) a_.jump(mark);
  known_ = {};
}

void Translator::branch(When when, int target, const Knowledge& if_taken, int other,
                        const Knowledge& if_not) {
  const Mark taken = edge(target, if_taken);
  const Mark not_taken = edge(other, if_not);
  if (comes_next(target)) {
    a_.jump(!when, not_taken);
  } else {
    a_.jump(when, taken);
    if (!comes_next(other)) a_.jump(not_taken);
  }
  known_ = {};
}

// Ends a test, whose jump is taken if its outcome is its k.
void Translator::test_outcome(When when_true, const Knowledge& if_true, const Knowledge& if_false) {
  const int target = outline_.at(pc_ + 1).target(pc_ + 1);
  branch(when_true, now_.k() ? target : pc_ + 2, if_true, now_.k() ? pc_ + 2 : target, if_false);
}

uint32_t Translator::address_of(int pc) const {
  return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(function_.code + pc));
}

void Translator::take_slow_path(SlowPath path) {
  a_.mov(esi, address_of(pc_));
  a_.invoke(routines_.slow(path));
}

// Not for use within a stub.
Assembler::Mark Translator::handover(int pc) {
  return a_.stub([&] {
    a_.mov(esi, address_of(pc));
    a_.jump(routines_.slow(interpret));
  });
}

void Translator::forget(Registers registers) {
  known_.floats &= ~registers;
  known_.tables &= ~registers;
  known_.copied &= ~registers;
  number_helpers_ &= ~registers;
}

void Translator::instruction() {
  const int a = now_.a();
  switch (now_.op()) {
    case Op::kMove:
      return move(a, now_.b());
    case Op::kLoadI:
    case Op::kLoadF:
      return load_constant(a, lua::integer_slot(now_.signed_bx()));
    case Op::kLoadK:
      return load_constant(a, function_.constants[now_.bx()]);
    case Op::kLoadFalse:
      return load_constant(a, {{}, lua::kFalse});
    case Op::kLoadFalseSkip:
      load_constant(a, {{}, lua::kFalse});
      return go_to(pc_ + 2);
    case Op::kLoadTrue:
      return load_constant(a, {{}, lua::kTrue});
    case Op::kLoadNil:
      for (int index = a; index <= a + now_.b(); ++index) load_constant(index, {{}, lua::kNil});
      return;
    case Op::kGetUpvalue:
      return get_upvalue();
    case Op::kSetUpvalue:
      return set_upvalue();
    case Op::kGetTabUp:
      load_upvalue_table(now_.b());
      return get_field(now_.c());
    case Op::kSelf:
      if (!now_.k() || function_.constants[now_.c()].tag != lua::kShortString) break;
      require_table(now_.b());
      move(a + 1, now_.b());
      return get_field(now_.c());
    case Op::kGetField:
      require_table(now_.b());
      return get_field(now_.c());
    case Op::kSetTabUp:
      load_upvalue_table(a);
      return set_field(now_.b());
    case Op::kSetField:
      require_table(a);
      return set_field(now_.b());
    case Op::kGetTable:
    case Op::kGetI:
      return get_item();
    case Op::kSetTable:
    case Op::kSetI:
      return set_item();
    case Op::kNewTable:
      take_slow_path(new_table);
      forget(from(a));
      known_.tables |= trackable(a);
      return;
    case Op::kSetList:
      return take_slow_path(set_list);
    case Op::kClosure:
      take_slow_path(new_closure);
      return forget(from(a));
    case Op::kConcat:
      take_slow_path(concatenate);
      return forget(from(a));
    case Op::kVararg:
      take_slow_path(copy_varargs);
      return forget(from(a));
    case Op::kVarargPrep:
      take_slow_path(prepare_varargs);
      if (outline_.places[1].loop_end < 0) add_entry(1);
      return;
    case Op::kClose:
      return close_if_open(a);
    case Op::kLength:
      return length();
    case Op::kNot:
      a_.cmp(tag(now_.b()), lua::kFalse);
      a_.mov(eax, lua::kFalse);
      a_.mov(ecx, lua::kTrue);
      a_.cmovbe(eax, ecx);
      a_.mov(tag(a), al);
      return forget(only(a));
    case Op::kJump:
      return go_to(now_.target(pc_));
    case Op::kEq:
      return equality();
    case Op::kEqK:
      return equality_with_constant();
    case Op::kEqI:
      return equality_with_number(a, {.value = static_cast<double>(now_.signed_b())});
    case Op::kLt:
    case Op::kLe:
      return ordering({a}, {now_.b()}, now_.op() == Op::kLe);
    case Op::kLtI:
    case Op::kLeI:
      return ordering({a}, {.value = static_cast<double>(now_.signed_b())}, now_.op() == Op::kLeI);
    case Op::kGtI:
    case Op::kGeI:
      return ordering({.value = static_cast<double>(now_.signed_b())}, {a}, now_.op() == Op::kGeI);
    case Op::kTest:
    case Op::kTestSet:
      return truth_test();
    case Op::kCall:
      return call(a, now_.b(), now_.c() - 1);
    case Op::kTailCall:
      return tail_call();
    case Op::kReturn:
    case Op::kReturn0:
    case Op::kReturn1:
      return return_values();
    case Op::kForPrep:
      return prepare_loop();
    case Op::kForLoop:
      return repeat_loop();
    case Op::kIteratorPrep:
      a_.cmp(tag(a + 3), lua::kFalse);
      a_.jump(When::kAbove, handover(pc_));
      flow_to(pc_ + 1, known_);
      return go_to(now_.target(pc_));
    case Op::kIteratorCall:
      return iterator_call();
    case Op::kIteratorLoop:
      return iterator_loop();
    // Lowering writes none of these.
    case Op::kLoadKX:
    case Op::kToBeClosed:
    case Op::kModK:
    case Op::kPowK:
    case Op::kShlI:
    case Op::kMod:
    case Op::kPow:
    case Op::kShl:
    case Op::kShr:
      break;
    default:
      return arithmetic();
  }
  a_.jump(handover(pc_));
  // The interpreter will look for a way back in further on.
  forget(from(0));
}

}  // namespace hop8::native
