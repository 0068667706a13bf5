// The console's 64 KiB: the only copy of the sprites, the map, the flags and the draw state.
#pragma once

#include <array>
#include <cstdint>

namespace hop8 {

namespace address {
constexpr int kSheet = 0x0000;
constexpr int kMap = 0x2000;
constexpr int kFlags = 0x3000;
constexpr int kMusic = 0x3100;
constexpr int kSfx = 0x3200;
constexpr int kUser = 0x4300;
constexpr int kCustomFont = 0x5600;
constexpr int kCartData = 0x5e00;
constexpr int kRegisters = 0x5f00;
constexpr int kRandomState = 0x5f44;
constexpr int kHeldButtons = 0x5f4c;
constexpr int kScreen = 0x6000;
constexpr int kUpper = 0x8000;
}  // namespace address

struct Memory {
  static constexpr int kSize = 0x10000;

  // Physical bytes. Carts see them through the page registers, as peek and poke do.
  alignas(64) std::array<uint8_t, kSize> bytes{};
};

}  // namespace hop8
