// The choice between vector instructions, which are looked for at run time, and portable code.
#pragma once

#include <cstdint>

#if defined(__x86_64__) || defined(__i386__)
#define HOP8_X86 1
#else
#define HOP8_X86 0
#endif

namespace hop8 {

// Every path gives the same pixels and the same cost; only tests have a reason to choose.
enum class DrawPath : uint8_t { kFastest, kPortable };

#if HOP8_X86
inline bool may_use_ssse3(DrawPath path) {
  return path == DrawPath::kFastest && __builtin_cpu_supports("ssse3");
}
inline bool may_use_avx2(DrawPath path) {
  return path == DrawPath::kFastest && __builtin_cpu_supports("avx2");
}
#endif

}  // namespace hop8
