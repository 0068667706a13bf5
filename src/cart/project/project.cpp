#include "cart/project/project.hpp"

#include "cart/cart_file.hpp"
#include "cart/include.hpp"
#include "cart/rom.hpp"

namespace hop8 {

Cart load_project(const std::string& folder, CartReader& reader) {
  const std::optional<std::string> main = reader.find(folder, "main.lua", {folder});
  if (!main) throw InputError({folder}, "this folder has no main.lua, so it is not a project");
  Cart cart;
  cart.path = folder;
  cart.rom = blank_rom();
  cart.code = expand_includes(parse_cart_file(reader.read(*main), *main, BareText::kCode), *main, reader);
  return cart;
}

}  // namespace hop8
