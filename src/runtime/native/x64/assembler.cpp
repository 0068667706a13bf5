#include "runtime/native/x64/assembler.hpp"

#include <bit>
#include <cstring>

namespace hop8::native {
namespace {

// Several times what the longest instruction takes.
constexpr size_t kSectionBytes = size_t{kMostInstructions} * 512;

}  // namespace

Assembler::Assembler() : Mapping(3 * kSectionBytes), CodeGenerator(Mapping::size(), Mapping::data()) {}

void Assembler::begin(int mark_count) {
  ends_ = {0, kSectionBytes, 2 * kSectionBytes};
  section_ = kCommon;
  setSize(0);
  marks_.assign(mark_count, 0);
  references_.clear();
}

void Assembler::switch_to(Section section) {
  ends_[section_] = getSize();
  section_ = section;
  setSize(ends_[section]);
}

Assembler::Mark Assembler::new_mark() {
  marks_.push_back(0);
  return static_cast<Mark>(marks_.size() - 1);
}

Assembler::Mark Assembler::here() {
  const Mark mark = new_mark();
  put(mark);
  return mark;
}

void Assembler::jump(When when, Mark mark) {
  db(0x0f);
  refer(0x80 | static_cast<int>(when), mark);
}

void Assembler::refer(uint8_t opcode, Mark mark) {
  db(opcode);
  setSize(getSize() + sizeof(int32_t));
  references_.push_back({static_cast<uint32_t>(getSize()), mark, nullptr});
}

void Assembler::refer(uint8_t opcode, const uint8_t* routine) {
  refer(opcode, Mark{});
  references_.back().routine = routine;
}

void Assembler::copy_slot(const Xbyak::RegExp& to, const Xbyak::RegExp& source) {
  mov(rdx, qword[source]);
  mov(qword[to], rdx);
  movzx(edx, byte[source + kTag]);
  mov(byte[to + kTag], dl);
}

uint8_t* Assembler::placed(uint32_t position) const {
  return starts_[position / kSectionBytes] + position % kSectionBytes;
}

const uint8_t* Assembler::address_of(Mark mark) const { return placed(marks_[static_cast<int>(mark)]); }

bool Assembler::finish(CodeSpace& space) {
  switch_to(kCommon);
  std::array<size_t, 3> sizes{};
  size_t total = 0;
  for (size_t section = 0; section < sizes.size(); ++section) {
    sizes[section] = ends_[section] - section * kSectionBytes;
    if (sizes[section] >= kSectionBytes) return false;
    starts_[section] = space.end() + total;
    total += sizes[section];
  }
  if (!space.open(total)) return false;
  for (size_t section = 0; section < sizes.size(); ++section)
    std::memcpy(starts_[section], Mapping::data() + section * kSectionBytes, sizes[section]);
  for (const Reference& reference : references_) {
    uint8_t* const end = placed(reference.end);
    const uint8_t* target = reference.routine != nullptr ? reference.routine : address_of(reference.mark);
    const auto distance = static_cast<int32_t>(target - end);
    std::memcpy(end - sizeof distance, &distance, sizeof distance);
  }
  return space.seal(total);
}

bool DataSpace::has_room_for_function() const {
  return used_ + size_t{kMostInstructions} * 2 * sizeof(double) <= memory_.size();
}

int DataSpace::constant(double value) {
  const auto [entry, is_new] = constants_.try_emplace(std::bit_cast<uint64_t>(value), (used_ + 7) / 8 * 8);
  if (is_new) {
    std::memcpy(memory_.data() + entry->second, &value, sizeof value);
    used_ = entry->second + static_cast<int>(sizeof value);
  }
  return entry->second;
}

int DataSpace::new_hint(uint32_t first_value) {
  std::memcpy(memory_.data() + used_, &first_value, sizeof first_value);
  used_ += sizeof first_value;
  return used_ - static_cast<int>(sizeof first_value);
}

void DataSpace::clear() {
  used_ = sizeof(Data);
  constants_.clear();
}

}  // namespace hop8::native
