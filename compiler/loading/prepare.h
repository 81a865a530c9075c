// The steps between a model that is loaded and bound, and one that can be compiled or interpreted.

#pragma once

#include <string>
#include <vector>

#include "compiler/custom_ops/library.h"
#include "compiler/frontends/model.h"
#include "compiler/loading/bindings.h"

namespace graphcc {

// Makes every shape static, ties custom calls to their kernels, and appends any gradients. `inputs`
// is as for Specialize.
mlir::LogicalResult Prepare(Model& model, const Bindings& bindings, const custom_ops::Library& ops,
                            llvm::ArrayRef<hlo::Literal> inputs = {});

// Prepares the model for the arrays in some files, and gives them. No files give none.
mlir::FailureOr<std::vector<hlo::Literal>> PrepareForInputs(Model& model, const Bindings& bindings,
                                                            const custom_ops::Library& ops,
                                                            llvm::ArrayRef<std::string> paths);

}  // namespace graphcc
