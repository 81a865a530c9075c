// Turns a model into one that also gives gradients.

#pragma once

#include "compiler/frontends/model.h"
#include "compiler/gradients/options.h"
#include "mlir/Support/LLVM.h"

namespace graphcc {

// Appends an output for each input that ApplyBindings chose, and any cotangent inputs. The model
// must be specialised, and `options` must name an input.
mlir::LogicalResult AppendGradients(Model& model, const GradientOptions& options,
                                    const Platform& platform);

}  // namespace graphcc
