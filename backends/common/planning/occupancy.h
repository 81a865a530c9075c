// Which bytes of one block of memory are taken, and when.

#pragma once

#include <cstdint>
#include <vector>

#include "backends/common/planning/live_range.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

namespace graphcc::codegen {

class Occupancy {
 public:
  struct Gap {
    int64_t offset = 0;
    // For the same request, no lifetime that overlaps this has a lower gap.
    LiveRange blocked = LiveRange::Always();
  };

  // All lifetimes lie between 0 and `last_turn`.
  explicit Occupancy(int64_t last_turn);

  // A change of `alignment` takes time in proportion to all that is taken.
  Gap LowestGap(int64_t bytes, int64_t alignment, LiveRange lifetime);
  void Take(int64_t offset, int64_t bytes, LiveRange lifetime);

 private:
  // Bytes of which none is free for a lifetime that overlaps `blocked`.
  struct Run {
    int64_t begin;
    int64_t end;
    LiveRange blocked;
  };
  using Runs = llvm::SmallVector<Run, 1>;  // In order, with gaps between them.

  static void Merge(Run run, Runs& runs);
  void Index(Run tenant);

  int64_t leaves_;
  int64_t alignment_ = 1;
  std::vector<Run> tenants_;
  // By period: the tenants that live through all of it, and those that are born in it.
  llvm::DenseMap<int64_t, Runs> lasting_;
  llvm::DenseMap<int64_t, Runs> born_;
};

}  // namespace graphcc::codegen
