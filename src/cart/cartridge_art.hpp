// The picture that a .p8.png shows.
#pragma once

#include "base/picture.hpp"
#include "cart/cart.hpp"
#include "files/image.hpp"

namespace hop8 {

constexpr int kCaptionRows = 24;

// A cartridge with the cart's label, or else a dim copy of its sprites. The top kCaptionRows of
// `caption` go below the label, with colour 0 left out.
Image cartridge_art(const Cart& cart, const Picture& caption);

}  // namespace hop8
