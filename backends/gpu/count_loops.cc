#include "backends/gpu/count_loops.h"

#include "hlo/analysis/counters.h"
#include "mlir/IR/Builders.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace graphcc::gpu {
namespace {

constexpr llvm::StringLiteral kStepsAttribute = "hlo.known_steps";

}  // namespace

mlir::LogicalResult CountLoops(mlir::ModuleOp module) {
  module.walk([](hlo::WhileOp loop) {
    // A counted loop does not run its condition.
    if (!llvm::all_of(llvm::make_pointer_range(loop.getCond().front()), mlir::isMemoryEffectFree))
      return;
    if (const std::optional<hlo::Counter> counter = hlo::FindCounter(loop)) {
      loop->setAttr(kStepsAttribute, mlir::Builder(loop).getI64IntegerAttr(counter->steps));
    }
  });
  return mlir::success();
}

std::optional<int64_t> KnownSteps(hlo::WhileOp loop) {
  const auto steps = loop->getAttrOfType<mlir::IntegerAttr>(kStepsAttribute);
  return steps ? std::optional(steps.getInt()) : std::nullopt;
}

}  // namespace graphcc::gpu
