#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "mlir/IR/BuiltinOps.h"

namespace graphcc::hlo {

// Rewrites cholesky, triangular_solve and the custom calls below into core ops. A matrix whose rows
// have at most `unblocked_row_bytes` takes one loop, even where products would save arithmetic.
mlir::LogicalResult ExpandLinalg(mlir::ModuleOp module, int64_t unblocked_row_bytes);
// Rewrites only the custom calls.
mlir::LogicalResult ExpandLinalgCalls(mlir::ModuleOp module);

std::vector<std::string> LinalgCallTargets();

}  // namespace graphcc::hlo
