// stat(), which is listed with the system calls.
#pragma once

#include "runtime/call.hpp"

namespace hop8 {

int api_stat(Call call);

}  // namespace hop8
