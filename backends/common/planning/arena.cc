#include "backends/common/planning/arena.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "backends/common/program.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::codegen {
namespace {

class Tenants {
 public:
  int64_t LowestGapFor(const Allocation& allocation) const {
    int64_t offset = 0;
    for (const Placed& other : placed_) {
      if (other.offset >= offset + allocation.bytes) break;
      if (other.allocation.lifetime.Overlaps(allocation.lifetime)) {
        offset =
            std::max(offset, AlignBuffer(other.offset + other.allocation.bytes, allocation.bytes));
      }
    }
    return offset;
  }

  // Returns the offset.
  int64_t Add(const Allocation& allocation) {
    const int64_t offset = LowestGapFor(allocation);
    placed_.insert(
        llvm::partition_point(placed_, [&](const Placed& p) { return p.offset <= offset; }),
        {offset, allocation});
    return offset;
  }

 private:
  struct Placed {
    int64_t offset;
    Allocation allocation;
  };

  std::vector<Placed> placed_;  // In order of offset.
};

bool CanLend(const Allocation& lender, const Tenants& tenants, const Allocation& allocation) {
  return lender.element_bytes >= allocation.element_bytes &&
         lender.lifetime.first <= allocation.lifetime.first &&
         lender.lifetime.last >= allocation.lifetime.last &&
         tenants.LowestGapFor(allocation) + allocation.bytes <= lender.bytes;
}

}  // namespace

// The largest buffers are the hardest to fit, so they choose first. Each takes the lowest gap.
Arena PackArena(llvm::ArrayRef<Allocation> allocations, llvm::ArrayRef<Allocation> lenders) {
  std::vector<size_t> order(allocations.size());
  std::iota(order.begin(), order.end(), 0);
  llvm::stable_sort(
      order, [&](size_t a, size_t b) { return allocations[a].bytes > allocations[b].bytes; });

  Tenants own;
  std::vector<Tenants> borrowers(lenders.size());
  Arena arena = {std::vector<int64_t>(allocations.size()),
                 std::vector<std::optional<size_t>>(allocations.size())};
  for (const size_t i : order) {
    const Allocation& allocation = allocations[i];
    size_t lender = 0;
    while (lender < lenders.size() && !CanLend(lenders[lender], borrowers[lender], allocation)) {
      ++lender;
    }
    if (lender < lenders.size()) {
      arena.lenders[i] = lender;
      arena.offsets[i] = borrowers[lender].Add(allocation);
    } else {
      arena.offsets[i] = own.Add(allocation);
      arena.bytes = std::max(arena.bytes, arena.offsets[i] + allocation.bytes);
    }
  }
  return arena;
}

int64_t AlignBuffer(int64_t offset, int64_t bytes) {
  const uint64_t alignment = std::bit_ceil<uint64_t>(std::min(bytes, kBufferAlignment));
  return static_cast<int64_t>(llvm::alignTo(offset, alignment));
}

}  // namespace graphcc::codegen
