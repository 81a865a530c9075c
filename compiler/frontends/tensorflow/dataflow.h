// Switch and Merge, which work on guards as well as on values.

#pragma once

#include "compiler/frontends/tensorflow/guard.h"
#include "compiler/frontends/tensorflow/lowering/site.h"

namespace graphcc::tf {

// When each output of a Switch is alive, if its inputs are.
mlir::FailureOr<llvm::SmallVector<Guard>> SwitchGuards(const Site& site);

// The input that is alive, and its position. One that never is may be null.
Lowered Merge(const Site& site, llvm::ArrayRef<Guard> guards);

// Makes what a node has written depend on its guard. `before` has the cells as it found them.
mlir::LogicalResult GuardWrites(const Site& site, const Guard& guard, const Values& before);

}  // namespace graphcc::tf
