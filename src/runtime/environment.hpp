// Building a console's Lua state, and a fresh set of globals for each start of a cart.
#pragma once

#include <string_view>

#include "runtime/core.hpp"

namespace hop8 {

// Makes core.lua in the arena, with the API and the first program's code. Throws CartError.
void open_lua(Core& core);

// Loads core.program unless it is the first, resets the globals, and returns a thread that is ready to
// run the cart: its stack holds a function and kCartThreadArguments more values. Throws CartError.
lua_State* new_cart_thread(Core& core);
constexpr int kCartThreadArguments = 3;

// Pushes a function of prelude.lua's `private` table.
void push_private(lua_State* lua, const char* name);

// Pushes one of the first program's guests, numbered as CompiledCode says, from 0.
void push_guest(lua_State* lua, size_t index);

// Pushes standard Lua that ships with hop8, as a function. Its lines never show in a cart's errors.
// Its globals are the cart's, so it should take what it needs as arguments or from push_api.
void load_library(lua_State* lua, std::string_view text, const char* name);

// Pushes the table of the API as carts first find it.
void push_api(lua_State* lua);

}  // namespace hop8
