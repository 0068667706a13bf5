#include "runtime/key_order.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <vector>

#include "runtime/fields.hpp"
#include "runtime/registry.hpp"
#include "runtime/value_text.hpp"

namespace hop8 {
namespace {

struct RankedKey {
  enum Group : uint8_t { kPositive, kNumber, kString, kBoolean, kObject };

  Group group;
  uint64_t rank;  // decides within the group; strings that share a prefix, and huge numbers, can tie
  lua::Slot key;
};

uint64_t rank_of_number(double number) {
  const auto bits = std::bit_cast<uint64_t>(number);
  return number < 0 ? ~bits : bits | uint64_t{1} << 63;
}

uint64_t rank_of_text(std::string_view text) {
  uint64_t rank = 0;
  for (size_t at = 0; at < std::min<size_t>(text.size(), 8); ++at)
    rank |= uint64_t{static_cast<uint8_t>(text[at])} << (56 - 8 * at);
  return rank;
}

RankedKey ranked(const lua::Slot& key) {
  switch (key.type()) {
    case LUA_TSTRING:
      return {RankedKey::kString, rank_of_text(key.string().view()), key};
    case LUA_TBOOLEAN:
      return {RankedKey::kBoolean, key.is_true() ? 1U : 0U, key};
    case LUA_TNUMBER:
      if (key.tag == lua::kInteger && key.payload.integer > 0)
        return {RankedKey::kPositive, static_cast<uint64_t>(key.payload.integer), key};
      return {RankedKey::kNumber, rank_of_number(key.to_double()), key};
    default:
      return {RankedKey::kObject, serial_of(key), key};
  }
}

bool comes_before(const RankedKey& a, const RankedKey& b) {
  if (a.group != b.group) return a.group < b.group;
  if (a.rank != b.rank) return a.rank < b.rank;
  if (a.group == RankedKey::kString) return a.key.string().view() < b.key.string().view();
  return a.key.tag == lua::kInteger && b.key.tag == lua::kInteger &&
         a.key.payload.integer < b.key.payload.integer;
}

int count_hashed(const lua::Table& table) {
  return static_cast<int>(std::count_if(table.nodes().begin(), table.nodes().end(),
                                        [](const lua::Node& node) { return !node.is_empty(); }));
}

// Pushes a list of the keys of the table at index 1, in order.
void push_sorted_keys(Call call, int hashed_count) {
  lua_State* lua = call.lua();
  const lua::Table& table = call.slot(1).table();
  const auto listed_count = std::count_if(table.items().begin(), table.items().end(),
                                          [](const lua::Slot& item) { return !item.is_nil(); });
  // Making the list may collect garbage, so the keys are read after it.
  lua_createtable(lua, hashed_count + static_cast<int>(listed_count), 0);
  thread_local std::vector<RankedKey> keys;
  keys.clear();
  for (const lua::Node& node : table.nodes()) {
    if (!node.is_empty()) keys.push_back(ranked(node.key()));
  }
  std::sort(keys.begin(), keys.end(), comes_before);
  // The array part holds the least positive integers.
  lua_Integer count = 0;
  const auto append = [&](const lua::Slot& key) {
    lua::push(lua, key);
    lua_rawseti(lua, -2, ++count);
  };
  for (size_t index = 0; index < table.items().size(); ++index) {
    if (!table.items()[index].is_nil()) append(lua::integer_slot(index + 1));
  }
  for (const RankedKey& key : keys) append(key.key);
  call.charge(static_cast<int>(count));
}

int push_entry(Call call, const lua::Slot& key, const lua::Slot& value) {
  lua::push(call.lua(), key);
  lua::push(call.lua(), value);
  return 2;
}

// A traversal by next keeps its sorted keys in a weak table, or every step would sort them again.
void push_cached_keys(Call call) {
  lua_rawgeti(call.lua(), LUA_REGISTRYINDEX, registry::kKeyLists);
  lua_pushvalue(call.lua(), 1);
  if (lua_rawget(call.lua(), -2) == LUA_TTABLE) return;
  lua_pop(call.lua(), 1);
  push_sorted_keys(call, count_hashed(call.slot(1).table()));
  lua_pushvalue(call.lua(), 1);
  lua_pushvalue(call.lua(), -2);
  lua_rawset(call.lua(), -4);
}

void forget_cached_keys(Call call) {
  lua_rawgeti(call.lua(), LUA_REGISTRYINDEX, registry::kKeyLists);
  lua_pushvalue(call.lua(), 1);
  lua_pushnil(call.lua());
  lua_rawset(call.lua(), -3);
  lua_pop(call.lua(), 1);
}

// The first entry outside the array part, found without sorting.
int push_first_hashed(Call call) {
  const std::span<lua::Node> nodes = call.slot(1).table().nodes();
  const lua::Node* first = nullptr;
  RankedKey least{};
  for (const lua::Node& node : nodes) {
    if (node.is_empty()) continue;
    if (const RankedKey key = ranked(node.key()); first == nullptr || comes_before(key, least)) {
      first = &node;
      least = key;
    }
  }
  call.charge(static_cast<int>(nodes.size() / 8));
  if (first == nullptr) return call.push_nil();
  forget_cached_keys(call);
  return push_entry(call, first->key(), first->value());
}

int push_hashed_after(Call call, const RankedKey& previous) {
  push_cached_keys(call);
  const std::span<lua::Slot> keys = lua::slot_at(call.lua(), -1).table().items();
  const auto is_after = [](const RankedKey& wanted, const lua::Slot& key) {
    return key.is_nil() || comes_before(wanted, ranked(key));
  };
  for (auto key = std::upper_bound(keys.begin(), keys.end(), previous, is_after);
       key != keys.end() && !key->is_nil(); ++key) {
    lua::push(call.lua(), *key);
    lua::push(call.lua(), *key);
    if (lua_rawget(call.lua(), 1) != LUA_TNIL) return 2;
    lua_pop(call.lua(), 2);
  }
  forget_cached_keys(call);
  return call.push_nil();
}

}  // namespace

int list_keys(Call call) {
  lua_State* lua = call.lua();
  if (call.has(1) && !call.is_table(1)) {
    throw CallError(
        fmt::format("bad argument #1 to 'pairs' (table expected, got {})", luaL_typename(lua, 1)));
  }
  lua_settop(lua, call.has(1) ? 1 : 0);
  if (lua_gettop(lua) == 0) lua_newtable(lua);
  const lua::Table& table = lua::slot_at(lua, 1).table();
  if (const int hashed_count = count_hashed(table); hashed_count > 0) {
    push_sorted_keys(call, hashed_count);
    call.push_integer(static_cast<int>(lua::slot_at(lua, -1).table().items().size()));
  } else {
    size_t count = table.items().size();
    while (count > 0 && table.items()[count - 1].is_nil()) --count;
    call.push_boolean(false);
    call.push_integer(static_cast<int>(count));
  }
  return 3 + call.push_boolean(table.metatable != nullptr &&
                               own_field(call, *table.metatable, Field::kIndexMetamethod) != nullptr);
}

int next_key(Call call) {
  if (!call.is_table(1))
    throw CallError(
        fmt::format("bad argument #1 to 'next' (table expected, got {})", luaL_typename(call.lua(), 1)));
  lua::Slot previous = call.has(2) ? call.slot(2) : lua::integer_slot(0);
  if (lua_Integer whole = 0; previous.tag == lua::kFloat &&
                             lua_numbertointeger(previous.payload.number, &whole) &&
                             static_cast<double>(whole) == previous.payload.number) {
    previous = lua::integer_slot(whole);
  }
  const std::span<lua::Slot> items = call.slot(1).table().items();
  const bool is_listed = !call.has(2) || (previous.tag == lua::kInteger && previous.payload.integer > 0 &&
                                          static_cast<size_t>(previous.payload.integer) <= items.size());
  if (!is_listed) return push_hashed_after(call, ranked(previous));
  for (size_t index = previous.payload.integer; index < items.size(); ++index) {
    if (!items[index].is_nil()) return push_entry(call, lua::integer_slot(index + 1), items[index]);
  }
  return push_first_hashed(call);
}

}  // namespace hop8
