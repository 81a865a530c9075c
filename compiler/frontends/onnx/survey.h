#pragma once

#include "compiler/frontends/extensions.h"
#include "compiler/frontends/onnx/file.h"
#include "mlir/IR/Location.h"
#include "mlir/Support/LLVM.h"

namespace graphcc::onnx {

// Checks what needs no shapes: that the graphs are well formed, and that graphcc supports their ops
// and the types of the inputs and outputs. One message lists everything that it does not support.
mlir::LogicalResult Survey(const proto::ModelProto& model, const CustomOps* ops,
                           mlir::Location location);

}  // namespace graphcc::onnx
