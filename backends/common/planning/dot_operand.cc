#include "backends/common/planning/dot_operand.h"

#include "hlo/ir/plan_ops.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::codegen {

using hlo::Dims;
using hlo::Join;
using hlo::Sequence;

DotOperand DotOperand::Lhs(hlo::DotGeneralOp op) {
  const hlo::DotDimensionNumbersAttr dims = op.getDotDimensionNumbers();
  return {op.getLhs(), Dims(dims.getLhsBatchingDimensions()),
          Dims(dims.getLhsContractingDimensions()), op.getLhsFreeDimensions()};
}

DotOperand DotOperand::Rhs(hlo::DotGeneralOp op) {
  const hlo::DotDimensionNumbersAttr dims = op.getDotDimensionNumbers();
  return {op.getRhs(), Dims(dims.getRhsBatchingDimensions()),
          Dims(dims.getRhsContractingDimensions()), op.getRhsFreeDimensions()};
}

bool DotOperand::RunsAlong(const Dims& dimensions) const {
  int64_t minor = hlo::RankOf(value) - 1;
  while (minor > 0 && hlo::ShapeOf(value)[minor] == 1) --minor;
  return llvm::is_contained(dimensions, minor);
}

bool DotOperand::IsWindowed() const {
  return hlo::SkipViews(value).getDefiningOp<hlo::UnfoldOp>() != nullptr;
}

DotOperand DotOperand::WithDepthLast(hlo::HloBuilder& b) const {
  return {.value = b.Transpose(value, Join(batch, free, contracting)),
          .batch = Sequence(0, batch.size()),
          .contracting = Sequence(batch.size() + free.size(), contracting.size()),
          .free = Sequence(batch.size(), free.size())};
}

void FollowMemoryOfLhs(DotOperand& lhs, DotOperand& rhs) {
  if (lhs.IsWindowed()) return;
  Dims order = Sequence(0, lhs.contracting.size());
  llvm::sort(order, [&](int64_t i, int64_t j) { return lhs.contracting[i] < lhs.contracting[j]; });
  lhs.contracting = hlo::SelectDimensions(lhs.contracting, order);
  rhs.contracting = hlo::SelectDimensions(rhs.contracting, order);
}

bool IsWantedTransposed(hlo::DotGeneralOp op) {
  auto transpose = op->hasOneUse() ? mlir::dyn_cast<hlo::TransposeOp>(*op->user_begin()) : nullptr;
  const DotOperand lhs = DotOperand::Lhs(op);
  return transpose && transpose.getPermutation().back() + 1 ==
                          static_cast<int64_t>(lhs.batch.size() + lhs.free.size());
}

mlir::Value UndoSwap(hlo::HloBuilder& b, hlo::DotGeneralOp op, mlir::Value product) {
  const DotOperand lhs = DotOperand::Lhs(op);
  const size_t batch = lhs.batch.size();
  const size_t columns = op.getRhsFreeDimensions().size();
  return b.Transpose(product, Join(Sequence(0, batch), Sequence(batch + columns, lhs.free.size()),
                                   Sequence(batch, columns)));
}

bool AsksForFullPrecision(hlo::DotGeneralOp op) {
  const mlir::ArrayAttr config = op.getPrecisionConfigAttr();
  return op.getAlgorithmAttr() ||
         (config && llvm::any_of(config.getAsRange<hlo::PrecisionAttr>(), [](auto precision) {
            return precision.getValue() == hlo::Precision::HIGHEST;
          }));
}

}  // namespace graphcc::codegen
