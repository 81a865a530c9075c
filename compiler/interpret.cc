#include "compiler/interpret.h"

#include "compiler/custom_ops/loaded_kernels.h"
#include "compiler/pipeline.h"
#include "hlo/evaluator/evaluator.h"

namespace graphcc {

mlir::FailureOr<std::vector<hlo::Literal>> Interpret(Model model,
                                                     llvm::ArrayRef<hlo::Literal> inputs,
                                                     const PassOptions& options) {
  if (failed(ExpandToCore(*model.module, options))) return mlir::failure();
  options.observers.starting("interpreting");
  std::vector<hlo::Literal> arguments = inputs;
  llvm::append_range(arguments, model.state);
  custom_ops::KernelRunner kernels;
  auto results = hlo::Evaluate(model.MainFunction(), arguments, [&](auto* call, auto operands) {
    return kernels.Run(call, operands);
  });
  if (succeeded(results)) results->resize(results->size() - model.state.size());
  return results;
}

}  // namespace graphcc
