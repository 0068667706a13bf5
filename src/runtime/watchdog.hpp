// The last resort against a frame that never asks whether it may go on. Lua can spend hours between two
// looks at the clock: in a chain of __call metamethods that loops, or comparing huge strings. Nothing can
// be unwound from there, so the process ends, as for a cart error.
#pragma once

struct lua_State;

namespace hop8 {

// For a program's main, before it starts threads. It takes SIGVTALRM, and works on Linux only.
void enable_watchdog(double cpu_seconds);

// Marks the time for which the calling thread runs `thread`.
class WatchedRun {
 public:
  explicit WatchedRun(lua_State* thread);
  WatchedRun(const WatchedRun&) = delete;
  ~WatchedRun();

 private:
  lua_State* outer_;
};

}  // namespace hop8
