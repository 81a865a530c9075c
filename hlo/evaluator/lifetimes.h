// How long the interpreter keeps each value, and so how much memory it needs.

#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/Block.h"
#include "mlir/IR/Operation.h"

namespace graphcc::hlo::eval {

using LastUses = llvm::DenseMap<mlir::Operation*, llvm::SmallVector<mlir::Value, 2>>;

// For each op of `block`, the block's own values that nothing needs after it.
LastUses FindLastUses(mlir::Block& block);

// The most bytes that the values made in `block` take at one time. Their shapes must be static.
double PeakBytes(mlir::Block& block);

}  // namespace graphcc::hlo::eval
