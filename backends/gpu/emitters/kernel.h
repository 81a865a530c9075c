// What every GPU emitter works with: one fusion, and the threads that compute it.

#pragma once

#include <cstdint>

#include "backends/common/kernel/fusion_kernel.h"
#include "backends/gpu/emitters/grid.h"
#include "backends/gpu/target.h"

namespace graphcc::gpu {

// The buffer of a tensor of at least kVectorBytes is aligned to so many. LLVM works out the
// alignment of each access from that, and splits a vector that it cannot prove aligned.
class Kernel : public codegen::FusionKernel {
 public:
  Kernel(Grid& grid, const Target& target, hlo::FusionOp fusion, mlir::ValueRange pointers)
      : FusionKernel(grid.builder(), kArithmetic, fusion, pointers), grid_(grid), target_(target) {}

  Grid& grid() { return grid_; }
  const Target& target() const { return target_; }

  // How many elements make the widest access, for the widest of the large operands and results.
  int64_t lanes() const;

 private:
  Grid& grid_;
  const Target& target_;
};

}  // namespace graphcc::gpu
