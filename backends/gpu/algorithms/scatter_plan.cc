#include "backends/gpu/algorithms/scatter_plan.h"

#include "backends/common/kernel/identities.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::gpu {
namespace {

using hlo::Dims;

// One thread is done with so few as soon as several would be.
constexpr int64_t kFewRivals = 4;
// An atomic update of a narrower element rewrites the word around it, which must be in the tensor.
constexpr int64_t kWordBytes = 4;

bool TakesAnyOrder(mlir::Operation* reducer, const Target& target) {
  if (mlir::isa<hlo::AddOp, hlo::MulOp>(reducer)) {
    return !target.deterministic || !hlo::IsFloat(hlo::ElementTypeOf(reducer->getResult(0)));
  }
  return mlir::isa<hlo::AndOp, hlo::MaxOp, hlo::MinOp, hlo::OrOp, hlo::XorOp>(reducer);
}

}  // namespace

Dims DimensionsInResult(hlo::ScatterOp op) {
  const auto numbers = op.getScatterDimensionNumbers();
  Dims dimensions(hlo::RankOf(op.getUpdates().front()), -1);
  const Dims windowed =
      hlo::DimensionsExcept(hlo::RankOf(op.getResult(0)), numbers.getInsertedWindowDims(),
                            numbers.getInputBatchingDims());
  for (auto [from, to] : llvm::zip_equal(numbers.getUpdateWindowDims(), windowed)) {
    dimensions[from] = to;
  }
  const Dims scattered =
      hlo::DimensionsExcept(std::ssize(dimensions), numbers.getUpdateWindowDims());
  for (auto [from, to] :
       llvm::zip_equal(numbers.getScatterIndicesBatchingDims(), numbers.getInputBatchingDims())) {
    dimensions[scattered[from > numbers.getIndexVectorDim() ? from - 1 : from]] = to;
  }
  return dimensions;
}

Dims FixedDimensions(hlo::ScatterOp op) {
  const auto numbers = op.getScatterDimensionNumbers();
  const Dims in_result = DimensionsInResult(op);
  Dims fixed(numbers.getUpdateWindowDims());
  llvm::erase_if(fixed, [&](int64_t d) {
    return llvm::is_contained(numbers.getScatterDimsToOperandDims(), in_result[d]) &&
           hlo::ShapeOf(op.getUpdates().front())[d] < hlo::ShapeOf(op.getResult(0))[in_result[d]];
  });
  return fixed;
}

Dims RivalShape(hlo::ScatterOp op) {
  Dims shape(hlo::ShapeOf(op.getUpdates().front()));
  const Dims fixed = FixedDimensions(op);
  const Dims in_result = DimensionsInResult(op);
  const auto batching = op.getScatterDimensionNumbers().getInputBatchingDims();
  int64_t windows = 1;
  for (int64_t d = 0; d < std::ssize(shape); ++d) {
    if (in_result[d] < 0) windows *= shape[d];
    if (llvm::is_contained(fixed, d) || llvm::is_contained(batching, in_result[d])) shape[d] = 1;
  }
  return windows <= 1 || op.getUniqueIndices() || hlo::Product(shape) == 0 ? Dims(shape.size(), 1)
                                                                           : shape;
}

llvm::SmallVector<mlir::Operation*> AtomicReducers(hlo::ScatterOp op, const Target& target) {
  if (hlo::Product(RivalShape(op)) <= kFewRivals) return {};
  auto reducers = codegen::SeparateReducers(op.getUpdateComputation());
  for (auto [reducer, type] : llvm::zip(reducers, op.getResultTypes())) {
    if (!TakesAnyOrder(reducer, target) || hlo::ByteSize(type) % kWordBytes != 0) return {};
  }
  return reducers;
}

}  // namespace graphcc::gpu
