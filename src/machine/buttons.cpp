#include "machine/buttons.hpp"

#include <algorithm>

#include "machine/machine.hpp"

namespace hop8 {
namespace {

constexpr int kDevkitOn = 1;
constexpr int kDevkitMouseAsButtons = 2;
constexpr int kDevkitPointerLock = 4;

// In frames at the cart's own rate.
struct ButtonRepeat {
  int delay, interval;
  bool enabled;
};

ButtonRepeat button_repeat(const Memory& memory, int frames_per_second) {
  const int delay = memory.bytes[address::kRepeatDelay];
  const int interval = memory.bytes[address::kRepeatInterval];
  const int scale = frames_per_second > 30 ? 2 : 1;
  return {(delay ? delay : 15) * scale, (interval ? interval : 4) * scale, delay != 255};
}

void latch_player(Buttons& buttons, int player, int down, const ButtonRepeat& repeat) {
  int pressed = down & ~buttons.down[player];
  for (int button = 0; down >> button != 0; ++button) {
    uint16_t& wait = buttons.frames_to_repeat[player][button];
    if (pressed >> button & 1) {
      wait = repeat.delay;
    } else if ((down >> button & 1) && repeat.enabled && --wait == 0) {
      wait = repeat.interval;
      pressed |= (1 << button) & ~kPause;
    }
  }
  buttons.down[player] = down;
  buttons.pressed[player] = pressed;
}

void latch_devkit(Devkit& devkit, const Input& input, int mode) {
  if (!(mode & kDevkitOn)) {
    devkit = {};
    return;
  }
  devkit.mouse = input.mouse;
  if (!(mode & kDevkitPointerLock)) devkit.mouse.motion_x = devkit.mouse.motion_y = 0;
  devkit.held_keys = input.keyboard.held;
  for (const uint8_t character : input.keyboard.typed) {
    if (character == 0 || devkit.typed_count == devkit.typed.size()) break;
    devkit.typed[devkit.typed_count++] = character;
  }
}

int mouse_as_buttons(const Mouse& mouse) {
  return (mouse.buttons & 1 ? kX : 0) | (mouse.buttons & 2 ? kO : 0) | (mouse.buttons & 4 ? kPause : 0);
}

}  // namespace

uint8_t Devkit::take_typed() {
  if (typed_count == 0) return 0;
  const uint8_t oldest = typed[0];
  std::shift_left(typed.begin(), typed.end(), 1);
  --typed_count;
  return oldest;
}

void latch_input(Machine& machine, const Input& input, int frames_per_second) {
  const int mode = machine.memory.bytes[address::kDevkit];
  latch_devkit(machine.devkit, input, mode);
  const ButtonRepeat repeat = button_repeat(machine.memory, frames_per_second);
  int any_down = 0;
  for (int player = 0; player < kPlayerCount; ++player) {
    int down = input.buttons[player];
    if (player == 0 && (mode & kDevkitMouseAsButtons)) down |= mouse_as_buttons(machine.devkit.mouse);
    machine.buttons.ignored[player] &= down;
    down &= ~machine.buttons.ignored[player];
    latch_player(machine.buttons, player, down, repeat);
    any_down |= down;
  }
  restore_held_buttons(machine);
  uint8_t& ticks = machine.buttons.pause_held_ticks;
  ticks = any_down & kPause ? std::min(ticks + (frames_per_second > 30 ? 1 : 2), 255) : 0;
}

void restore_held_buttons(Machine& machine) {
  std::copy_n(machine.buttons.down.begin(), kPlayerCount, &machine.memory.bytes[address::kHeldButtons]);
}

void ignore_held_buttons(Machine& machine) {
  for (int player = 0; player < kPlayerCount; ++player) {
    machine.buttons.ignored[player] |= machine.buttons.down[player];
    machine.buttons.down[player] = machine.buttons.pressed[player] = 0;
  }
  machine.buttons.pause_held_ticks = 0;
  restore_held_buttons(machine);
}

}  // namespace hop8
