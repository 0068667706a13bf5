#include "collision/pairs.hpp"

#include <bit>
#include <numeric>
#include <vector>

namespace hop8::collision {
namespace {

// Members filed in a hashed grid whose cells are a few times their mean size.
class BoxIndex {
 public:
  BoxIndex(std::span<const Member> members, Work& work) : members_(members), work_(work) {
    choose_cell_size();
    // Counting sort: each bucket's end becomes its start as it is filled from the back.
    starts_.resize(std::bit_ceil(members.size() * 4) + 1);
    for (size_t index = 0; index < members.size(); ++index) {
      const Box& box = members[index].box;
      if (box.is_empty()) continue;
      if (!for_each_bucket(box, [&](size_t bucket) { ++starts_[bucket]; })) {
        large_.push_back(static_cast<uint16_t>(index));
      }
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    filed_.resize(starts_.back());
    for (size_t index = 0; index < members.size(); ++index) {
      const Box& box = members[index].box;
      if (box.is_empty()) continue;
      for_each_bucket(box, [&](size_t bucket) { filed_[--starts_[bucket]] = static_cast<uint16_t>(index); });
    }
    work_.spend(static_cast<int64_t>(filed_.size()));
  }

  // The members from index `from` on that overlap `seeker`, in order.
  void find(const Member& seeker, size_t from, std::vector<uint16_t>& found) const {
    found.clear();
    if (seeker.box.is_empty()) return;
    const auto test = [&](size_t index) {
      const Member& member = members_[index];
      if (index >= from && overlaps(seeker.box, member.box) && member.identity != seeker.identity) {
        found.push_back(static_cast<uint16_t>(index));
      }
    };
    const bool is_small = for_each_bucket(seeker.box, [&](size_t bucket) {
      work_.spend(1 + starts_[bucket + 1] - starts_[bucket]);
      for (uint32_t at = starts_[bucket]; at < starts_[bucket + 1]; ++at) test(filed_[at]);
    });
    if (!is_small) {
      work_.spend(static_cast<int64_t>(members_.size() - from));
      for (size_t index = from; index < members_.size(); ++index) test(index);
      return;
    }
    work_.spend(static_cast<int64_t>(large_.size()));
    for (const uint16_t index : large_) test(index);
    if (found.size() < 2) return;
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
  }

 private:
  static constexpr int64_t kMostCells = 64;

  void choose_cell_size() {
    uint64_t widths = 0, heights = 0;
    for (const Member& member : members_) {
      widths += member.box.width();
      heights += member.box.height();
    }
    shift_ = {static_cast<int>(std::bit_width(2 * widths / members_.size())),
              static_cast<int>(std::bit_width(2 * heights / members_.size()))};
  }

  // False, with no visits, for a box that covers too many cells to be worth filing.
  template <typename Visit>
  bool for_each_bucket(const Box& box, Visit visit) const {
    const Box range{box.left >> shift_.x, box.top >> shift_.y, ((box.right - 1) >> shift_.x) + 1,
                    ((box.bottom - 1) >> shift_.y) + 1};
    if (int64_t{range.width()} * range.height() > kMostCells) return false;
    const size_t mask = starts_.size() - 2;
    for (int row = range.top; row < range.bottom; ++row) {
      const uint32_t row_start = static_cast<uint32_t>(row) * 0x9e3779b1U >> 12;
      for (int column = range.left; column < range.right; ++column) {
        visit((row_start + static_cast<uint32_t>(column)) & mask);
      }
    }
    return true;
  }

  std::span<const Member> members_;
  Work& work_;
  Offset shift_;                  // a cell's size, as powers of two
  std::vector<uint32_t> starts_;  // of each bucket in filed_, and the end of the last
  std::vector<uint16_t> filed_;
  std::vector<uint16_t> large_;
};

std::optional<size_t> collect_pairs(std::span<const Member> firsts, std::span<const Member> seconds,
                                    bool is_one_list, std::span<IndexPair> pairs, Work& work) {
  if (firsts.empty() || seconds.empty()) return 0;
  const BoxIndex index(seconds, work);
  std::vector<uint16_t> found;
  size_t count = 0;
  for (size_t first = 0; first < firsts.size(); ++first) {
    index.find(firsts[first], is_one_list ? first + 1 : 0, found);
    if (found.size() > pairs.size() - count) return std::nullopt;
    for (const uint16_t second : found) pairs[count++] = {static_cast<uint16_t>(first), second};
  }
  return count;
}

}  // namespace

std::optional<size_t> pairs_between(std::span<const Member> firsts, std::span<const Member> seconds,
                                    std::span<IndexPair> pairs, Work& work) {
  return collect_pairs(firsts, seconds, false, pairs, work);
}

std::optional<size_t> pairs_within(std::span<const Member> members, std::span<IndexPair> pairs, Work& work) {
  return collect_pairs(members, members, true, pairs, work);
}

}  // namespace hop8::collision
