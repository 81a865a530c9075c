#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/LLVM.h"

namespace graphcc::hlo::gradient {

// Rewrites the ops that need no rule of their own, and simplifies. Afterwards there is no call or
// `if`, and a loop's state holds only what changes.
mlir::LogicalResult Prepare(mlir::ModuleOp module);

}  // namespace graphcc::hlo::gradient
