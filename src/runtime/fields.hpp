// Quick reads and writes of a table's fields by a name from field_names.hpp.
#pragma once

#include "runtime/call.hpp"

namespace hop8 {

// The table's own field, or null where it has none. A number or a boolean may be stored in it directly.
inline lua::Node* own_field(Call call, const lua::Table& table, Field field) {
  lua::Node* node = table.find(call.core().field_name(field));
  return node != nullptr && !node->is_empty() ? node : nullptr;
}

inline void push_field_name(Call call, Field field) {
  lua::push(call.lua(), {call.core().field_name(field)}, lua::kShortString);
}

// Pushes table[field], honouring __index, and returns its Lua type. `index` is the table's, from 1.
inline int push_field(Call call, int index, Field field) {
  const lua::Table& table = lua::slot_at(call.lua(), index).table();
  const lua::Node* node = own_field(call, table, field);
  if (node == nullptr && table.metatable != nullptr) {
    push_field_name(call, field);
    return lua_gettable(call.lua(), index);
  }
  lua::push(call.lua(), node != nullptr ? node->value() : lua::Slot{});
  return lua::slot_at(call.lua(), -1).type();
}

// Pops a value into table[field], honouring __newindex.
inline void pop_field(Call call, int index, Field field) {
  lua_State* lua = call.lua();
  const lua::Table& table = lua::slot_at(lua, index).table();
  const lua::Slot value = *--lua::thread_of(lua).top;
  lua::Node* node = own_field(call, table, field);
  if (node != nullptr && (value.is_number() || value.type() == LUA_TBOOLEAN)) {
    node->payload = value.payload;
    node->tag = value.tag;
  } else if (node != nullptr || !value.is_nil() || table.metatable != nullptr) {
    push_field_name(call, field);
    lua::push(lua, value);
    lua_settable(lua, index);
  }
}

}  // namespace hop8
