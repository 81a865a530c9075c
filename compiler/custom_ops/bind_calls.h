// Ties a model's custom calls to the user's definitions, and so to kernels.

#pragma once

#include "compiler/custom_ops/library.h"
#include "llvm/ADT/StringRef.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphcc::custom_ops {

// Gives calls the side effects of their definitions. This must precede any removal of unused ops.
void MarkEffects(mlir::ModuleOp module, const Library& library);

// Checks each call that has a definition, and makes it a hlo::KernelCall for `backend`. The module
// must be specialised. This may be repeated once it has more calls.
mlir::LogicalResult BindCalls(mlir::ModuleOp module, const Library& library,
                              llvm::StringRef backend);

}  // namespace graphcc::custom_ops
