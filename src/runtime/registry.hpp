// What the runtime keeps in Lua's registry, by index.
#pragma once

#include <cstdint>

namespace hop8::registry {

// Negative, since luaL_ref hands out the positive ones.
enum Index : int8_t {
  kApi = -16,  // the globals that every cart starts with
  kPrivate,    // what prelude.lua returns
  kFieldNames,
  kKeyLists,      // weak: a table's sorted keys, during a traversal by next
  kFirstChunk,    // the results of the first program's chunk: {prepare, guests, main}
  kRunningChunk,  // the same for the program that runs now
  kCartThread,
};

}  // namespace hop8::registry
