// Runs cart code in the hop8 program, under a cap on CPU time and on memory.
#pragma once

#include "support/process.hpp"

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HOP8_HAS_SHADOW_MEMORY
#endif
#endif

namespace hop8 {

inline Outcome run_capped(std::string_view code) {
#if defined(__SANITIZE_ADDRESS__) || defined(HOP8_HAS_SHADOW_MEMORY)
  const std::string caps = "ulimit -t 100";  // the sanitizer reserves terabytes
#else
  const std::string caps = "ulimit -t 20 && ulimit -v 1000000";
#endif
  const Scratch scratch;
  return run_program({"sh", "-c", caps + " && exec \"$@\"", "sh", hop8_program(), "run",
                      scratch.write("cart.lua", code), "--headless"});
}

}  // namespace hop8

#undef HOP8_HAS_SHADOW_MEMORY
