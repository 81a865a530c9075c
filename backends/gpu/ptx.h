#pragma once

#include <string>

#include "llvm/Support/Error.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphcc::gpu {

// The kernels of a Program, as PTX that every supported GPU can run. This uses `kernels` up.
llvm::Expected<std::string> GeneratePtx(mlir::ModuleOp kernels, bool verify);

}  // namespace graphcc::gpu
