// One call of a prepared model, inside this process. Any state has its initial value.

#pragma once

#include <vector>

#include "compiler/compile.h"
#include "compiler/frontends/model.h"
#include "compiler/running/executable.h"
#include "hlo/literal/literal.h"
#include "mlir/Support/LLVM.h"

namespace graphcc {

using Arrays = std::vector<hlo::Literal>;

struct RunOptions {
  llvm::SmallVector<llvm::TargetMachine*> machines;
  CompileOptions compile;
  int threads = 1;
};

mlir::FailureOr<Executable> CompileAndLoad(Model model, const Arrays& inputs,
                                           const RunOptions& options);

mlir::FailureOr<Arrays> RunCompiled(Model model, const Arrays& inputs, const RunOptions& options);

// Evaluates the model's core ops, with no optimisation: a second opinion on compiled code.
mlir::FailureOr<Arrays> Interpret(Model model, const Arrays& inputs, const RunOptions& options);

}  // namespace graphcc
