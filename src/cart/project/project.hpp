// Project folders: a cart as files that ordinary editors open.
#pragma once

#include <string>

#include "cart/cart.hpp"
#include "cart/reader.hpp"

namespace hop8 {

// Throws InputError.
Cart load_project(const std::string& folder, CartReader& reader);

}  // namespace hop8
