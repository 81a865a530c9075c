#pragma once

#include "compiler/custom_ops/library.h"
#include "compiler/gradients/options.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphcc::custom_ops {

// Puts a gradient override, with the op's name, around each bound call whose definition has a
// gradient. Where that is a file, it joins `options` unless the user has given another.
mlir::LogicalResult AttachGradients(mlir::ModuleOp module, const Library& library,
                                    GradientOptions& options);

}  // namespace graphcc::custom_ops
