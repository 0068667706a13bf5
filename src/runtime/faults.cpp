#include "runtime/faults.hpp"

#include <fmt/core.h>

#include <charconv>

#include "base/limits.hpp"
#include "base/p8scii.hpp"
#include "runtime/value_text.hpp"

namespace hop8 {
namespace {

constexpr int kMostLevels = 64;
constexpr size_t kMostFrames = 20;
constexpr size_t kLongestCause = 4096;

const DebugMap* map_of(const Core& core, std::string_view chunk) {
  if (chunk == kFirstChunkName + 1) return &core.first_program->code.map;
  return chunk == kLaterChunkName + 1 ? &core.program->code.map : nullptr;
}

std::string function_title(const DebugMap& map, int line_defined) {
  const auto found = map.functions.find(line_defined);
  if (found == map.functions.end())
    return "a function from line " + std::to_string(map.place(line_defined).line);
  return found->second == "main chunk" ? found->second : "function '" + found->second + "'";
}

struct Position {
  std::string_view chunk;
  int line = 0;
};

// Removes Lua's "chunk:12: " from the start of a message.
Position take_position(std::string_view& message) {
  Position position{message.substr(0, message.find(':'))};
  const bool is_ours = position.chunk == kFirstChunkName + 1 || position.chunk == kLaterChunkName + 1 ||
                       position.chunk.starts_with("hop8 ");
  if (!is_ours || position.chunk.size() == message.size()) return {};
  const char* end = std::from_chars(message.data() + position.chunk.size() + 1,
                                    message.data() + message.size(), position.line)
                        .ptr;
  const std::string_view rest = message.substr(end - message.data());
  if (!rest.starts_with(": ")) return {};
  message = rest.substr(2);
  return position;
}

// What to add to one of Lua's own messages: the limit that it is about, or a way out.
std::string advice_for(lua_State* thread, std::string_view message) {
  const Core& core = Core::of(thread);
  if (message.ends_with("C stack overflow")) {
    return thread == core.lua ? " (the code is nested too deeply for Lua's limit of 200 levels)"
                              : " (the limit is 200 nested metamethods, coroutines and protected calls)";
  }
  if (message == "stack overflow") return " (the limit is 1000000 values on the stack)";
  if (core.program->code.is_lua54) return {};
  for (const char* name : {"math", "string", "table", "utf8", "coroutine", "pcall", "xpcall", "tonumber"}) {
    if (message.ends_with(fmt::format("a nil value (global '{}')", name)))
      return fmt::format("; for standard Lua's {}, make --!lua54 the first line of the code", name);
  }
  return {};
}

// False where the message does not start with a place in generated code.
bool restate(lua_State* thread, std::string_view message, std::string& result) {
  const Position position = take_position(message);
  if (position.chunk.empty()) return false;
  const DebugMap* map = map_of(Core::of(thread), position.chunk);
  // The folder would make the text depend on where the cart is.
  const std::string place = (map != nullptr ? map->place(position.line) : caller_place(thread)).text();
  result = p8scii_from_utf8(place.substr(place.rfind('/') + 1)) + ": " +
           (map != nullptr ? map->rename(message) : std::string(message));
  return true;
}

}  // namespace

std::vector<CartError::Frame> traceback_of(lua_State* thread) {
  std::vector<CartError::Frame> frames;
  lua_Debug call;
  for (int level = 0; level < kMostLevels && lua_getstack(thread, level, &call) != 0; ++level) {
    lua_getinfo(thread, "Sl", &call);
    const DebugMap* map = map_of(Core::of(thread), call.short_src);
    if (map == nullptr) continue;
    if (frames.size() == kMostFrames) {
      frames.push_back({{}, "..."});
      break;
    }
    frames.push_back({map->place(call.currentline), function_title(*map, call.linedefined)});
  }
  return frames;
}

Place caller_place(lua_State* thread) { return fault_here(thread, {}).place(); }

CartError fault_here(lua_State* thread, const std::string& cause) {
  std::vector<CartError::Frame> frames = traceback_of(thread);
  Place place = frames.empty() ? Core::of(thread).program->cart.code.place(1) : frames.front().place;
  return {std::move(place), cause, std::move(frames)};
}

CartError fault_of(lua_State* thread, int status) {
  const Core& core = Core::of(thread);
  if (status == LUA_ERRMEM)
    return fault_here(thread, fmt::format("out of memory (the limit is {} MiB of Lua memory)",
                                          limits::kLuaMemoryBytes >> 20));
  const std::string text = plain_text(core, lua::slot_at(thread, -1)).substr(0, kLongestCause);
  std::string_view message = text;
  const Position position = take_position(message);
  const DebugMap* map = map_of(core, position.chunk);
  std::string cause = utf8_from_p8scii(map != nullptr ? map->rename(message) : message);
  cause += advice_for(thread, cause);
  if (map == nullptr) return fault_here(thread, cause);
  return {map->place(position.line), (status == LUA_ERRSYNTAX ? "syntax error: " : "") + cause,
          traceback_of(thread)};
}

void restate_caught_error(lua_State* lua, lua_State* thread) {
  std::string& text = Core::of(lua).message;
  const lua::Slot& error = lua::slot_at(lua, -1);
  if (error.type() != LUA_TSTRING || !restate(thread, error.string().view(), text)) return;
  lua_pop(lua, 1);
  lua_pushlstring(lua, text.data(), text.size());
}

void interrupt_if_out_of_memory(lua_State* thread, int status) {
  Core& core = Core::of(thread);
  if (status != LUA_ERRMEM || core.progress.interrupt != Interrupt::kNone) return;
  core.error = std::make_shared<const CartError>(fault_of(thread, status));
  core.progress.interrupt = Interrupt::kFailure;
}

}  // namespace hop8
