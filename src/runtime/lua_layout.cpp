#include "runtime/lua_layout.hpp"

#include <stdexcept>

namespace hop8::lua {
namespace {

constexpr unsigned kSeed = 0x686f7038;

bool values_match(lua_State* lua) {
  lua_pushinteger(lua, 7);
  lua_pushnumber(lua, 0.5);
  lua_pushboolean(lua, 1);
  lua_pushliteral(lua, "key");
  return thread_of(lua).top == &slot_at(lua, 4) + 1 && slot_at(lua, 1).tag == kInteger &&
         slot_at(lua, 1).payload.integer == 7 && slot_at(lua, 2).tag == kFloat &&
         slot_at(lua, 3).tag == kTrue && slot_at(lua, 4).tag == kShortString &&
         slot_at(lua, 4).string().view() == "key";
}

// Follows values_match, which leaves "key" on the stack.
bool tables_match(lua_State* lua) {
  lua_createtable(lua, 3, 4);
  lua_pushinteger(lua, 9);
  lua_setfield(lua, -2, "key");
  const Table& table = slot_at(lua, -1).table();
  if (slot_at(lua, -1).tag != kTable || table.items().size() != 3 || table.nodes().size() != 4) return false;
  const Node* node = table.find(&slot_at(lua, 4).string());
  return node != nullptr && node->payload.integer == 9;
}

}  // namespace

void pin_seed(void* first_block, void* allocator) {
  GlobalState* global = reinterpret_cast<Thread*>(static_cast<char*>(first_block) + LUA_EXTRASPACE)->global;
  if (global->allocator == allocator) global->seed = kSeed;
}

void verify_layout(lua_State* lua) {
  const GlobalState& global = *thread_of(lua).global;
  const bool matches =
      global.seed == kSeed && global.registry.tag == kTable && values_match(lua) && tables_match(lua);
  lua_settop(lua, 0);
  if (!matches) throw std::runtime_error("this build of Lua is not the standard Lua 5.4 that hop8 needs");
}

}  // namespace hop8::lua
