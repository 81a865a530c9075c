#pragma once

#include "llvm/Support/JSON.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace graphcc::report {

// The kernels of a planned function in their order, and the buffers in its workspace. page.js
// lists the fields.
llvm::json::Object DescribePlan(mlir::func::FuncOp planned);

}  // namespace graphcc::report
