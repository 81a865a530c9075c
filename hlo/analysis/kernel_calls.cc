#include "hlo/analysis/kernel_calls.h"

#include "hlo/ir/ops.h"
#include "mlir/IR/Builders.h"

namespace graphcc::hlo {
namespace {

// An array of the fields of a KernelCall.
constexpr llvm::StringLiteral kKernelAttribute = "graphcc.kernel";

}  // namespace

void SetKernelCall(mlir::Operation* op, const std::optional<KernelCall>& call) {
  op->removeAttr(kKernelAttribute);
  if (!call) return;
  mlir::Builder b(op->getContext());
  op->setAttr(kKernelAttribute,
              b.getArrayAttr({b.getStringAttr(call->op_name), b.getStringAttr(call->symbol),
                              b.getI64IntegerAttr(call->number), b.getI64IntegerAttr(call->state),
                              call->arguments}));
}

std::optional<KernelCall> KernelCallOf(mlir::Operation* op) {
  if (!IsKernelCall(op)) return std::nullopt;
  const auto fields = op->getAttrOfType<mlir::ArrayAttr>(kKernelAttribute);
  return KernelCall{.op_name = mlir::cast<mlir::StringAttr>(fields[0]),
                    .symbol = mlir::cast<mlir::StringAttr>(fields[1]),
                    .number = mlir::cast<mlir::IntegerAttr>(fields[2]).getInt(),
                    .state = mlir::cast<mlir::IntegerAttr>(fields[3]).getInt(),
                    .arguments = mlir::cast<mlir::ArrayAttr>(fields[4])};
}

bool IsKernelCall(mlir::Operation* op) {
  return mlir::isa<CustomCallOp>(op) && op->hasAttr(kKernelAttribute);
}

bool HoldsKernelCall(mlir::Operation* op) {
  const auto visit = [](CustomCallOp call) {
    return IsKernelCall(call) ? mlir::WalkResult::interrupt() : mlir::WalkResult::advance();
  };
  return op->walk(visit).wasInterrupted();
}

}  // namespace graphcc::hlo
