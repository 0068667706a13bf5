#include "runtime/native/engine.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#include "runtime/core.hpp"
#include "runtime/native/x64/routine_writer.hpp"
#include "runtime/native/x64/translator.hpp"

namespace hop8::native {
namespace {

// Deeper calls go through the interpreter, which clears the C stack.
constexpr uintptr_t kCStackBytes = 16 << 10;

constexpr std::array<const char*, std::tuple_size_v<decltype(Context::events)>> kEventNames = {
    "__index", "__newindex", "__gc",  "__mode", "__len",  "__eq",   "__add", "__sub",
    "__mul",   "__mod",      "__pow", "__div",  "__idiv", "__band", "__bor", "__bxor",
    "__shl",   "__shr",      "__unm", "__bnot", "__lt",   "__le"};

// Lua built as C++ raises errors as exceptions, which cannot pass through machine code.
bool raises_by_longjmp() {
  lua_State* lua = luaL_newstate();
  if (lua == nullptr) throw std::bad_alloc();
  bool is_exception = false;
  lua_pushcfunction(lua, [](lua_State* inner) {
    try {
      return lua_error(inner);
    } catch (...) {
      *static_cast<bool*>(lua_touserdata(inner, 1)) = true;
      throw;
    }
  });
  lua_pushlightuserdata(lua, &is_exception);
  lua_pcall(lua, 1, 0, 0);
  lua_close(lua);
  return !is_exception;
}

bool is_supported() {
  return __builtin_cpu_supports("avx") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
         std::strstr(lua_ident, LUA_RELEASE " ") != nullptr && raises_by_longjmp();
}

// The other libraries are standard Lua, which tells integers from floats.
bool is_console_code(const lua::Prototype& function) {
  const std::string_view chunk = function.chunk_name != nullptr ? function.chunk_name->view() : "=hop8 ";
  return !chunk.starts_with("=hop8 ") || chunk == "=hop8 prelude";
}

void make_float(lua::Slot& value) {
  if (value.tag == lua::kInteger) value.set({.number = value.to_double()}, lua::kFloat);
}

// The interpreter keeps a count of turns where a loop in floats has its limit.
void count_in_floats(lua::Slot* state) {
  if (state[2].tag != lua::kInteger) return;
  const auto turns = static_cast<double>(static_cast<lua_Unsigned>(state[1].payload.integer));
  make_float(state[0]);
  make_float(state[2]);
  state[1].set({.number = state[0].payload.number + turns * state[2].payload.number}, lua::kFloat);
}

// Converts integers where the entry expects floats. False if the frame holds something else.
bool fit_frame(const Translation& translation, const Entry& entry, lua::Slot* registers) {
  for (const NumericLoop& loop : translation.numeric_loops) {
    if (entry.pc >= loop.first_pc && entry.pc <= loop.last_pc) count_in_floats(registers + loop.index);
  }
  for (Registers rest = entry.floats | entry.tables; rest != 0; rest &= rest - 1) {
    const int index = std::countr_zero(rest);
    make_float(registers[index]);
    if (registers[index].tag != ((entry.floats & only(index)) != 0 ? lua::kFloat : lua::kTable)) return false;
  }
  return true;
}

class X64Engine final : public Engine {
 public:
  explicit X64Engine(lua_State* lua) {
    for (size_t event = 0; event < kEventNames.size(); ++event) {
      // Lua never frees these strings.
      lua_pushstring(lua, kEventNames[event]);
      context().events[event] = &lua::slot_at(lua, -1).string();
      lua_pop(lua, 1);
    }
    // The registry of a new state has only an array.
    context().no_nodes = lua::thread_of(lua).global->registry.table().first_node;
  }

  uint64_t number_functions(lua_State* lua) override {
    int count = 0;
    for (lua::Object* object = lua::thread_of(lua).global->objects; object != nullptr;
         object = object->next) {
      if (object->tag != lua::Object::kPrototype) continue;
      auto& function = *reinterpret_cast<lua::Prototype*>(object);
      const bool is_taken =
          count + 1 < kMostFunctions && function.code_size <= kMostInstructions && is_console_code(function);
      function.number = is_taken ? ++count : 0;
    }
    most_functions_ = std::max(most_functions_, count + 1);
    return ++last_stamp_;
  }

  void prepare(uint64_t stamp, bool has_operators) override {
    is_stale_ |= std::exchange(stamp_, stamp) != stamp;
    is_stale_ |= std::exchange(has_operators_, has_operators) != has_operators;
  }

  int resume(lua_State* thread, lua_State* from, int argument_count, int* value_count) override {
    Context& shared = context();
    const uintptr_t outer_limit = shared.c_stack_limit;
    int status = lua_resume(thread, from, argument_count, value_count);
    while (shared.handed_over != nullptr) {
      ++handovers_;
      lua::Thread& state = lua::thread_of(thread);
      state.call = std::exchange(shared.handed_over, nullptr);
      const bool is_in_lua = (state.call->status & lua::CallInfo::kIsC) == 0;
      // From 5.4.7 on, Lua steps back when it resumes a Lua frame.
      if (is_in_lua && LUA_VERSION_RELEASE_NUM >= 50407) ++state.call->saved_pc;
      // The interpreter must get at least one instruction done.
      watch(state, is_in_lua ? 2 : 1);
      status = lua_resume(thread, from, shared.handed_results, value_count);
    }
    shared.c_stack_limit = outer_limit;
    return status;
  }

  void start(lua_State* thread) override {
    lua::Thread& state = lua::thread_of(thread);
    if (is_refused_ || state.hook_mask != 0) return;
    lua_sethook(thread, on_instruction, LUA_MASKCOUNT, 1);
  }

  void stop(lua_State* thread) override { lua::thread_of(thread).hook_mask = 0; }

  int64_t handovers() const override { return handovers_; }

 private:
  Context& context() const { return data_.data().context; }

  static void watch(lua::Thread& state, int countdown) {
    state.hook_mask = LUA_MASKCOUNT;
    state.hook_countdown = countdown;
  }

  static void on_instruction(lua_State* lua, lua_Debug* /*event*/) {
    static_cast<X64Engine&>(*Core::of(lua).native).take_over(lua);
  }

  // Returns only if the interpreter has to go on from here.
  void take_over(lua_State* lua) {
    lua::Thread& state = lua::thread_of(lua);
    lua::CallInfo& frame = *state.call;
    const lua::Prototype& function = *frame.closure().prototype;
    const Translation* translation = lua_isyieldable(lua) != 0 ? translation_of(function) : nullptr;
    if (translation == nullptr) return stop(lua);
    // After a call with any number of results, the hook has hidden how many there are.
    const uint32_t* const pc = frame.saved_pc - 1;
    if (pc != function.code && leaves_open_results({pc[-1]})) return;
    const uint8_t* code = entry_at(*translation, frame, pc);
    if (code == nullptr) return;
    // The hook will not return, so undo what Lua did for it.
    state.allows_hook = 1;
    frame.status &= ~lua::CallInfo::kIsHooked;
    frame.top = frame.function + 1 + function.frame_size;
    run(lua, code);
  }

  static bool leaves_open_results(Instruction instruction) {
    return instruction.op() == Op::kTailCall || (instruction.op() == Op::kCall && instruction.c() == 0);
  }

  static const uint8_t* entry_at(const Translation& translation, const lua::CallInfo& frame,
                                 const uint32_t* pc) {
    const auto index = static_cast<int>(pc - frame.closure().prototype->code);
    const auto entry = std::ranges::lower_bound(translation.entries, index, {}, &Entry::pc);
    const bool fits = entry != translation.entries.end() && entry->pc == index &&
                      fit_frame(translation, *entry, frame.function + 1);
    return fits ? entry->code : nullptr;
  }

  // Runs the thread's frame, and then each of its callers.
  [[noreturn]] void run(lua_State* lua, const uint8_t* code) {
    lua::Thread& state = lua::thread_of(lua);
    context().c_stack_limit = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - kCStackBytes;
    while (code != nullptr) {
      const int count = routines_->enter(lua, code);
      lua::CallInfo& done = *state.call->next;
      state.top = done.function + count;
      if ((done.status & lua::CallInfo::kIsFresh) != 0) {
        // Its caller was C, or an instruction's metamethod. Lua finishes those after a C function yields.
        done.status = lua::CallInfo::kIsC;
        done.saved_pc = nullptr;
        state.call = &done;
        hand_over(lua, context(), count);
      }
      for (int missing = count; missing < done.wanted_results; ++missing)
        done.function[missing].tag = lua::kNil;
      const lua::CallInfo& caller = *state.call;
      const Translation* translation = translation_of(*caller.closure().prototype);
      code = translation != nullptr ? entry_at(*translation, caller, caller.saved_pc) : nullptr;
    }
    hand_over(lua, context());
  }

  static const uint8_t* translate_callee(void* engine, const lua::Slot* callee) {
    const auto& closure = *static_cast<const lua::Closure*>(callee->payload.object);
    const Translation* translation = static_cast<X64Engine*>(engine)->translation_of(*closure.prototype);
    return translation != nullptr ? translation->code : nullptr;
  }

  const Translation* translation_of(const lua::Prototype& function) noexcept {
    if (is_stale_) start_afresh();
    if (is_refused_ || function.number == 0) return nullptr;
    std::optional<Translation>& known = translations_[function.number];
    if (!known) {
      if (data_.has_room_for_function())
        known = Translator(assembler_, data_, *routines_, function, has_operators_).translate(code_);
      if (known) data_.data().functions[function.number] = known->code;
      if (!known) known.emplace();
    }
    return known->code != nullptr ? &*known : nullptr;
  }

  // No machine code is running when code is loaded or a snapshot restored.
  void start_afresh() {
    is_stale_ = false;
    if (!routines_) {
      routines_ = RoutineWriter(assembler_, data_.data(), translate_callee, this).write(code_);
      is_refused_ = !routines_;
      first_function_ = code_.end();
    }
    if (is_refused_) return;
    code_.rewind(first_function_);
    data_.clear();
    translations_.assign(most_functions_, std::nullopt);
    std::fill_n(data_.data().functions.begin(), most_functions_, routines_->translate);
  }

  CodeSpace code_;
  DataSpace data_;
  Assembler assembler_;
  std::optional<Routines> routines_;
  const uint8_t* first_function_ = nullptr;
  std::vector<std::optional<Translation>> translations_;  // by Prototype::number; without code if it failed
  int most_functions_ = 0;
  uint64_t last_stamp_ = 0;
  uint64_t stamp_ = 0;  // of the code that was translated
  bool has_operators_ = false;
  bool is_stale_ = true;
  bool is_refused_ = false;  // the system allows no machine code to be made
  int64_t handovers_ = 0;
};

}  // namespace

std::unique_ptr<Engine> Engine::create(lua_State* lua) {
  try {
    static const bool kIsSupported = is_supported();
    return kIsSupported ? std::make_unique<X64Engine>(lua) : nullptr;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

}  // namespace hop8::native
