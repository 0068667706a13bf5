// Slow paths that make and change heap objects. They allocate what the interpreter would, in its order,
// and leave to it any instruction after which the collector is due.
#include <algorithm>

#include "runtime/native/slow_paths.hpp"

namespace hop8::native {
namespace {

constexpr uint8_t kObjectTagBits = 0x3f;
constexpr int kExtraArgumentUnit = 256;

void require_credit(const Step& step, size_t bytes) {
  if (step.thread().global->debt + static_cast<ptrdiff_t>(bytes) > 0) step.hand_over();
}

template <typename Item>
Item* reallocate(const Step& step, Item* block, size_t old_bytes, size_t bytes) {
  lua::GlobalState& global = *step.thread().global;
  void* const result = global.allocate(global.allocator, block, old_bytes, bytes);
  if (result == nullptr) step.hand_over();
  global.debt += static_cast<ptrdiff_t>(bytes - old_bytes);
  return static_cast<Item*>(result);
}

template <typename Type>
Type& new_object(const Step& step, uint8_t tag, size_t bytes = sizeof(Type)) {
  lua::GlobalState& global = *step.thread().global;
  Type& object = *reallocate<Type>(step, nullptr, 0, bytes);
  object.next = global.objects;
  object.tag = tag & kObjectTagBits;
  object.marked = global.current_white & lua::Object::kWhite;
  global.objects = reinterpret_cast<lua::Object*>(&object);
  return object;
}

void grow_array(const Step& step, lua::Table& table, unsigned size) {
  const size_t old_size = table.array_limit;
  table.array = reallocate(step, table.array, old_size * sizeof(lua::Slot), size * sizeof(lua::Slot));
  for (size_t index = old_size; index < size; ++index) table.array[index].tag = lua::kEmpty;
  table.array_limit = size;
}

// The C operand, with the high bits that a following word may hold.
unsigned long_c(const Step& step) {
  return step.instruction().c() +
         (step.instruction().k() ? step.instruction(1).ax() * kExtraArgumentUnit : 0);
}

lua::Upvalue* open_upvalue(const Step& step, lua::Slot* slot) {
  lua::Upvalue** link = &step.thread().open_upvalues;
  for (; *link != nullptr && (*link)->value >= slot; link = &(*link)->open.next) {
    if ((*link)->value == slot) return *link;
  }
  auto& upvalue = new_object<lua::Upvalue>(step, lua::Object::kUpvalue);
  upvalue.value = slot;
  upvalue.open = {*link, link};
  if (*link != nullptr) (*link)->open.previous = &upvalue.open.next;
  return *link = &upvalue;
}

}  // namespace

int new_table(const Step& step) {
  const Instruction instruction = step.instruction();
  const size_t node_count = instruction.b() > 0 ? size_t{1} << (instruction.b() - 1) : 0;
  const unsigned item_count = long_c(step);
  require_credit(step, sizeof(lua::Table) + node_count * sizeof(lua::Node) + item_count * sizeof(lua::Slot));
  auto& table = new_object<lua::Table>(step, lua::kTable);
  table.flags = lua::Table::kAbsentEvents;
  table.log_node_count = 0;
  table.array_limit = 0;
  table.array = nullptr;
  table.first_node = step.context().no_nodes;
  table.last_free = nullptr;
  table.metatable = nullptr;
  if (node_count > 0) {
    table.first_node = reallocate<lua::Node>(step, nullptr, 0, node_count * sizeof(lua::Node));
    table.last_free = table.first_node + node_count;
    table.log_node_count = instruction.b() - 1;
    std::fill(table.first_node, table.last_free, lua::Node{.tag = lua::kEmpty});
  }
  if (item_count > 0) grow_array(step, table, item_count);
  step.slot(instruction.a()).set({.object = &table}, lua::kTable);
  return 0;
}

int set_list(const Step& step) {
  const Instruction instruction = step.instruction();
  const lua::Slot* const first = &step.slot(instruction.a() + 1);
  lua::Table& table = first[-1].table();
  const unsigned count = instruction.b() != 0 ? instruction.b() : step.thread().top - first;
  const unsigned start = long_c(step);
  if ((table.marked & lua::Object::kBlack) != 0) step.hand_over();
  if (start + count > table.items().size()) {
    if (table.last_free != nullptr || table.array_limit != table.items().size()) step.hand_over();
    grow_array(step, table, start + count);
  }
  for (unsigned index = 0; index < count; ++index) table.array[start + index].set(first[index]);
  return 0;
}

int new_closure(const Step& step) {
  lua::Closure& outer = step.frame().closure();
  lua::Prototype& prototype = *outer.prototype->children[step.instruction().bx()];
  const std::span sources(prototype.upvalues, prototype.upvalue_count);
  const size_t bytes = sizeof(lua::Closure) + sources.size() * sizeof(void*);
  const size_t captured = std::count_if(sources.begin(), sources.end(),
                                        [](const lua::UpvalueSource& source) { return source.is_register; });
  require_credit(step, bytes + captured * sizeof(lua::Upvalue));
  if (captured > 0 && step.thread().next_with_upvalues == &step.thread()) step.hand_over();
  auto& closure = new_object<lua::Closure>(step, lua::kLuaFunction, bytes);
  closure.prototype = &prototype;
  closure.upvalue_count = sources.size();
  // If memory runs out from here on, the closure is garbage that the collector frees unread.
  lua::Upvalue** upvalue = closure.upvalues();
  for (const lua::UpvalueSource& source : sources)
    *upvalue++ =
        source.is_register ? open_upvalue(step, &step.slot(source.index)) : outer.upvalues()[source.index];
  step.slot(step.instruction().a()).set({.object = &closure}, lua::kLuaFunction);
  return 0;
}

// For an instruction that closes from its A, or that leaves the function.
int close_upvalues(const Step& step) {
  const lua::Slot* level = &step.slot(step.instruction().op() == Op::kClose ? step.instruction().a() : 0);
  lua::Upvalue*& first = step.thread().open_upvalues;
  while (first != nullptr && first->value >= level) {
    lua::Upvalue& upvalue = *first;
    if ((upvalue.marked & lua::Object::kWhite) == 0) step.hand_over();
    first = upvalue.open.next;
    if (first != nullptr) first->open.previous = &first;
    upvalue.closed.set(*upvalue.value);
    upvalue.value = &upvalue.closed;
  }
  return 0;
}

}  // namespace hop8::native
