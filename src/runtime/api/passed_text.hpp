// Text that a cart hands to the system, which keeps it outside the Lua heap and its limit.
#pragma once

#include <string>
#include <string_view>

#include "base/limits.hpp"
#include "runtime/call.hpp"

namespace hop8 {

// Empty for nil.
inline std::string_view passed_text(Call call, int index, const char* function) {
  const std::string_view text = call.has(index) ? call.text(index) : std::string_view();
  if (text.size() > limits::kPassedTextBytes) {
    throw CallError(std::string(function) + ": the text is longer than the limit of " +
                    std::to_string(limits::kPassedTextBytes) + " characters");
  }
  call.charge(static_cast<int>(text.size()));
  return text;
}

}  // namespace hop8
