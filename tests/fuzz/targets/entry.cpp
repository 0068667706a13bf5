// libFuzzer's way in. HOP8_FUZZ_TARGET chooses the target.
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "fuzz/targets/targets.hpp"

namespace {

hop8::FuzzTarget chosen_target() {
  const char* name = std::getenv("HOP8_FUZZ_TARGET");
  for (const hop8::FuzzTarget& target : hop8::kFuzzTargets) {
    if (name != nullptr && target.name == name) return target;
  }
  std::fputs("set HOP8_FUZZ_TARGET to the name of a folder in tests/fuzz/inputs\n", stderr);
  std::_Exit(2);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const hop8::FuzzTarget kTarget = chosen_target();
  kTarget.run({reinterpret_cast<const char*>(data), size});
  return 0;
}
