#include "runtime/native/code_space.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <new>

namespace hop8::native {

Mapping::Mapping(size_t size) {
  void* const block =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (block == MAP_FAILED) throw std::bad_alloc();
  bytes_ = {static_cast<uint8_t*>(block), size};
}

Mapping::~Mapping() { munmap(bytes_.data(), bytes_.size()); }

bool CodeSpace::protect(size_t size, int access) const {
  const size_t start = used_ - used_ % getpagesize();
  return mprotect(memory_.data() + start, used_ + size - start, access) == 0;
}

bool CodeSpace::open(size_t size) {
  return used_ + size <= memory_.size() && protect(size, PROT_READ | PROT_WRITE);
}

bool CodeSpace::seal(size_t size) {
  constexpr size_t kAlignment = 32;
  if (!protect(size, PROT_READ | PROT_EXEC)) return false;
  used_ += (size + kAlignment - 1) / kAlignment * kAlignment;
  return true;
}

}  // namespace hop8::native
