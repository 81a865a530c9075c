#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace graphcc::gpu {

mlir::LogicalResult SplitReductions(mlir::ModuleOp module);

}  // namespace graphcc::gpu
