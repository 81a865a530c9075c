#include "compiler/gradients/gradients.h"

#include "compiler/diagnostics.h"

namespace graphcc {

mlir::LogicalResult AppendGradients(Model& model, const GradientOptions& options,
                                    const Platform& /*platform*/) {
  if (options.inputs.empty()) return mlir::success();
  return EmitError(*model.module->getContext()) << "--grad is not supported yet";
}

}  // namespace graphcc
