#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Support/LLVM.h"

namespace graphcc {

// Makes `function` take and return the leaves of its tuples. Those of `x` are x[0], x[1][0], ...
// Tokens leave the signature.
mlir::LogicalResult FlattenTuples(mlir::func::FuncOp function);

}  // namespace graphcc
