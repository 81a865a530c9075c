// Packs buffers into one block of memory.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "backends/common/planning/live_range.h"
#include "llvm/ADT/ArrayRef.h"

namespace graphcc::codegen {

struct Allocation {
  int64_t bytes;
  LiveRange lifetime;
  int64_t element_bytes = 1;
};

struct Arena {
  // One of each for each allocation. An offset counts from the start of the lender, if it has one.
  std::vector<int64_t> offsets;
  std::vector<std::optional<size_t>> lenders;
  int64_t bytes = 0;
};

// Allocations overlap only if their lifetimes do not. `lenders` are blocks outside the arena that
// are free for their lifetime, and aligned only to their elements.
Arena PackArena(llvm::ArrayRef<Allocation> allocations, llvm::ArrayRef<Allocation> lenders = {});

// The first offset from `offset` on that suits a buffer of this size: a whole cache line for all
// but the smallest.
int64_t AlignBuffer(int64_t offset, int64_t bytes);

}  // namespace graphcc::codegen
