#include "compiler/frontends/lowering/past_markers.h"

#include "hlo/builder/gradient_markers.h"
#include "hlo/ir/ops.h"
#include "llvm/ADT/SetVector.h"

namespace graphcc::lowering {
namespace {

mlir::Value Unmarked(mlir::Value value) {
  while (auto call = value.getDefiningOp<hlo::CustomCallOp>()) {
    const llvm::StringRef target = call.getCallTargetName();
    if (target != hlo::kStopGradientTarget && target != hlo::kOverrideGradientTarget) break;
    value = call->getOperand(mlir::cast<mlir::OpResult>(value).getResultNumber());
  }
  return value;
}

}  // namespace

PastMarkers::PastMarkers(mlir::Value value) : value_(Unmarked(value)) {
  llvm::SetVector<mlir::Operation*> sources;
  if (mlir::Operation* op = value_.getDefiningOp()) sources.insert(op);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (size_t i = 0; i < sources.size(); ++i) {
    sources[i]->walk([&](mlir::Operation* reader) {
      for (mlir::OpOperand& use : reader->getOpOperands()) {
        if (const mlir::Value plain = Unmarked(use.get()); plain != use.get()) {
          marked_.emplace_back(&use, use.get());
          use.set(plain);
        }
        if (mlir::Operation* op = use.get().getDefiningOp()) sources.insert(op);
      }
    });
  }
}

PastMarkers::~PastMarkers() {
  for (const auto& [use, value] : marked_) use->set(value);
}

}  // namespace graphcc::lowering
