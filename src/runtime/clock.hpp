// The virtual CPU's meter for the current frame.
//
// Cart code counts its cycles down in a Lua upvalue, and calls the runtime only when that runs out.
// API calls count down a second allowance here.
#pragma once

#include <cstdint>

#include "runtime/lua_layout.hpp"

namespace hop8 {

constexpr int64_t kCyclesPerSecond = int64_t{1} << 23;

class Clock {
 public:
  // Cycles between looks at the frame's length.
  static constexpr int kAllowance = 1 << 14;

  void attach(lua::Slot* counter) {
    counter_ = counter;
    start_frame();
  }

  void start_frame(int64_t carried_cycles = 0) {
    cart_cycles_ = static_cast<double>(carried_cycles);
    system_cycles_ = system_left_ = kAllowance;
    polls_ = checks_ = 0;
    counter_->payload.number = granted_ = kAllowance;
  }

  // Returns whether it is time to look at the frame's length.
  bool spend(int64_t cycles) { return (system_left_ -= cycles) < 0; }

  // Books what cart code has spent, and lets it run on for `allowance` cycles.
  void grant(int allowance) {
    cart_cycles_ += granted_ - counter_->payload.number;
    counter_->payload.number = granted_ = allowance;
  }

  // Renews the API's allowance, and makes cart code call in at its next chance.
  void renew_system_allowance() {
    system_cycles_ += kAllowance - system_left_;
    system_left_ = kAllowance;
    grant(-1);
  }

  int64_t system_cycles() const { return system_cycles_ - system_left_; }
  int64_t cycles() const {
    return static_cast<int64_t>(cart_cycles_ + granted_ - counter_->payload.number) + system_cycles();
  }

  // The cart asked for the time, a button or a status, as one does that waits without flip().
  void note_poll() { ++polls_; }
  int64_t polls() const { return polls_; }
  // Counts the looks at this frame's length.
  int64_t next_check() { return ++checks_; }

 private:
  lua::Slot* counter_ = nullptr;  // always a float
  double granted_ = 0;
  double cart_cycles_ = 0;     // before the current grant
  int64_t system_cycles_ = 0;  // with all of the current allowance
  int64_t system_left_ = 0;
  int64_t polls_ = 0;
  int64_t checks_ = 0;
};

}  // namespace hop8
