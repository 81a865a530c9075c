// When each value of a scheduled function needs its buffer.

#pragma once

#include "backends/common/planning/live_range.h"
#include "llvm/ADT/MapVector.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Value.h"

namespace graphcc::codegen {

// Has every value outside the fusions but views, whose uses count as uses of what they view. A
// value that a loop captures lives until the loop ends.
llvm::MapVector<mlir::Value, LiveRange> ComputeLiveRanges(mlir::func::FuncOp function);

}  // namespace graphcc::codegen
