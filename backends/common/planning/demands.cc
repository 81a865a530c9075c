#include "backends/common/planning/demands.h"

#include "hlo/ir/plan_ops.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::codegen {

Frequency FrequencyOfRead(mlir::OpOperand& operand, mlir::Operation* reader) {
  if (auto dot = mlir::dyn_cast<hlo::PackedDotOp>(reader)) {
    return &operand == &dot.getLhsMutable() ? Frequency::kInMatrixLoop : Frequency::kOnce;
  }
  if (operand.getOwner() != reader) return Frequency::kRepeatedly;  // Captured by a region.
  if (mlir::isa<hlo::ScatterOp>(reader)) return Frequency::kOnce;
  const bool is_spread = mlir::isa<hlo::BroadcastInDimOp, hlo::GatherOp, hlo::UnfoldOp>(reader) ||
                         hlo::RankOf(operand.get()) == 0;
  return is_spread && hlo::CountElements(operand.get()) < hlo::CountElements(reader->getResult(0))
             ? Frequency::kRepeatedly
             : Frequency::kOnce;
}

bool HasWholeVectors(mlir::Value value) {
  constexpr int64_t kVectorElements = 8;
  return hlo::RankOf(value) > 0 && hlo::ShapeOf(value).back() % kVectorElements == 0;
}

Coverage CoverageOfRead(mlir::OpOperand& operand, mlir::Operation* reader, const Demand& demand) {
  if (FrequencyOfRead(operand, reader) != Frequency::kOnce) return Coverage::kUnknown;
  if (KeepsOrder(reader)) return demand.coverage;
  if (mlir::isa<hlo::TransposeOp>(reader) && KeepsRows(reader) && HasWholeVectors(operand.get())) {
    return demand.coverage >= Coverage::kInRuns ? Coverage::kInRuns : Coverage::kUnknown;
  }
  auto reduce = mlir::dyn_cast<hlo::ReduceOp>(reader);
  return reduce && operand.getOperandNumber() < reduce.getInputs().size() ? Coverage::kEachOnce
                                                                          : Coverage::kUnknown;
}

bool KeepsOrder(mlir::Operation* op) {
  return hlo::IsElementwise(op) || mlir::isa<hlo::ReshapeOp>(op);
}

bool KeepsRows(mlir::Operation* op) {
  if (auto transpose = mlir::dyn_cast<hlo::TransposeOp>(op)) {
    const llvm::ArrayRef<int64_t> permutation = transpose.getPermutation();
    return permutation.empty() || permutation.back() == std::ssize(permutation) - 1;
  }
  if (mlir::isa<hlo::ReshapeOp>(op)) {
    hlo::Unknowns unknowns;
    return llvm::all_of(hlo::SourceCoordinates(op, unknowns.Inside(hlo::ShapeOf(op->getResult(0)))),
                        [](const hlo::Index& index) { return index.complexity() == 0; });
  }
  return hlo::IsRearrangement(op);
}

}  // namespace graphcc::codegen
