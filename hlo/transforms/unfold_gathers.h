#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace graphcc::hlo {

// Rewrites each gather whose indices advance in even steps as a slice or as sliding windows.
mlir::LogicalResult UnfoldGathers(mlir::ModuleOp module);

}  // namespace graphcc::hlo
