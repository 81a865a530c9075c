#include "backends/common/loop_steps.h"

#include "hlo/analysis/counters.h"
#include "mlir/IR/Builders.h"

namespace graphcc::codegen {
namespace {

constexpr llvm::StringLiteral kSteps = "hlo.steps";

}  // namespace

mlir::LogicalResult NoteLoopSteps(mlir::ModuleOp module) {
  mlir::Builder b(module);
  module.walk([&](hlo::WhileOp loop) {
    const std::optional<hlo::Counter> counter = hlo::FindCounter(loop);
    if (!counter) return;
    const mlir::NamedAttribute steps(kSteps, b.getI64IntegerAttr(counter->steps));
    loop->setLoc(b.getFusedLoc(loop.getLoc(), b.getDictionaryAttr(steps)));
  });
  return mlir::success();
}

std::optional<int64_t> LoopSteps(hlo::WhileOp loop) {
  if (const std::optional<hlo::Counter> counter = hlo::FindCounter(loop)) return counter->steps;
  const auto noted = mlir::dyn_cast<mlir::FusedLocWith<mlir::DictionaryAttr>>(loop.getLoc());
  const auto steps = noted ? noted.getMetadata().getAs<mlir::IntegerAttr>(kSteps) : nullptr;
  return steps ? std::optional(steps.getInt()) : std::nullopt;
}

}  // namespace graphcc::codegen
