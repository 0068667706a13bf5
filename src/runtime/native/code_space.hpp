// Memory for machine code. No page of it is ever writable and executable at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace hop8::native {

// Address space whose untouched pages cost nothing.
class Mapping {
 public:
  explicit Mapping(size_t size);  // throws std::bad_alloc
  Mapping(const Mapping&) = delete;
  ~Mapping();

  uint8_t* data() const { return bytes_.data(); }
  size_t size() const { return bytes_.size(); }

 private:
  std::span<uint8_t> bytes_;
};

class CodeSpace {
 public:
  uint8_t* end() const { return memory_.data() + used_; }
  // Opens `size` bytes at end() for writing. False if they do not fit.
  bool open(size_t size);
  // Makes them executable, and moves end() past them. False if the system forbids that.
  bool seal(size_t size);
  void rewind(const uint8_t* to) { used_ = to - memory_.data(); }

 private:
  bool protect(size_t size, int access) const;

  Mapping memory_{32 << 20};
  size_t used_ = 0;
};

}  // namespace hop8::native
