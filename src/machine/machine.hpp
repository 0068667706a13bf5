// Memory and the state of every device. Trivially copyable, so that a snapshot is a plain copy.
#pragma once

#include <type_traits>

#include "machine/buttons.hpp"
#include "machine/memory.hpp"
#include "machine/pause_menu.hpp"
#include "machine/sound/state.hpp"

namespace hop8 {

struct Machine {
  Memory memory;
  Buttons buttons;
  Devkit devkit;
  PauseMenu menu;
  Sound sound;
  uint8_t texture_precision = 13;  // fraction bits below a texel in tline's coordinates
};

static_assert(std::is_trivially_copyable_v<Machine>);

}  // namespace hop8
