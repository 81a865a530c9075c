#include "compiler/running/run.h"

#include <utility>

#include "compiler/custom_ops/loaded_kernels.h"
#include "compiler/diagnostics.h"
#include "compiler/pipeline.h"
#include "hlo/evaluator/evaluator.h"

namespace graphcc {

mlir::FailureOr<Executable> CompileAndLoad(Model model, const Arrays& inputs,
                                           const RunOptions& options) {
  mlir::MLIRContext& context = *model.module->getContext();
  auto compilation = Compile(std::move(model), options.machines, options.compile);
  if (failed(compilation)) return mlir::failure();
  options.compile.observers.starting("");  // The kernels of custom ops may print.
  return Reported(context, Executable::Load(std::move(*compilation), options.threads, inputs));
}

mlir::FailureOr<Arrays> RunCompiled(Model model, const Arrays& inputs, const RunOptions& options) {
  mlir::MLIRContext& context = *model.module->getContext();
  auto executable = CompileAndLoad(std::move(model), inputs, options);
  if (failed(executable) || failed(Reported(context, executable->Invoke()))) return mlir::failure();
  return Reported(context, executable->Outputs());
}

mlir::FailureOr<Arrays> Interpret(Model model, const Arrays& inputs, const RunOptions& options) {
  const PassOptions passes = {options.compile.verify, options.compile.observers};
  if (failed(ExpandToCore(*model.module, passes))) return mlir::failure();
  passes.observers.starting("interpreting");
  Arrays arguments = inputs;
  llvm::append_range(arguments, model.state);
  custom_ops::KernelRunner kernels;
  auto results = hlo::Evaluate(model.MainFunction(), arguments, [&](auto* call, auto operands) {
    return kernels.Run(call, operands);
  });
  if (succeeded(results)) results->resize(results->size() - model.state.size());
  return results;
}

}  // namespace graphcc
