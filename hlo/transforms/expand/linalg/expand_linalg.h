#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphcc::hlo {

// Rewrites cholesky, triangular_solve and the custom calls below into core ops. For the
// number, see linalg::Blocking.
mlir::LogicalResult ExpandLinalg(mlir::ModuleOp module, int64_t unblocked_row_bytes);
// Rewrites only the custom calls.
mlir::LogicalResult ExpandLinalgCalls(mlir::ModuleOp module);

std::vector<std::string> LinalgCallTargets();
bool IsLinalgCallTarget(llvm::StringRef target);

}  // namespace graphcc::hlo
