// cartdata() and cstore(). Mistakes throw CallError.
#pragma once

#include <string_view>

#include "runtime/system_state.hpp"

namespace hop8 {

// Loads the save into memory, or zeros. Gives whether there was one.
bool open_cartdata(SystemState& system, Host& host, Memory& memory, std::string_view id);

// The cart's ROM with what cstore() wrote. Valid until the system's records change.
const Rom& current_rom(SystemState& system, Host& host, const Cart& cart);
void store_rom(SystemState& system, Host& host, const Cart& cart, const Rom& rom);
// Whether cstore() has ever written to the cart.
bool has_stored_rom(SystemState& system, Host& host, const Cart& cart);

}  // namespace hop8
