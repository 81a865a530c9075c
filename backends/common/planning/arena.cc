#include "backends/common/planning/arena.h"

#include <algorithm>
#include <bit>

#include "backends/common/planning/occupancy.h"
#include "backends/common/program.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::codegen {
namespace {

int64_t AlignmentOf(int64_t bytes) {
  return static_cast<int64_t>(std::bit_ceil<uint64_t>(std::min(bytes, kBufferAlignment)));
}

Occupancy::Gap LowestGapFor(const Allocation& allocation, Occupancy& block) {
  return block.LowestGap(allocation.bytes, AlignmentOf(allocation.bytes), allocation.lifetime);
}

// Describes allocations that some lenders cannot take, now or later.
struct Refusal {
  bool Covers(const Allocation& allocation) const {
    return allocation.bytes >= least_bytes && allocation.element_bytes >= least_element_bytes &&
           allocation.lifetime.Overlaps(during);
  }
  Refusal Intersect(const Refusal& other) const {
    return {std::max(least_bytes, other.least_bytes),
            std::max(least_element_bytes, other.least_element_bytes),
            during.Intersect(other.during)};
  }

  int64_t least_bytes = 0;
  int64_t least_element_bytes = 0;
  LiveRange during = LiveRange::Always();
};

// A model may have thousands of outputs to lend. They are the leaves of a binary tree, and each
// node remembers what all of its lenders last refused, so that similar requests pass them by.
class Lenders {
 public:
  Lenders(llvm::ArrayRef<Allocation> lenders, int64_t last_turn)
      : lenders_(lenders),
        blocks_(lenders.size(), Occupancy(last_turn)),
        refusals_(2 * std::bit_ceil(lenders.size()), {.least_bytes = INT64_MAX}) {}

  Occupancy& block(size_t lender) { return blocks_[lender]; }

  std::optional<size_t> FirstWithRoom(const Allocation& allocation, size_t node = 1) {
    if (refusals_[node].Covers(allocation)) return std::nullopt;
    if (const size_t leaves = refusals_.size() / 2; node >= leaves) {
      const std::optional<Refusal> refusal = Ask(node - leaves, allocation);
      if (!refusal) return node - leaves;
      refusals_[node] = *refusal;
      return std::nullopt;
    }
    for (const size_t child : {2 * node, 2 * node + 1}) {
      if (const std::optional<size_t> lender = FirstWithRoom(allocation, child)) return lender;
    }
    refusals_[node] = refusals_[2 * node].Intersect(refusals_[2 * node + 1]);
    return std::nullopt;
  }

 private:
  std::optional<Refusal> Ask(size_t number, const Allocation& allocation) {
    if (number >= lenders_.size()) return Refusal();
    const auto& [bytes, idle, element_bytes] = lenders_[number];
    for (const Refusal& refusal :
         {Refusal{.least_bytes = bytes + 1}, Refusal{.least_element_bytes = element_bytes + 1},
          Refusal{.during = {INT64_MIN, idle.first - 1}},
          Refusal{.during = {idle.last + 1, INT64_MAX}}}) {
      if (refusal.Covers(allocation)) return refusal;
    }
    const Occupancy::Gap gap = LowestGapFor(allocation, blocks_[number]);
    if (gap.offset + allocation.bytes <= bytes) return std::nullopt;
    return Refusal{.least_bytes = allocation.bytes, .during = gap.blocked};
  }

  llvm::ArrayRef<Allocation> lenders_;
  std::vector<Occupancy> blocks_;
  std::vector<Refusal> refusals_;  // The root is 1, and the children of n are 2n and 2n + 1.
};

}  // namespace

// The largest buffers are the hardest to fit, so they choose first. Each takes the lowest gap.
Arena PackArena(llvm::ArrayRef<Allocation> allocations, llvm::ArrayRef<Allocation> lenders) {
  auto order = llvm::to_vector(llvm::seq(allocations.size()));
  llvm::stable_sort(
      order, [&](size_t a, size_t b) { return allocations[a].bytes > allocations[b].bytes; });
  int64_t last_turn = 0;
  for (const Allocation& allocation : allocations) {
    last_turn = std::max(last_turn, allocation.lifetime.last);
  }

  Occupancy own(last_turn);
  Lenders others(lenders, last_turn);
  Arena arena = {std::vector<int64_t>(allocations.size()),
                 std::vector<std::optional<size_t>>(allocations.size())};
  for (const size_t i : order) {
    const Allocation& allocation = allocations[i];
    const std::optional<size_t> lender = others.FirstWithRoom(allocation);
    Occupancy& block = lender ? others.block(*lender) : own;
    const int64_t offset = LowestGapFor(allocation, block).offset;
    block.Take(offset, allocation.bytes, allocation.lifetime);
    arena.offsets[i] = offset;
    arena.lenders[i] = lender;
    if (!lender) arena.bytes = std::max(arena.bytes, offset + allocation.bytes);
  }
  return arena;
}

int64_t AlignBuffer(int64_t offset, int64_t bytes) {
  return static_cast<int64_t>(llvm::alignTo(offset, AlignmentOf(bytes)));
}

}  // namespace graphcc::codegen
