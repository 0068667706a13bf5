#include "runtime/stepping.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/limits.hpp"
#include "machine/random.hpp"
#include "machine/sound/sound.hpp"
#include "runtime/guest.hpp"
#include "runtime/rounding.hpp"
#include "runtime/system_records.hpp"
#include "runtime/watchdog.hpp"

namespace hop8 {
namespace {

constexpr int kSamplesPerSecond = 22050;

void fail_cart(Core& core, const CartError& error) {
  core.error = std::make_shared<const CartError>(error);
  core.progress.state = RunState::kFailed;
}

// General-purpose memory and the screen carry over from one cart to the next.
void reset_machine(Core& core) {
  Machine& machine = core.machine;
  Memory& memory = machine.memory;
  const bool is_first_start = core.progress.cart_thread == nullptr;
  // A seed's low half is the whole part that srand gets.
  const Fixed seed = is_first_start ? Fixed::from_raw(std::rotl(static_cast<uint32_t>(core.options.seed), 16))
                                    : next_random(memory, Fixed{-1});
  const Rom& rom = core.system.begin_cart(core.host, core.program->cart, memory);
  std::copy(rom.begin(), rom.end(), memory.bytes.begin());
  std::fill(&memory.bytes[address::kCartData], &memory.bytes[address::kScreen], 0);
  memory.reset_registers();
  seed_random(memory, seed);
  restore_held_buttons(machine);
  silence_sound(machine);
  machine.texture_precision = Machine{}.texture_precision;
  machine.menu = {};
  if (!core.system.breadcrumb().empty()) machine.menu.breadcrumb = MenuLabel::of(core.system.breadcrumb());
}

// Runs the cart's thread until it yields or stops. Returns why it yielded.
Pause resume_cart(Core& core, int argument_count) {
  Progress& progress = core.progress;
  core.clock.start_frame(std::exchange(progress.carried_cycles, 0));
  progress.polls_seen = 0;
  core.heap_limit = limits::kLuaMemoryBytes;
  int value_count = 0;
  int status = LUA_OK;
  {
    const ProgramRounding rounding(*core.program);
    const WatchedRun watched(progress.cart_thread);
    if (core.native != nullptr) core.native->prepare(progress.code_stamp, core.program->code.has_operators);
    status = core.resume(progress.cart_thread, core.lua, argument_count, &value_count);
  }
  core.heap_limit = SIZE_MAX;
  progress.last_frame_cycles = core.clock.cycles();
  const Pause pause = std::exchange(progress.pause, Pause::kNone);
  if (status == LUA_YIELD) {
    lua_pop(progress.cart_thread, value_count);
    // A yield() outside any coroutine ends the frame too.
    return pause == Pause::kNone ? Pause::kFrame : pause;
  }
  if (progress.interrupt != Interrupt::kNone) {
    settle_interrupt(core);
  } else if (status == LUA_OK) {
    progress.state = RunState::kEnded;
  } else {
    fail_cart(core, fault_of(progress.cart_thread, status));
  }
  return Pause::kNone;
}

bool prepare_start(Core& core) {
  Progress& progress = core.progress;
  if (core.next_program != nullptr) core.program = std::exchange(core.next_program, nullptr);
  reset_machine(core);
  progress.must_start = progress.is_waiting = progress.has_frame_ready = false;
  progress.frames_per_second = 30;
  progress.ticks = 1;
  progress.carried_cycles = 0;
  try {
    progress.cart_thread = new_cart_thread(core);
  } catch (const CartError& error) {
    fail_cart(core, error);
  }
  return progress.state == RunState::kRunning;
}

// Runs the cart on from a frame's end or the start of its loop.
void run_frame(Core& core) {
  do {
    ++core.progress.ticks;
  } while (resume_cart(core, 0) == Pause::kLoopReady);
}

void run_menu_item(Core& core, const MenuAction& action) {
  lua_State* thread = lua_newthread(core.lua);
  push_private(thread, "run_menu_item");
  lua_pushinteger(thread, action.item);
  lua_pushinteger(thread, action.buttons);
  const GuestResult result = resume_guest(core, thread, 2);
  finish_menu_callback(core.machine, action,
                       result.value_count > 0 && lua_toboolean(thread, -result.value_count) != 0);
  lua_pop(core.lua, 1);
  if (result.error && core.progress.state == RunState::kRunning && !core.progress.must_start)
    fail_cart(core, *result.error);
}

void carry_out(Core& core, const MenuAction& action) {
  Volume volume = core.host.volume();
  switch (action.kind) {
    case MenuAction::kCallback:
      return run_menu_item(core, action);
    case MenuAction::kResetCart:
      core.progress.must_start = true;
      return;
    case MenuAction::kGoBack:
      core.next_program = take_breadcrumb(core.system);
      core.progress.must_start = true;
      return;
    case MenuAction::kVolumeDown:
      volume.level = std::max(volume.level - 1, 0);
      break;
    case MenuAction::kVolumeUp:
      volume.level = std::min(volume.level + 1, Volume::kMost);
      break;
    case MenuAction::kToggleMute:
      volume.muted = !volume.muted;
      break;
    default:
      return;
  }
  core.host.set_volume(volume);
}

void play_frame_of_sound(Core& core) {
  Progress& progress = core.progress;
  const int due = kSamplesPerSecond + progress.sample_remainder;
  const int count = due / progress.frames_per_second;
  progress.sample_remainder = due % progress.frames_per_second;
  core.samples.resize(core.options.render_sound ? count : 0);
  int16_t* out = core.options.render_sound ? core.samples.data() : nullptr;
  (core.machine.menu.open ? advance_sound_in_menu : advance_sound)(core.machine, count, out);
}

void take_input_and_run(Core& core) {
  latch_input(core.machine, core.input, core.progress.frames_per_second);
  if (std::exchange(core.progress.has_frame_ready, false)) return;
  const MenuAction action = update_pause_menu(core.machine);
  action.kind == MenuAction::kRunCart ? run_frame(core) : carry_out(core, action);
}

}  // namespace

void boot_cart(Core& core) {
  if (!core.progress.must_start || core.progress.state != RunState::kRunning || !prepare_start(core)) return;
  core.progress.has_frame_ready = resume_cart(core, kCartThreadArguments) == Pause::kFrame;
  core.system.end_frame(core.host, core.machine.memory);
}

void step_cart(Core& core, const Input& input) {
  Progress& progress = core.progress;
  core.samples.clear();
  if (progress.state != RunState::kRunning) return;
  ++progress.steps;
  core.input = input;
  const Program& next = core.next_program != nullptr ? *core.next_program : *core.program;
  if (progress.must_start && !next.code.names_callbacks) {
    // All of this cart is its first frame, so it must see the buttons from the start.
    if (!prepare_start(core)) return;
    latch_input(core.machine, input, progress.frames_per_second);
    if (resume_cart(core, kCartThreadArguments) == Pause::kLoopReady) run_frame(core);
  } else {
    boot_cart(core);
    if (progress.state == RunState::kRunning && !progress.must_start) take_input_and_run(core);
  }
  core.system.end_frame(core.host, core.machine.memory);
  play_frame_of_sound(core);
}

}  // namespace hop8
