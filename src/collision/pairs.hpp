// Every overlapping pair among many boxes, without testing each against each.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "collision/work.hpp"
#include "collision/world.hpp"

namespace hop8::collision {

struct IndexPair {
  uint16_t first, second;
};
static_assert(limits::kCollisionListLength <= UINT16_MAX);

// These fill `pairs` in list order and give the count, or nothing if it is too short. No object
// is paired with itself.
std::optional<size_t> pairs_between(std::span<const Member> firsts, std::span<const Member> seconds,
                                    std::span<IndexPair> pairs, Work& work);
std::optional<size_t> pairs_within(std::span<const Member> members, std::span<IndexPair> pairs, Work& work);

}  // namespace hop8::collision
