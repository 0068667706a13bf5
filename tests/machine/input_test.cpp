#include <algorithm>
#include <vector>

#include "machine/font.hpp"
#include "screen.hpp"
#include "support/catch.hpp"

namespace hop8 {
namespace {

// The frames, of 40, on which btnp is true while player 7 holds X.
std::vector<int> repeat_frames(int frames_per_second, int delay, int interval) {
  const auto machine = fresh_machine();
  machine->memory.poke2(address::kRepeatDelay, delay | interval << 8);
  Input input;
  input.buttons[7] = kX;
  std::vector<int> frames;
  for (int frame = 0; frame < 40; ++frame) {
    latch_input(*machine, input, frames_per_second);
    if (machine->buttons.pressed[7] == kX) frames.push_back(frame);
  }
  CHECK(machine->memory.peek(address::kHeldButtons + 7) == kX);
  return frames;
}

TEST_CASE("a held button repeats") {
  CHECK(repeat_frames(30, 0, 0) == std::vector{0, 15, 19, 23, 27, 31, 35, 39});
  CHECK(repeat_frames(60, 0, 0) == std::vector{0, 30, 38});
  CHECK(repeat_frames(30, 20, 9) == std::vector{0, 20, 29, 38});
  CHECK(repeat_frames(30, 255, 1) == std::vector{0});
}

TEST_CASE("mouse and keyboard reach only a cart that asks") {
  const auto machine = fresh_machine();
  Input input;
  input.mouse = {.x = 9, .motion_x = 3, .buttons = 1};
  input.keyboard.held[1] = 2;
  input.keyboard.typed = {'h', 'i'};
  latch_input(*machine, input, 30);
  Devkit& devkit = machine->devkit;
  CHECK(devkit.mouse == Mouse{});
  CHECK_FALSE(devkit.has_typed());

  machine->memory.poke(address::kDevkit, 1);
  latch_input(*machine, input, 30);
  CHECK(devkit.mouse == Mouse{.x = 9, .buttons = 1});
  CHECK(devkit.is_key_held(9));
  CHECK_FALSE(devkit.is_key_held(-247));
  CHECK(devkit.take_typed() == 'h');
  CHECK(devkit.take_typed() == 'i');
  CHECK(devkit.take_typed() == 0);
  CHECK(machine->memory.peek(address::kHeldButtons) == 0);

  machine->memory.poke(address::kDevkit, 7);
  for (int frame = 0; frame < 99; ++frame) latch_input(*machine, input, 30);
  CHECK(devkit.mouse.motion_x == 3);
  CHECK(devkit.typed_count == devkit.typed.size());
  CHECK(machine->memory.peek(address::kHeldButtons) == kX);
}

struct MenuPlayer {
  std::unique_ptr<Machine> machine = fresh_machine();
  PauseMenu& menu = machine->menu;

  MenuAction hold(uint8_t buttons) const {
    latch_input(*machine, {.buttons = {buttons}}, 30);
    return update_pause_menu(*machine);
  }
  MenuAction press(uint8_t buttons) const {
    const MenuAction action = hold(buttons);
    if (action.kind != MenuAction::kCallback) hold(0);
    return action;
  }
};

TEST_CASE_METHOD(MenuPlayer, "the cart sees pause first, and never the button that ends it") {
  CHECK(hold(kPause).kind == MenuAction::kRunCart);
  CHECK(hold(kPause).kind == MenuAction::kWait);
  CHECK(menu.open);
  CHECK(hold(kO).kind == MenuAction::kWait);
  CHECK(hold(kO).kind == MenuAction::kRunCart);
  CHECK(machine->memory.peek(address::kHeldButtons) == 0);
  hold(0);
  hold(kO);
  CHECK(machine->buttons.pressed[0] == kO);
}

TEST_CASE_METHOD(MenuPlayer, "a cart can suppress the menu, but not for half a second") {
  int frames = 0;
  for (; hold(kPause).kind == MenuAction::kRunCart && frames < 99; ++frames)
    machine->memory.poke(address::kSuppressPause, 1);
  CHECK(frames == 14);
}

TEST_CASE_METHOD(MenuPlayer, "the menu's own rows") {
  menu.breadcrumb = MenuLabel::of("back to the map");
  press(kPause);
  press(kDown);
  CHECK(press(kLeft).kind == MenuAction::kVolumeDown);
  CHECK(press(kRight).kind == MenuAction::kVolumeUp);
  press(kDown);
  CHECK(press(kX).kind == MenuAction::kToggleMute);
  press(kDown);
  CHECK(press(kLeft).kind == MenuAction::kWait);
  CHECK(press(kX).kind == MenuAction::kResetCart);
  CHECK_FALSE(menu.open);
  press(kPause);
  press(kUp);
  CHECK(press(kPause).kind == MenuAction::kGoBack);
  CHECK_FALSE(menu.open);
}

TEST_CASE_METHOD(MenuPlayer, "a cart's items") {
  CHECK(set_menu_item(menu, 6, MenuLabel::of("none")) == 0);
  CHECK(set_menu_item(menu, 0, MenuLabel::of("none")) == 0);
  CHECK(set_menu_item(menu, 2, MenuLabel::of("a label that is too long")) == 2);
  CHECK(set_menu_item(menu, 0x304, MenuLabel::of("no arrows")) == 4);
  CHECK(menu.items[1].view() == "a label that is ");
  press(kPause);
  press(kDown);

  const MenuAction left = press(kLeft);
  CHECK(left.item == 2);
  CHECK(left.buttons == kLeft);
  CHECK(set_menu_item(menu, 0, MenuLabel::of("renamed")) == 2);
  finish_menu_callback(*machine, left, false);
  CHECK(menu.open);

  press(kDown);
  CHECK(press(kRight).kind == MenuAction::kWait);
  const MenuAction chosen = press(kO);
  CHECK(chosen.item == 4);
  CHECK(chosen.buttons == 112);
  finish_menu_callback(*machine, chosen, true);
  CHECK(menu.open);
  finish_menu_callback(*machine, chosen, false);
  CHECK_FALSE(menu.open);
}

TEST_CASE_METHOD(MenuPlayer, "the fullest menu fits the screen and is drawn in its box") {
  for (int item = 1; item <= kMenuItemCount; ++item)
    set_menu_item(menu, item, MenuLabel::of("sixteen letters!"));
  menu.breadcrumb = MenuLabel::of("back");
  Picture picture;
  picture.fill(3);
  draw_pause_menu(picture, menu, Font::built_in());
  CHECK(std::count(picture.begin(), picture.end(), 3) == 128 * 128);
  press(kPause);
  draw_pause_menu(picture, menu, Font::built_in());
  const MenuBox box = pause_menu_box(menu);
  CHECK(std::count(picture.begin(), picture.end(), 3) ==
        128 * 128 - (box.right - box.left + 3) * (box.bottom - box.top + 3));
  CHECK(picture[box.top * 128 + box.left] == 7);
}

}  // namespace
}  // namespace hop8
