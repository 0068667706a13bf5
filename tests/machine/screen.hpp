// A fresh machine, and its screen as text.
#pragma once

#include <memory>
#include <string>

#include "machine/machine.hpp"

namespace hop8 {

inline std::unique_ptr<Machine> fresh_machine() {
  auto machine = std::make_unique<Machine>();
  machine->memory.reset_registers();
  return machine;
}

// Rows of hex digits parted by spaces, with "." for colour 0.
inline std::string screen_art(const Memory& memory, int left, int top, int width, int height) {
  std::string art;
  for (int y = top; y < top + height; ++y) {
    if (y > top) art += ' ';
    for (int x = left; x < left + width; ++x) art += ".123456789abcdef"[memory.pixel(address::kScreen, x, y)];
  }
  return art;
}

}  // namespace hop8
