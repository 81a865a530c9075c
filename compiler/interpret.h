#pragma once

#include <vector>

#include "compiler/frontends/model.h"
#include "compiler/pipeline.h"
#include "hlo/literal/literal.h"
#include "mlir/Support/LLVM.h"

namespace graphcc {

// Evaluates the model's core ops, with no optimisation: a second opinion on compiled code. Any
// state has its initial value.
mlir::FailureOr<std::vector<hlo::Literal>> Interpret(Model model,
                                                     llvm::ArrayRef<hlo::Literal> inputs,
                                                     const PassOptions& options);

}  // namespace graphcc
