#include "backends/gpu/algorithms/stage_groups.h"

#include <optional>

#include "llvm/ADT/STLExtras.h"

namespace graphcc::gpu {
namespace {

// The inverse of Deposit.
int64_t Extract(uint64_t x, uint64_t bits) {
  int64_t result = 0;
  for (int64_t place = 1; bits != 0; place *= 2, bits &= bits - 1) {
    if ((x & bits & -bits) != 0) result |= place;
  }
  return result;
}

std::optional<StageGroup> GroupFor(llvm::ArrayRef<int64_t> masks, int64_t size,
                                   int64_t neighbours) {
  const int count = std::countr_zero<uint64_t>(size);
  StageGroup group;
  group.bits = neighbours - 1;
  for (const uint64_t mask : masks) group.bits |= std::bit_floor(mask);
  if (std::popcount(group.bits) > count) return std::nullopt;
  while (std::popcount(group.bits) < count) group.bits |= group.bits + 1;

  for (const uint64_t mask : masks) {
    group.masks.push_back(Extract(mask, group.bits));
    if ((mask & ~group.bits) == 0) continue;
    group.mirror_bit = std::bit_width(mask) - 1;
    group.flipped = static_cast<int64_t>(mask & ~group.bits);
  }
  for (auto [mask, local] : llvm::zip_equal(masks, group.masks)) {
    if (group.Offset(local) != mask) return std::nullopt;
  }
  return group;
}

}  // namespace

std::vector<StageGroup> GroupStages(llvm::ArrayRef<int64_t> masks, int64_t size,
                                    int64_t neighbours) {
  std::vector<StageGroup> groups;
  while (!masks.empty()) {
    StageGroup longest;
    while (longest.masks.size() < masks.size()) {
      const auto group = GroupFor(masks.take_front(longest.masks.size() + 1), size, neighbours);
      if (!group) break;
      longest = *group;
    }
    masks = masks.drop_front(longest.masks.size());
    groups.push_back(longest);
  }
  return groups;
}

}  // namespace graphcc::gpu
