// Counts what a call does, so that the console can charge for it and no call runs for long.
#pragma once

#include <cstdint>
#include <exception>

#include "base/limits.hpp"

namespace hop8::collision {

struct TooMuchWork : std::exception {
  const char* what() const noexcept override { return "too much collision work in one call"; }
};

// A unit is one cell, pixel or box tested.
class Work {
 public:
  void spend(int64_t units) {
    spent_ += units;
    if (spent_ > limits::kCollisionTests) [[unlikely]]
      throw TooMuchWork();
  }
  int64_t spent() const { return spent_; }

 private:
  int64_t spent_ = 0;
};

}  // namespace hop8::collision
