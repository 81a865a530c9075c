// Which updates of a scatter may land on the same element, and whether their order matters.

#pragma once

#include <cstdint>

#include "backends/gpu/target.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/ops.h"
#include "llvm/ADT/StringRef.h"

namespace graphcc::gpu {

// Marks a scatter whose updates list whole windows along their first dimension. Windows that land
// on the same place are neighbours there, and others do not overlap.
inline constexpr llvm::StringLiteral kInRunsAttribute = "hlo.in_runs";

// For each dimension of the updates, the result's dimension that it runs along, or else -1.
hlo::Dims DimensionsInResult(hlo::ScatterOp op);

// The window dimensions of the updates that begin at zero in the result, whatever the indices say.
hlo::Dims FixedDimensions(hlo::ScatterOp op);

// The shape of the updates that may land on one element: 1 in the dimensions that keep them apart.
hlo::Dims RivalShape(hlo::ScatterOp op);

// The op that updates each result, if all should be applied atomically. Otherwise none.
llvm::SmallVector<mlir::Operation*> AtomicReducers(hlo::ScatterOp op, const Target& target);

}  // namespace graphcc::gpu
