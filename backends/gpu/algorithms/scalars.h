// Arithmetic on the scalars of a thread, for what an Index cannot say.

#pragma once

#include <cstdint>

#include "backends/common/kernel/kernel_builder.h"
#include "backends/common/math/lanes.h"
#include "backends/gpu/emitters/grid.h"
#include "backends/gpu/target.h"

namespace graphcc::gpu {

inline codegen::Lanes Wrap(codegen::KernelBuilder& b, mlir::Value value) {
  return {b, kArithmetic, value};
}
inline codegen::Lanes Wrap(codegen::KernelBuilder& b, const hlo::Index& index) {
  return Wrap(b, b.Evaluate(index));
}

// The caller promises that `x` is below `size` wherever the result is used.
hlo::Index AsIndex(codegen::KernelBuilder& b, codegen::Lanes x, int64_t size);

// KernelBuilder::Clamp for an index that is not negative, by a comparison and a select.
hlo::Index ClampBelow(codegen::KernelBuilder& b, const hlo::Index& index, int64_t size);

codegen::Values SelectEach(codegen::Lanes condition, mlir::ValueRange x, mlir::ValueRange y);

struct Totals {
  codegen::Values before;  // Of the earlier members. The first gets arbitrary values.
  codegen::Values all;
};

// Combines the scalars of each `size` neighbouring threads, in order. `size` is a power of two, and
// the whole block if it is more than a warp. Only whole warps may get here.
Totals Scan(Grid& grid, int64_t size, mlir::ValueRange values,
            llvm::function_ref<codegen::Values(mlir::ValueRange, mlir::ValueRange)> combine);

}  // namespace graphcc::gpu
