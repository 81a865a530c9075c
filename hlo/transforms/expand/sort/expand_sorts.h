#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace graphcc::hlo {

// Rewrites each sort whose comparator is an order on keys into `hlo.exchange` and core ops.
mlir::LogicalResult ExpandSorts(mlir::ModuleOp module);

}  // namespace graphcc::hlo
