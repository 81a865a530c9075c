#include "hlo/transforms/gradient/markers.h"

#include "hlo/ir/ops.h"

namespace graphcc::hlo::gradient {
namespace {

bool Calls(mlir::Operation* op, llvm::StringRef target) {
  auto call = mlir::dyn_cast<CustomCallOp>(op);
  return call && call.getCallTargetName() == target;
}

bool IsMarker(mlir::Operation* op) {
  return IsStopGradient(op) || Calls(op, kOverrideGradientTarget);
}

bool ReturnsFirstOperands(mlir::Operation* op) {
  return llvm::equal(op->getResultTypes(),
                     op->getOperands().take_front(op->getNumResults()).getTypes());
}

}  // namespace

bool IsStopGradient(mlir::Operation* op) { return Calls(op, kStopGradientTarget); }

std::optional<GradientOverride> ReadOverride(mlir::Operation* op) {
  if (!Calls(op, kOverrideGradientTarget) || !ReturnsFirstOperands(op)) return std::nullopt;
  auto call = mlir::cast<CustomCallOp>(op);
  const auto config = mlir::dyn_cast_or_null<mlir::DictionaryAttr>(call.getBackendConfigAttr());
  if (!config) return std::nullopt;
  const auto name = config.getAs<mlir::StringAttr>(kOverrideName);
  const auto count = config.getAs<mlir::IntegerAttr>(kOverrideInputCount);
  const mlir::ValueRange rest = op->getOperands().drop_front(op->getNumResults());
  if (!name || !count || count.getValue().ugt(rest.size())) return std::nullopt;

  GradientOverride result = {.name = name.getValue(),
                             .inputs = rest.take_front(count.getValue().getZExtValue()),
                             .outputs = op->getOperands().take_front(op->getNumResults()),
                             .captures = rest.drop_front(count.getValue().getZExtValue())};
  if (const mlir::ArrayAttr called = call.getCalledComputationsAttr(); called && !called.empty()) {
    result.function = mlir::SymbolTable::lookupNearestSymbolFrom<mlir::func::FuncOp>(
        op, mlir::cast<mlir::FlatSymbolRefAttr>(called[0]));
  }
  return result;
}

mlir::LogicalResult CheckMarkers(mlir::Operation* root) {
  const mlir::WalkResult result = root->walk([](CustomCallOp call) -> mlir::WalkResult {
    if (!IsMarker(call) || ReadOverride(call) ||
        (IsStopGradient(call) && ReturnsFirstOperands(call))) {
      return mlir::success();
    }
    return mlir::emitError(call.getLoc())
           << "the call to @" << call.getCallTargetName() << " is not a valid gradient marker";
  });
  return mlir::failure(result.wasInterrupted());
}

void EraseMarkers(mlir::Operation* root) {
  root->walk([](CustomCallOp call) {
    if (!IsMarker(call)) return;
    call->replaceAllUsesWith(call->getOperands().take_front(call.getNumResults()));
    call.erase();
  });
}

}  // namespace graphcc::hlo::gradient
