// Reads the files that --gradient and op definitions name.

#pragma once

#include "compiler/frontends/model.h"
#include "compiler/gradients/options.h"

namespace graphcc {

// Inlines the calls in `module`, whose shapes are static, and gives each override marker that
// `options` names the function in its file, specialised to the node's shapes.
mlir::LogicalResult SupplyOverrides(mlir::ModuleOp module, const GradientOptions& options,
                                    const Platform& platform);

}  // namespace graphcc
