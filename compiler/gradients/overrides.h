// Reads the files that --gradient names.

#pragma once

#include "compiler/frontends/model.h"
#include "compiler/gradients/options.h"

namespace graphcc {

// Inlines the calls in `module`, whose shapes are static, and gives each override marker of one of
// these names the function in its file, specialised to the node's shapes.
mlir::LogicalResult SupplyOverrides(mlir::ModuleOp module,
                                    llvm::ArrayRef<GradientOptions::Override> overrides,
                                    const Platform& platform);

}  // namespace graphcc
