hop8_module(runtime USES hop8_base hop8_cart hop8_collision hop8_lang hop8_machine ${LUA_LIBRARY} m ${CMAKE_DL_LIBS})
target_include_directories(hop8_runtime SYSTEM PUBLIC ${LUA_INCLUDE_DIRS})
hop8_embed(hop8_runtime kPrelude prelude.lua)
hop8_embed(hop8_runtime kLua54Prelude lua54/prelude.lua)
