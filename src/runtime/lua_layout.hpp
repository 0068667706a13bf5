// Views of Lua 5.4's own structures, which are the same in every 5.4 release.
//
// Lua's public API costs a call for each argument and cannot pin the hash seed or list a table's keys
// quickly. This is the only file that knows the layout, and verify_layout checks it on every new state.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <lua.hpp>
#include <span>
#include <string_view>

static_assert(LUA_VERSION_NUM == 504, "hop8 needs Lua 5.4");

namespace hop8::lua {

struct String;
struct Table;

enum Tag : uint8_t {
  kNil = 0x00,
  kFalse = 0x01,
  kTrue = 0x11,
  kInteger = 0x03,
  kFloat = 0x13,
  kEmpty = 0x10,  // the nil of an unused place in a table
  kShortString = 0x44,
  kLongString = 0x54,
  kTable = 0x45,
  kLuaFunction = 0x46,
  kBareFunction = 0x16,
  kBoundFunction = 0x66,  // a C function with upvalues
};

// The start of everything that the collector manages.
struct Object {
  static constexpr uint8_t kUpvalue = 9, kPrototype = 10;  // tags that no value has
  static constexpr uint8_t kWhite = 0x18, kBlack = 0x20;   // in `marked`

  Object* next;
  uint8_t tag, marked;
};

union Payload {
  void* object;
  lua_Integer integer;
  lua_Number number;
};

// A value on a stack, in a table or in an upvalue. Storing an object in anything but a stack needs the
// collector's barrier, and so the public API; numbers and booleans do not.
struct Slot {
  Payload payload;
  uint8_t tag;

  int type() const { return tag & 0x0f; }  // LUA_TNIL and so on
  bool is_nil() const { return type() == LUA_TNIL; }
  bool is_true() const { return !is_nil() && tag != kFalse; }
  bool is_number() const { return type() == LUA_TNUMBER; }
  double to_double() const { return tag == kInteger ? static_cast<double>(payload.integer) : payload.number; }
  const String& string() const { return *static_cast<const String*>(payload.object); }
  Table& table() const { return *static_cast<Table*>(payload.object); }

  // The bytes after the tag belong to Lua, so a slot is never assigned whole.
  void set(Payload new_payload, uint8_t new_tag) {
    payload = new_payload;
    tag = new_tag;
  }
  void set(const Slot& other) { set(other.payload, other.tag); }
  // Reading all 16 bytes at once would have to wait for the two stores that wrote them.
  Slot copy() const { return {payload, tag}; }
};

inline Slot integer_slot(lua_Integer value) { return {{.integer = value}, kInteger}; }
inline Slot float_slot(double value) { return {{.number = value}, kFloat}; }

struct String {
  void* next;
  uint8_t tag, marked, extra, short_length;
  unsigned hash;
  size_t long_length;

  std::string_view view() const {
    return {reinterpret_cast<const char*>(this + 1),
            tag == (kShortString & 0x3f) ? short_length : long_length};
  }
};

struct Node {
  Payload payload;
  uint8_t tag, key_tag;
  int next;
  Payload key_payload;

  bool is_empty() const { return (tag & 0x0f) == LUA_TNIL; }
  Slot key() const { return {key_payload, key_tag}; }
  Slot value() const { return {payload, tag}; }
};

struct Table {
  // In `flags`: a bit for each common metamethod that is known not to be here, and see items().
  static constexpr uint8_t kAbsentEvents = 0x3f, kHasLengthHint = 0x80;

  void* next;
  uint8_t tag, marked, flags, log_node_count;
  unsigned array_limit;
  Slot* array;
  Node* first_node;
  Node* last_free;
  Table* metatable;
  void* gray_next;

  // Keys 1 and up. Lua may keep a shorter length as a hint, flagging that the true one is a power of two.
  std::span<Slot> items() const {
    return {array,
            (flags & kHasLengthHint) != 0 && array_limit != 0 ? std::bit_ceil(array_limit) : array_limit};
  }
  std::span<Node> nodes() const { return {first_node, size_t{1} << log_node_count}; }

  // The node of a short string, or null. It may be empty.
  Node* find(const String* key) const {
    for (Node* node = first_node + (key->hash & ((1U << log_node_count) - 1));; node += node->next) {
      if (node->key_payload.object == key && node->key_tag == kShortString) return node;
      if (node->next == 0) return nullptr;
    }
  }
};

struct Upvalue {
  void* next;
  uint8_t tag, marked;
  Slot* value;
  union {
    struct {
      Upvalue* next;
      Upvalue** previous;
    } open;
    Slot closed;
  };
};

struct UpvalueSource {
  const String* name;
  uint8_t is_register, index;
};

// A compiled function.
struct Prototype {
  void* next;
  uint8_t tag, marked, parameter_count, is_vararg, frame_size;
  int upvalue_count, constant_count, code_size, line_count, child_count, local_count, anchor_count;
  int first_line;
  int number;  // Lua's "last line", which nothing else reads, numbers the function for native code
  const Slot* constants;
  const uint32_t* code;
  Prototype** children;
  const UpvalueSource* upvalues;
  const void* debug[3];
  const String* chunk_name;
};

struct Closure {
  void* next;
  uint8_t tag, marked, upvalue_count;
  void* gray_next;
  Prototype* prototype;  // or the C function

  Upvalue** upvalues() { return reinterpret_cast<Upvalue**>(this + 1); }
};

struct CallInfo {
  static constexpr uint16_t kIsC = 2, kIsFresh = 4, kIsHooked = 8, kIsTail = 32;  // in `status`

  Slot* function;  // its arguments follow
  Slot* top;
  CallInfo* previous;
  CallInfo* next;
  const uint32_t* saved_pc;  // or a C function's continuation
  int trap, extra_arguments;
  intptr_t context;
  int transferred;
  int16_t wanted_results;
  uint16_t status;

  Closure& closure() const { return *static_cast<Closure*>(function->payload.object); }
};

struct GlobalState {
  lua_Alloc allocate;
  void* allocator;
  ptrdiff_t total_bytes, debt, estimate, last_atomic;  // the collector runs once `debt` is positive
  void* strings;
  int string_count, string_capacity;
  Slot registry, nil;
  unsigned seed;
  uint8_t current_white;
  uint8_t collector_settings[9];
  Object* objects;
};

struct Thread {
  void* next;
  uint8_t tag, marked, status, allows_hook;
  uint16_t call_records;  // at least the depth of calls
  Slot* top;
  GlobalState* global;
  CallInfo* call;
  Slot* stack_end;
  Slot* stack;
  Upvalue* open_upvalues;  // highest first
  Slot* to_close;
  void* gray_next;
  Thread* next_with_upvalues;  // itself, when the collector does not list it
  void* error_jump;
  CallInfo base_call;
  lua_Hook hook;
  ptrdiff_t error_function;
  uint32_t c_calls;
  int old_pc, hook_period, hook_countdown, hook_mask;
};

inline Thread& thread_of(lua_State* lua) { return *reinterpret_cast<Thread*>(lua); }

// A stack index from 1, or from -1 for the top, which must hold a value.
inline Slot& slot_at(lua_State* lua, int index) {
  return index > 0 ? thread_of(lua).call->function[index] : thread_of(lua).top[index];
}

inline void push(lua_State* lua, Payload payload, uint8_t tag) { (thread_of(lua).top++)->set(payload, tag); }
inline void push(lua_State* lua, const Slot& value) { push(lua, value.payload, value.tag); }

// Fixes the hash seed of a state that lua_newstate is making in `first_block`, before it has any string.
void pin_seed(void* first_block, void* allocator);

// Throws std::runtime_error if this Lua is not laid out as above.
void verify_layout(lua_State* lua);

}  // namespace hop8::lua
