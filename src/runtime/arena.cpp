#include "runtime/arena.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>

#include "base/limits.hpp"

namespace hop8 {
namespace {

// Free blocks are not merged, so the arena needs room beyond the live bytes. Untouched pages cost nothing.
constexpr size_t kReservedBytes = 3 * limits::kLuaMemoryBytes;
constexpr uintptr_t kAlignment = uintptr_t{1} << 32;

void* reserve_near(uintptr_t address) {
  void* const hint = reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
  void* const block =
      mmap(hint, kReservedBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (block == MAP_FAILED) throw std::bad_alloc();
  return block;
}

// Tries the aligned addresses below where the system would put the block, or below 64 GiB.
uint8_t* reserve_aligned() {
  void* block = reserve_near(0);
  for (uintptr_t wanted = std::max(reinterpret_cast<uintptr_t>(block) & ~(kAlignment - 1), 16 * kAlignment);
       reinterpret_cast<uintptr_t>(block) % kAlignment != 0; wanted -= kAlignment) {
    munmap(block, kReservedBytes);
    if (wanted == 0) throw std::bad_alloc();
    block = reserve_near(wanted);
  }
#ifdef MADV_HUGEPAGE
  // Most heaps fit in one huge page, which costs far less than the small pages that it replaces.
  constexpr size_t kHugePageBytes = 2 << 20;
  madvise(block, kHugePageBytes, MADV_HUGEPAGE);
#endif
  return static_cast<uint8_t*>(block);
}

}  // namespace

Arena::Arena() : base_(reserve_aligned()) { new (base_) Books{.top = (sizeof(Books) + 63) / 64 * 64}; }

Arena::~Arena() { munmap(base_, kReservedBytes); }

size_t Arena::large_class_of(size_t steps) {
  const int shift = static_cast<int>(std::bit_width(steps - 1)) - 3;
  return kSmallClasses + static_cast<size_t>(shift - 3) * 4 + ((steps - 1) >> shift) - 4;
}

size_t Arena::bytes_of_large(size_t size_class) {
  const size_t rank = size_class - kSmallClasses;
  return ((rank % 4 + 5) << (rank / 4 + 3)) * kStep;
}

Arena::Header* Arena::grow(size_t bytes) {
  if (bytes > kReservedBytes - books().top) return nullptr;
  books().top += bytes;
  return reinterpret_cast<Header*>(base_ + books().top - bytes);
}

void* Arena::resize(void* block, size_t old_size, size_t new_size, size_t limit) {
  if (class_of(new_size) == class_of(old_size)) return block;
  void* moved = allocate(new_size, new_size < old_size ? kReservedBytes : limit + old_size);
  if (moved == nullptr) return nullptr;
  std::memcpy(moved, block, std::min(old_size, new_size));
  release(block, old_size);
  return moved;
}

void Arena::restore(std::span<const uint8_t> contents) {
  std::memcpy(base_, contents.data(), contents.size());
}

}  // namespace hop8
