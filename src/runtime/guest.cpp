#include "runtime/guest.hpp"

#include <utility>

#include "base/limits.hpp"
#include "base/p8scii.hpp"
#include "runtime/rounding.hpp"
#include "runtime/value_text.hpp"
#include "runtime/watchdog.hpp"

namespace hop8 {
namespace {

// Puts the cart's clock aside for as long as it lives.
class GuestClock {
 public:
  explicit GuestClock(Core& core) : core_(core), rounding_(*core.first_program) {
    core.clock.grant(0);
    saved_ = core.clock;
    core.clock.start_frame();
    core.is_guest_running = true;
    core.heap_limit = limits::kLuaMemoryBytes;
  }
  GuestClock(const GuestClock&) = delete;
  ~GuestClock() {
    core_.heap_limit = SIZE_MAX;
    core_.is_guest_running = false;
    core_.clock.grant(0);
    core_.clock = saved_;
  }

 private:
  Core& core_;
  ProgramRounding rounding_;
  Clock saved_;
};

// Calls the expression that is its argument, and leaves text that needs no metamethod.
int evaluate_with_text(Call call) {
  lua_call(call.lua(), 0, 1);
  call.push_boolean(lua_toboolean(call.lua(), 1) != 0);
  if (lua_istable(call.lua(), 1) && luaL_callmeta(call.lua(), 1, "__tostring") != 0) return 2;
  lua_pushvalue(call.lua(), 1);
  return 2;
}

Evaluation take_evaluation(const Core& core, lua_State* thread) {
  Evaluation value{lua::slot_at(thread, -2).is_true(),
                   utf8_from_p8scii(plain_text(core, lua::slot_at(thread, -1)))};
  lua_pop(thread, 2);
  return value;
}

void push_evaluator(const Core& core, lua_State* thread, size_t index) {
  lua_pushcfunction(thread, bind<evaluate_with_text>);
  push_guest(thread, 1 + core.first_program->options.scripts.size() + index);
}

// Gives up before a metamethod of the cart's can run, and on any error.
// What it allocates stays in the heap, where stat(99) and the serial numbers of later tables show it.
std::optional<Evaluation> evaluate_in_place(Core& core, size_t index) {
  const GuestClock clock(core);
  core.clock.grant(0);
  core.probe_ticks = 0;
  const WatchedRun watched(core.lua);
  push_evaluator(core, core.lua, index);
  const int status = lua_pcall(core.lua, 1, 2, 0);
  core.probe_ticks = -1;
  core.progress.interrupt = Interrupt::kNone;
  if (status == LUA_OK) return take_evaluation(core, core.lua);
  lua_pop(core.lua, 1);
  return std::nullopt;
}

}  // namespace

void settle_interrupt(Core& core) {
  Progress& progress = core.progress;
  switch (std::exchange(progress.interrupt, Interrupt::kNone)) {
    case Interrupt::kFailure:
      progress.state = RunState::kFailed;
      break;
    case Interrupt::kEnd:
      progress.state = RunState::kEnded;
      break;
    case Interrupt::kRestart:
      progress.must_start = true;
      break;
    default:
      break;
  }
}

GuestResult resume_guest(Core& core, lua_State* thread, int argument_count) {
  const std::shared_ptr<const CartError> cart_error = core.error;
  GuestResult result;
  int status = LUA_OK;
  {
    const GuestClock clock(core);
    const WatchedRun watched(thread);
    status = core.resume(thread, core.lua, argument_count, &result.value_count);
  }
  result.has_yielded = status == LUA_YIELD;
  if (status == LUA_OK || status == LUA_YIELD) return result;
  result.value_count = 0;
  if (core.progress.interrupt == Interrupt::kFailure) {
    result.error = *std::exchange(core.error, cart_error);
    core.progress.interrupt = Interrupt::kNone;
  } else {
    result.error = fault_of(thread, status);
    settle_interrupt(core);
  }
  return result;
}

Evaluation evaluate_expression(Console& console, size_t index) {
  Core& core = console.core();
  if (core.program == core.first_program && core.program->code.pure_expressions.at(index)) {
    if (std::optional<Evaluation> value = evaluate_in_place(core, index)) return std::move(*value);
  }
  thread_local Snapshot before;
  console.save(before);
  lua_State* thread = lua_newthread(core.lua);
  push_evaluator(core, thread, index);
  const GuestResult result = resume_guest(core, thread, 1);
  Evaluation value = result.error ? Evaluation{} : take_evaluation(core, thread);
  console.restore(before);
  before.shared.reset();
  if (result.error) throw CartError(*result.error);
  return value;
}

}  // namespace hop8
