#include "machine/memory.hpp"

#include <algorithm>

#include "machine/video/draw_state.hpp"

namespace hop8 {
namespace {

// How many bytes from `at` lie side by side in physical memory, whatever the page registers say.
int left_in_page(int at) { return kPageBytes - (at & (kPageBytes - 1)); }

bool is_plain_block(const Memory& memory, int at, int length) {
  return length <= left_in_page(at) || (!memory.is_remapped() && (at & 0xffff) + length <= Memory::kSize);
}

// Calls visit(physical address, offset into the block, length) for each contiguous part.
template <typename Visit>
void for_each_block_part(const Memory& memory, int at, int length, Visit visit) {
  for (int done = 0; done < length;) {
    const int part = std::min(length - done, left_in_page(at + done));
    visit(memory.physical(at + done), done, part);
    done += part;
  }
}

}  // namespace

void Memory::reset_registers() {
  using namespace address;
  const auto clear = [this](int from, int to) { std::fill(&bytes[from], &bytes[to], 0); };
  clear(kCamera, kRandomState);
  clear(kHeldButtons, kGpio);
  for (int palette = 0; palette < 3; ++palette) reset_palette(*this, palette);
  reset_clip(*this);
  bytes[kPen] = kDefaultPen;
  bytes[kScreenPage] = kScreen >> 8;
  bytes[kMapPage] = kMap >> 8;
  bytes[kMapWidth] = 128;
  bytes[kBitplanes] = 0xff;
}

void Memory::copy(int to, int from, int length) {
  if (length <= 0) return;
  length = std::min(length, kSize);
  if (is_plain_block(*this, to, length) && is_plain_block(*this, from, length)) {
    std::memmove(&bytes[physical(to)], &bytes[physical(from)], length);
    return;
  }
  std::array<uint8_t, kSize> buffer;
  const auto block = std::span(buffer).first(length);
  read(from, block);
  write(to, block);
}

void Memory::fill(int to, int value, int length) {
  for_each_block_part(*this, to, std::min(length, kSize),
                      [&](int at, int, int part) { std::memset(&bytes[at], value, part); });
}

void Memory::read(int from, std::span<uint8_t> out) const {
  for_each_block_part(*this, from, static_cast<int>(out.size()),
                      [&](int at, int done, int part) { std::memcpy(&out[done], &bytes[at], part); });
}

void Memory::write(int to, std::span<const uint8_t> data) {
  for_each_block_part(*this, to, static_cast<int>(data.size()),
                      [&](int at, int done, int part) { std::memmove(&bytes[at], &data[done], part); });
}

}  // namespace hop8
