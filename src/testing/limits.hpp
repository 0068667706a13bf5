// The limits of tests and route search. docs/limits.md states them.
#pragma once

#include "base/limits.hpp"

namespace hop8::limits {

constexpr int kJobs = 256;
constexpr size_t kTestsInFile = 100'000;
constexpr size_t kTestNameBytes = 1000;
constexpr int64_t kTestFrames = 216'000;  // unless --frames says otherwise
constexpr size_t kTestOutputBytes = 64 << 10;
constexpr size_t kTestLogEntries = 10'000;  // lines, and sounds
constexpr size_t kSearchSnapshotBytes = 512 << 20;

}  // namespace hop8::limits
