// Lua's errors as the cart's author should see them.
#pragma once

#include <lua.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace hop8 {

// What Lua calls the code of the console's first program, and of any that is loaded later.
constexpr const char* kFirstChunkName = "=cart";
constexpr const char* kLaterChunkName = "=next";

// The calls on a thread that are in the cart's or a guest's code, innermost first.
std::vector<CartError::Frame> traceback_of(lua_State* thread);

// The innermost such call's place.
Place caller_place(lua_State* thread);

// An error at the thread's running line. `cause` is UTF-8.
CartError fault_here(lua_State* thread, const std::string& cause);

// The error that is on top of the thread's stack, where `status` is what lua_resume or lua_load gave.
CartError fault_of(lua_State* thread, int status);

}  // namespace hop8
