#pragma once

#include "backends/cpu/target.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/LLVM.h"

namespace graphcc::cpu {

mlir::LogicalResult UseWinograd(mlir::ModuleOp module, const Target& target);

}  // namespace graphcc::cpu
