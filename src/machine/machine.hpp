// Memory and the state of every device. Trivially copyable, so that a snapshot is a plain copy.
#pragma once

#include <type_traits>

#include "machine/memory.hpp"

namespace hop8 {

struct Machine {
  Memory memory;
};

static_assert(std::is_trivially_copyable_v<Machine>);

}  // namespace hop8
