#include "hlo/builder/gradient_markers.h"

#include "hlo/ir/ops.h"

namespace graphcc::hlo {
namespace {

CustomCallOp Mark(mlir::OpBuilder& builder, mlir::Location location, llvm::StringRef target,
                  mlir::TypeRange types, mlir::ValueRange operands) {
  return builder.create<CustomCallOp>(
      location, types, operands,
      builder.getNamedAttr("call_target_name", builder.getStringAttr(target)));
}

}  // namespace

mlir::Value StopGradient(mlir::OpBuilder& builder, mlir::Location location, mlir::Value value) {
  return Mark(builder, location, kStopGradientTarget, value.getType(), value).getResult(0);
}

mlir::ValueRange OverrideGradient(mlir::OpBuilder& builder, mlir::Location location,
                                  const GradientOverride& gradient) {
  llvm::SmallVector<mlir::Value> operands(gradient.outputs);
  llvm::append_range(operands, gradient.inputs);
  llvm::append_range(operands, gradient.captures);
  CustomCallOp call =
      Mark(builder, location, kOverrideGradientTarget, gradient.outputs.getTypes(), operands);
  call.setApiVersion(CustomCallApiVersion::API_VERSION_TYPED_FFI);
  call.setBackendConfigAttr(builder.getDictionaryAttr(
      {builder.getNamedAttr(kOverrideName, builder.getStringAttr(gradient.name)),
       builder.getNamedAttr(kOverrideInputCount,
                            builder.getIndexAttr(static_cast<int64_t>(gradient.inputs.size())))}));
  if (gradient.function) {
    call.setCalledComputationsAttr(
        builder.getArrayAttr(mlir::FlatSymbolRefAttr::get(gradient.function)));
  }
  return call.getResults();
}

}  // namespace graphcc::hlo
