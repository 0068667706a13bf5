#include "runtime/core.hpp"

#include <algorithm>
#include <utility>

#include "runtime/environment.hpp"

namespace hop8 {

Core::Core(std::shared_ptr<const Program> first, Host& its_host, const ConsoleOptions& its_options)
    : program(first),
      first_program(std::move(first)),
      host(its_host),
      options(its_options),
      line_hits(program->code.covered_lines.size()) {
  machine.memory.reset_registers();
  open_lua(*this);
}

Fixed Core::share_of_frame(int64_t cycles) const {
  return Fixed::from_raw(std::min<int64_t>(
      cycles * progress.frames_per_second * Fixed::kOne / kCyclesPerSecond, Fixed::kMaxRaw));
}

size_t Core::lua_bytes() const {
  return arena.live_bytes() - std::min(arena.live_bytes(), progress.idle_lua_bytes);
}

size_t Core::collect_and_measure(lua_State* running) const {
  const auto stack_bytes = [](const lua::Thread& thread) {
    constexpr int kSpareSlots = 5;
    return Arena::footprint((thread.stack_end - thread.stack + kSpareSlots) * sizeof(lua::Slot)) +
           thread.call_records * Arena::footprint(sizeof(lua::CallInfo));
  };
  lua_gc(running, LUA_GCCOLLECT);
  const lua::Thread& main = lua::thread_of(lua);
  size_t unsteady = stack_bytes(main) + Arena::footprint(main.global->string_capacity * sizeof(void*));
  for (const lua::Object* object = main.global->objects; object != nullptr; object = object->next) {
    const auto* thread = reinterpret_cast<const lua::Thread*>(object);
    if (object->tag == LUA_TTHREAD && thread != &main) unsteady += stack_bytes(*thread);
  }
  const size_t bytes = arena.live_bytes() - unsteady;
  return bytes - std::min(bytes, progress.idle_object_bytes);
}

// Most code of a cart's start runs only once, and is not worth translating.
void Core::choose_executor(lua_State* thread) const {
  constexpr int64_t kLongStart = kCyclesPerSecond / 16;
  if (native == nullptr) return;
  const bool is_worth_it =
      options.executor == Executor::kMachineCode || progress.steps > 1 || clock.cycles() > kLongStart;
  is_worth_it && !is_guest_running && !program->code.is_lua54 ? native->start(thread) : native->stop(thread);
}

int Core::resume(lua_State* thread, lua_State* from, int argument_count, int* value_count) const {
  if (native == nullptr) return lua_resume(thread, from, argument_count, value_count);
  choose_executor(thread);
  return native->resume(thread, from, argument_count, value_count);
}

void Core::set_frames_per_second(int rate) {
  if (progress.ticks > 1) progress.ticks = progress.ticks * rate / progress.frames_per_second;
  progress.frames_per_second = rate;
}

}  // namespace hop8
