-- Only standard Lua can be checked: carts, their tests and the collision twin are in the console's dialect.
std = "lua54"
include_files = { "src/runtime/**/*.lua", "src/reference/*.lua" }
