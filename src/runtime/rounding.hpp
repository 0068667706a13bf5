// Console code runs with the processor rounding toward minus infinity, as lang/helpers.hpp requires.
#pragma once

#include <cfenv>

#include "runtime/program.hpp"

namespace hop8 {

// Sets the rounding that `program` needs for as long as it lives.
class ProgramRounding {
 public:
  explicit ProgramRounding(const Program& program) : outer_(std::fegetround()) {
    std::fesetround(program.code.is_lua54 ? FE_TONEAREST : FE_DOWNWARD);
  }
  ProgramRounding(const ProgramRounding&) = delete;
  ~ProgramRounding() { std::fesetround(outer_); }

 private:
  int outer_;
};

}  // namespace hop8
