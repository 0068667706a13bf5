// The order of pairs and next, which depends on the keys alone: positive integers, other numbers,
// strings by their bytes, false, true, then tables, functions and coroutines as they were made.
#pragma once

#include "runtime/call.hpp"

namespace hop8 {

// helper::kKeys.
int list_keys(Call call);

// next(table, [key]).
int next_key(Call call);

}  // namespace hop8
