#pragma once

#include <string>

#include "compiler/custom_ops/definition.h"
#include "llvm/ADT/ArrayRef.h"

namespace graphcc::custom_ops {

// A Python module with a function for each op, which puts it into a JAX or TensorFlow graph.
std::string GeneratePythonWrappers(llvm::ArrayRef<Definition> ops);

}  // namespace graphcc::custom_ops
