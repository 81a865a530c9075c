// Edits of a function whose reshapes are only views of their operand's buffer.

#pragma once

#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/Block.h"
#include "mlir/IR/Value.h"

namespace graphcc::codegen {

// The uses of `value` and of its views, other than to make those views.
llvm::SmallVector<mlir::OpOperand*> UsesThroughViews(mlir::Value value);

// `later` may be defined after the views of `value`, which then move.
void ReplaceWithLaterValue(mlir::Value value, mlir::Value later);

// Also in loops and branches.
void EraseUnusedOps(mlir::Block& block);

}  // namespace graphcc::codegen
