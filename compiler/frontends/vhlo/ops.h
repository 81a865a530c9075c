// VHLO's ops have no classes here. They are read as unregistered ops, with the help of a table, and
// then replaced by the StableHLO ops that they are versions of.

#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/LLVM.h"

namespace graphcc::vhlo {

// The names of the properties that a file stores for `op`, in order and with spaces between them.
// An optional one ends in "?". Empty if they are not known.
llvm::StringRef StoredProperties(mlir::OperationName op);

// Replaces every VHLO op that graphcc knows, and leaves the others for the caller to list.
mlir::LogicalResult ConvertOps(mlir::ModuleOp module);

}  // namespace graphcc::vhlo
