#include "backends/common/unrolled/size_estimator.h"

#include <algorithm>
#include <optional>

#include "backends/common/elementwise/elementwise_emitter.h"
#include "backends/common/unrolled/loop_plan.h"
#include "backends/common/unrolled/scalar_functions.h"
#include "hlo/analysis/counters.h"
#include "hlo/analysis/index_maps.h"
#include "hlo/ir/dims.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::codegen {
namespace {

using mlir::Value;

// Larger than any limit, but safe to add and to multiply by a number of steps.
constexpr int64_t kTooLarge = int64_t{1} << 32;
constexpr int64_t kMaxUnrolledSteps = 32;

int64_t SizeOfScalarRegion(mlir::Region& region) {
  int64_t size = 0;
  for (mlir::Operation& op : region.front().without_terminator()) {
    if (op.getNumResults() != 1 || hlo::RankOf(op.getResult(0)) != 0) return kTooLarge;
    if (mlir::isa<hlo::ConstantOp>(op) && IsPlainTensor(op.getResult(0))) continue;
    if (!CanEmitElementwise(&op)) return kTooLarge;
    size += CountInstructions(&op);
  }
  return std::max<int64_t>(size, 1);
}

}  // namespace

bool IsPlainTensor(Value value) {
  return mlir::isa<mlir::RankedTensorType>(value.getType()) && hlo::CountElements(value) > 0 &&
         !hlo::IsComplex(hlo::ElementTypeOf(value));
}

int64_t SizeEstimator::SizeOf(mlir::Operation* op) {
  if (!llvm::all_of(op->getOperands(), IsPlainTensor) ||
      !llvm::all_of(op->getResults(), [&](Value result) { return Fits(result); })) {
    return kTooLarge;
  }
  if (auto loop = mlir::dyn_cast<hlo::WhileOp>(op)) return SizeOfLoop(loop);
  if (mlir::isa<hlo::CaseOp>(op)) return SizeOfRegions(op);
  const int64_t size = SizeOfComputation(op);
  return size > limits_.op_size ? kTooLarge : size;
}

int64_t SizeEstimator::SizeOfKernel(hlo::WhileOp loop, llvm::SmallVector<unsigned>& in_place) {
  if (!llvm::all_of(loop->getOperands(), IsPlainTensor)) return kTooLarge;
  for (unsigned i = 0; i < loop->getNumOperands(); ++i) {
    if (CanUpdateInPlace(loop, i, in_memory_)) in_place.push_back(i);
  }
  const bool fits = llvm::all_of(loop->getResults(), [&](Value result) { return Fits(result); });
  const int64_t size = fits ? SizeOfRegions(loop) : kTooLarge;
  unrolled_steps_.erase(loop);
  in_memory_.clear();
  return size;
}

bool SizeEstimator::ShouldUnroll(hlo::WhileOp loop) {
  const std::optional<hlo::Counter> counter = hlo::FindCounter(loop);
  if (!counter || counter->steps > kMaxUnrolledSteps) return false;
  llvm::DenseSet<Value> stored;
  for (unsigned i = 0; i < loop->getNumOperands(); ++i) CanUpdateInPlace(loop, i, stored);
  return GainsFromUnrolling(*counter, [&](Value value) {
    return stored.contains(value) ||
           !loop->isAncestor(hlo::SkipViews(value).getParentRegion()->getParentOp());
  });
}

int64_t SizeEstimator::CountVectors(Value value) const {
  const int64_t bits = RegisterType(hlo::ElementTypeOf(value)).getIntOrFloatBitWidth();
  const int64_t lanes = limits_.vector_bytes * 8 / std::max<int64_t>(bits, 32);
  int64_t fewest = hlo::CountElements(value);
  for (const int64_t length : hlo::ShapeOf(value)) {
    fewest = std::min(fewest,
                      hlo::CountElements(value) / length * llvm::divideCeilSigned(length, lanes));
  }
  return std::min(fewest, kTooLarge);
}

bool SizeEstimator::Fits(Value value) const {
  return IsPlainTensor(value) &&
         (hlo::CountElements(value) <= limits_.tensor_elements || in_memory_.contains(value));
}

int64_t SizeEstimator::SizeOfRegions(mlir::Operation* op) {
  int64_t size = 1;
  for (mlir::Region& region : op->getRegions()) {
    for (mlir::Operation& inner : region.front().without_terminator()) {
      size += SizeOf(&inner);
      if (size > limits_.kernel_size) return kTooLarge;
    }
  }
  return size;
}

int64_t SizeEstimator::SizeOfLoop(hlo::WhileOp loop) {
  const int64_t size = SizeOfRegions(loop);
  const std::optional<hlo::Counter> counter = hlo::FindCounter(loop);
  unrolled_steps_.erase(loop);
  if (!counter || counter->steps > kMaxUnrolledSteps) return size;
  // Masks, and the work that they turn off, vanish.
  const int64_t unrolled = counter->steps * size / 3;
  if (unrolled > limits_.kernel_size / 3 || !GainsFromUnrolling(*counter, [&](Value value) {
        return !Fits(value) || in_memory_.contains(value);
      })) {
    return size;
  }
  unrolled_steps_[loop] = counter->steps;
  return unrolled;
}

int64_t SizeEstimator::SizeOfComputation(mlir::Operation* op) const {
  if (op->getNumResults() == 0) return kTooLarge;
  const Value result = op->getResult(0);
  const auto product = [](int64_t a, int64_t b) {
    return std::min(llvm::SaturatingMultiply<uint64_t>(a, b), uint64_t{kTooLarge});
  };
  if (CanEmitElementwise(op)) return product(CountVectors(result), CountInstructions(op));
  if (hlo::IsRearrangement(op)) return 0;
  return llvm::TypeSwitch<mlir::Operation*, int64_t>(op)
      .Case<hlo::ConstantOp, hlo::IotaOp>([](auto) { return 0; })
      .Case([&](hlo::PadOp pad) { return Fits(pad.getOperand()) ? CountVectors(pad) : kTooLarge; })
      .Case<hlo::ConcatenateOp, hlo::DynamicSliceOp>([&](auto) { return CountVectors(result); })
      .Case([&](hlo::GatherOp gather) {
        return CountVectors(result) + hlo::CountElements(gather.getStartIndices());
      })
      .Case([&](hlo::DynamicUpdateSliceOp update) { return CountVectors(update.getUpdate()); })
      .Case([&](hlo::ScatterOp scatter) -> int64_t {
        if (scatter.getNumResults() > 1) return kTooLarge;
        const int64_t size =
            CountVectors(scatter.getUpdates()[0]) + hlo::CountElements(scatter.getScatterIndices());
        return product(size, SizeOfScalarRegion(scatter.getUpdateComputation()));
      })
      .Case([&](hlo::ReduceOp reduce) {
        return product(CountVectors(reduce.getInputs()[0]), SizeOfScalarRegion(reduce.getBody()));
      })
      .Case([&](hlo::DotGeneralOp dot) {
        const hlo::Dims contracted = hlo::SelectDimensions(
            hlo::ShapeOf(dot.getLhs()), dot.getDotDimensionNumbers().getLhsContractingDimensions());
        return product(CountVectors(result), hlo::Product(contracted));
      })
      .Default(kTooLarge);
}

}  // namespace graphcc::codegen
