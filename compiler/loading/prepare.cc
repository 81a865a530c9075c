#include "compiler/loading/prepare.h"

#include "compiler/arrays/array_files.h"
#include "compiler/custom_ops/attach_gradients.h"
#include "compiler/custom_ops/bind_calls.h"
#include "compiler/diagnostics.h"
#include "compiler/gradients/gradients.h"
#include "compiler/loading/input_shapes.h"

namespace graphcc {

mlir::LogicalResult Prepare(Model& model, const Bindings& bindings, const custom_ops::Library& ops,
                            llvm::ArrayRef<hlo::Literal> inputs) {
  const auto bind = [&] {
    return custom_ops::BindCalls(*model.module, ops, bindings.platform.name);
  };
  custom_ops::MarkEffects(*model.module, ops);
  if (failed(Specialize(model, inputs)) || failed(bind())) return mlir::failure();
  GradientOptions gradients = bindings.gradients;
  if (gradients.inputs.empty()) return mlir::success();
  if (failed(custom_ops::AttachGradients(*model.module, ops, gradients)) ||
      failed(AppendGradients(model, gradients, bindings.platform))) {
    return mlir::failure();
  }
  return bind();  // The gradients may call custom ops too.
}

mlir::FailureOr<std::vector<hlo::Literal>> PrepareForInputs(Model& model, const Bindings& bindings,
                                                            const custom_ops::Library& ops,
                                                            llvm::ArrayRef<std::string> paths) {
  const auto read = [&](Surplus surplus) -> mlir::FailureOr<std::vector<hlo::Literal>> {
    if (paths.empty()) return std::vector<hlo::Literal>();
    return Reported(*model.module->getContext(),
                    ReadInputs(paths, model.GetSignature().inputs, surplus));
  };
  // Cotangents become inputs only once the outputs' shapes are known.
  const bool gains_inputs = bindings.gradients.cotangents;
  auto inputs = read(gains_inputs ? Surplus::kAllowed : Surplus::kRefused);
  if (failed(inputs) || failed(Prepare(model, bindings, ops, *inputs))) return mlir::failure();
  return gains_inputs ? read(Surplus::kRefused) : inputs;
}

}  // namespace graphcc
