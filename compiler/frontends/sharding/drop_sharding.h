#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/LLVM.h"

namespace graphcc {

// Of the custom calls and the frontend attributes that stand for Shardy's own in XLA.
inline constexpr llvm::StringLiteral kShardyPrefix = "xla.sdy.";

// Removes Shardy's and GSPMD's annotations from a verified module. Fails if its code is written
// for each of several devices.
mlir::LogicalResult DropSharding(mlir::ModuleOp module);

}  // namespace graphcc
