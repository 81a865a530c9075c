#pragma once

#include "hlo/transforms/expand/expr/expr.h"

namespace graphcc::onnx {

// A float `x` as `element`, with whatever lies beyond that type's finite range at the nearest end.
hlo::Expr SaturatingCast(hlo::Expr x, mlir::Type element);

}  // namespace graphcc::onnx
