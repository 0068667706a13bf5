#include "machine/pause_menu.hpp"

#include <algorithm>

#include "machine/machine.hpp"
#include "machine/overlay.hpp"

namespace hop8 {
namespace {

enum MenuRow : uint8_t {
  kContinueRow,  // the cart's items follow, so that an item's number is its row
  kVolumeRow = kMenuItemCount + 1,
  kMuteRow,
  kResetRow,
  kBackRow,
  kMenuRowCount,
};

constexpr int kMenuRowHeight = 8;
constexpr int kMenuPadding = 5;
constexpr int kMenuArrowWidth = 6;
// Holding pause for half a second opens the menu even if the cart suppresses it.
constexpr int kTicksToForceMenu = 30;
// Callbacks see all three bits, whichever button chose the item.
constexpr int kChooseButtons = kO | kX | kPause;

bool is_item_row(int row) { return row >= 1 && row <= kMenuItemCount; }

bool is_row_shown(const PauseMenu& menu, int row) {
  if (is_item_row(row)) return menu.items[row - 1].present;
  return row != kBackRow || menu.breadcrumb.present;
}

std::string_view row_label(const PauseMenu& menu, int row, bool muted) {
  switch (row) {
    case kContinueRow:
      return "continue";
    case kVolumeRow:
      return "volume";
    case kMuteRow:
      return muted ? "sound: off" : "sound: on";
    case kResetRow:
      return "reset cart";
    case kBackRow:
      return menu.breadcrumb.view();
    default:
      return menu.items[row - 1].view();
  }
}

void move_selection(PauseMenu& menu, int step) {
  do {
    menu.selected = (menu.selected + step + kMenuRowCount) % kMenuRowCount;
  } while (!is_row_shown(menu, menu.selected));
}

MenuAction close_menu(Machine& machine, MenuAction::Kind kind) {
  machine.menu.open = false;
  ignore_held_buttons(machine);
  return {kind};
}

// `pressed` holds only left, right and the buttons that choose.
MenuAction act_on_row(Machine& machine, int pressed) {
  PauseMenu& menu = machine.menu;
  const int row = menu.selected;
  if (is_item_row(row)) pressed &= ~menu.masked_buttons[row - 1];
  if (pressed == 0) return {MenuAction::kWait};
  const bool chosen = (pressed & kChooseButtons) != 0;
  if (is_item_row(row)) {
    menu.running_item = row;
    return {MenuAction::kCallback, row, chosen ? kChooseButtons & ~menu.masked_buttons[row - 1] : pressed};
  }
  if (row == kVolumeRow) return {pressed & kLeft ? MenuAction::kVolumeDown : MenuAction::kVolumeUp};
  if (row == kMuteRow) return {MenuAction::kToggleMute};
  if (!chosen) return {MenuAction::kWait};
  if (row == kContinueRow) return close_menu(machine, MenuAction::kWait);
  return close_menu(machine, row == kResetRow ? MenuAction::kResetCart : MenuAction::kGoBack);
}

void draw_volume_bar(Picture& picture, int x, int y, MenuVolume volume) {
  for (int step = 0; step < MenuVolume::kSteps; ++step) {
    const int lit = volume.muted ? 6 : 7;
    overlay::fill(picture, x + step * 4, y, 3, 5, step < volume.level ? lit : 5);
  }
}

}  // namespace

MenuLabel MenuLabel::of(std::string_view p8scii) {
  MenuLabel label;
  label.length = p8scii.copy(label.text.data(), label.text.size());
  label.present = true;
  return label;
}

void open_pause_menu(Machine& machine) {
  machine.menu.open = true;
  machine.menu.selected = kContinueRow;
  ignore_held_buttons(machine);
}

MenuAction update_pause_menu(Machine& machine) {
  PauseMenu& menu = machine.menu;
  if (menu.requested) {
    menu.requested = false;
    uint8_t& suppress = machine.memory.bytes[address::kSuppressPause];
    if (suppress != 1) open_pause_menu(machine);
    suppress = 0;
  }
  if (!menu.open && machine.buttons.pause_held_ticks >= kTicksToForceMenu) open_pause_menu(machine);
  int pressed = 0;
  for (const uint8_t buttons : machine.buttons.pressed) pressed |= buttons;
  if (!menu.open) {
    menu.requested = (pressed & kPause) != 0;
    return {MenuAction::kRunCart};
  }
  if (pressed & kUp) move_selection(menu, -1);
  if ((pressed & kDown) || !is_row_shown(menu, menu.selected)) move_selection(menu, 1);
  return act_on_row(machine, pressed & ~(kUp | kDown));
}

void finish_menu_callback(Machine& machine, const MenuAction& action, bool keep_open) {
  machine.menu.running_item = 0;
  if (!keep_open && (action.buttons & kChooseButtons)) close_menu(machine, MenuAction::kWait);
}

int set_menu_item(PauseMenu& menu, int index, const MenuLabel& label) {
  const int item = index == 0 ? menu.running_item : index & 0xff;
  if (!is_item_row(item)) return 0;
  menu.items[item - 1] = label;
  if (index != 0) menu.masked_buttons[item - 1] = static_cast<uint8_t>(index >> 8);
  return item;
}

MenuBox pause_menu_box(const PauseMenu& menu) {
  int text_width = 16 * Font::kWidth, rows = 0;
  for (int row = 0; row < kMenuRowCount; ++row) {
    if (!is_row_shown(menu, row)) continue;
    text_width = std::max(text_width, overlay::text_width(row_label(menu, row, false)));
    ++rows;
  }
  const int width = std::min(text_width + kMenuArrowWidth + 2 * kMenuPadding, kScreenSize);
  const int height = rows * kMenuRowHeight + 2 * kMenuPadding - 2;
  const int left = (kScreenSize - width) / 2, top = (kScreenSize - height) / 2;
  return {left, top, left + width - 1, top + height - 1};
}

void draw_pause_menu(Picture& picture, const PauseMenu& menu, const Font& font, MenuVolume volume) {
  if (!menu.open) return;
  const MenuBox box = pause_menu_box(menu);
  const int width = box.right - box.left + 1, height = box.bottom - box.top + 1;
  overlay::fill(picture, box.left - 1, box.top - 1, width + 2, height + 2, 0);
  overlay::frame(picture, box.left, box.top, width, height, 7);
  const int x = box.left + kMenuPadding;
  int y = box.top + kMenuPadding;
  for (int row = 0; row < kMenuRowCount; ++row) {
    if (!is_row_shown(menu, row)) continue;
    const bool selected = row == menu.selected;
    if (selected) overlay::text(picture, "\x17", x, y, 7, font);
    const std::string_view label = row_label(menu, row, volume.muted);
    const int end = overlay::text(picture, label, x + kMenuArrowWidth, y, selected ? 7 : 6, font);
    if (row == kVolumeRow) draw_volume_bar(picture, end + 4, y, volume);
    y += kMenuRowHeight;
  }
}

}  // namespace hop8
