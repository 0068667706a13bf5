// The slow paths of the console's operators: the helpers of lang/helpers.hpp, and the metamethods of
// strings and numbers.
#pragma once

#include <lua.hpp>

namespace hop8 {

// Pushes the helpers in the order of helper::kAll.
void push_helpers(lua_State* lua);

// Gives strings and numbers their console metatables.
void install_console_metatables(lua_State* lua);

}  // namespace hop8
