#pragma once

#include <string>

#include "compiler/custom_ops/definition.h"
#include "llvm/ADT/ArrayRef.h"

namespace graphcc::custom_ops {

// The C header that declares the kernels of `ops`.
std::string GenerateKernelHeader(llvm::ArrayRef<Definition> ops);

}  // namespace graphcc::custom_ops
