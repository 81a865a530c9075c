#pragma once

#include <string>

#include "llvm/Support/Error.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphcc::gpu {

// The kernels of some Programs, as PTX that every supported GPU can run. This uses `parts` up.
llvm::Expected<std::string> GeneratePtx(llvm::ArrayRef<mlir::ModuleOp> parts, bool verify);

}  // namespace graphcc::gpu
