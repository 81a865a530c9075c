#pragma once

#include "backends/cpu/target.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphcc::cpu {

// Does the work of PackDots for each dot with one constant operand, in a way that depends on that
// operand alone.
mlir::LogicalResult PackSharedWeights(mlir::ModuleOp module, const Target& target);

}  // namespace graphcc::cpu
