// For builds that make no machine code.
#include "runtime/native/engine.hpp"

#ifndef HOP8_NATIVE
namespace hop8::native {

std::unique_ptr<Engine> Engine::create(lua_State* /*lua*/) { return nullptr; }

}  // namespace hop8::native
#endif
