#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/LLVM.h"

namespace graphcc::hlo {

// Rewrites CHLO's element-wise functions as core ops.
mlir::LogicalResult ExpandChlo(mlir::ModuleOp module);

// Only turns custom calls such as @mhlo.erf into the ops that they stand for.
mlir::LogicalResult RestoreChloCalls(mlir::ModuleOp module);

}  // namespace graphcc::hlo
