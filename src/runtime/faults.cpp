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
  if (map == nullptr) return fault_here(thread, utf8_from_p8scii(message));
  return {map->place(position.line),
          (status == LUA_ERRSYNTAX ? "syntax error: " : "") + utf8_from_p8scii(map->rename(message)),
          traceback_of(thread)};
}

}  // namespace hop8
