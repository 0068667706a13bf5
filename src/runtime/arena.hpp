// The Lua heap: one block of address space, so that a snapshot is one copy.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace hop8 {

class Arena {
 public:
  // Throws std::bad_alloc. The arena starts at a multiple of 4 GiB: Lua hashes an object by the low 32
  // bits of its address, which are then the same in every process.
  Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  // These give null where `limit` bytes would be passed.
  void* allocate(size_t size, size_t limit) {
    const size_t size_class = class_of(size);
    const size_t bytes = footprint(size);
    if (size > limit || books().live_bytes + bytes > limit) return nullptr;
    Header* header = books().free_lists[size_class];
    if (header != nullptr) {
      books().free_lists[size_class] = header->next_free;
    } else if (header = grow(bytes); header == nullptr) {
      return nullptr;
    }
    books().live_bytes += bytes;
    header->serial = ++books().serial;
    return header + 1;
  }
  void* resize(void* block, size_t old_size, size_t new_size, size_t limit);

  void release(void* block, size_t size) {
    const size_t size_class = class_of(size);
    Header* header = static_cast<Header*>(block) - 1;
    header->next_free = books().free_lists[size_class];
    books().free_lists[size_class] = header;
    books().live_bytes -= footprint(size);
  }

  // Counts up as blocks are made.
  static uint64_t serial_of(const void* block) { return (static_cast<const Header*>(block) - 1)->serial; }

  // What a block of this size adds to live_bytes().
  static size_t footprint(size_t size) {
    const size_t size_class = class_of(size);
    return size_class < kSmallClasses ? size_class * kStep : bytes_of_large(size_class);
  }
  size_t live_bytes() const { return books().live_bytes; }
  std::span<const uint8_t> contents() const { return {base_, books().top}; }
  void restore(std::span<const uint8_t> contents);

 private:
  static constexpr size_t kStep = 16;
  static constexpr size_t kSmallClasses = 33;  // a class for each step, then four for each doubling

  union Header {
    uint64_t serial;
    Header* next_free;
  };

  // At the start of the arena.
  struct Books {
    size_t top = 0;
    size_t live_bytes = 0;
    uint64_t serial = 0;
    std::array<Header*, kSmallClasses + 4 * 56> free_lists{};
  };

  static size_t class_of(size_t size) {
    const size_t steps = (size + sizeof(Header) + kStep - 1) / kStep;
    return steps < kSmallClasses ? steps : large_class_of(steps);
  }
  static size_t large_class_of(size_t steps);
  static size_t bytes_of_large(size_t size_class);
  Header* grow(size_t bytes);
  Books& books() const { return *reinterpret_cast<Books*>(base_); }

  uint8_t* base_;
};

}  // namespace hop8
