#include "hlo/transforms/gradient/activity.h"

#include "hlo/ir/ops.h"
#include "hlo/literal/constants.h"
#include "hlo/transforms/gradient/markers.h"
#include "llvm/ADT/SetVector.h"
#include "mlir/IR/TypeUtilities.h"

namespace graphcc::hlo::gradient {
namespace {

using mlir::Value;
using Values = llvm::SmallVector<Value>;

Values SourcesOfState(WhileOp loop, unsigned number) {
  return {loop->getOperand(number), Returned(loop.getBody())[number]};
}

// Norms are scaled by a power of two, which is a float's bits masked by those of infinity.
bool KeepsOnlyExponent(mlir::Operation* op) {
  if (!mlir::isa<AndOp>(op)) return false;
  auto bits = op->getOperand(0).getDefiningOp<BitcastConvertOp>();
  auto mask = op->getOperand(1).getDefiningOp<BitcastConvertOp>();
  if (!bits || !mask || bits.getOperand().getType() != mask.getOperand().getType()) return false;
  const auto pattern = mlir::dyn_cast_or_null<mlir::FloatAttr>(SplatValue(mask.getOperand()));
  return pattern && pattern.getValue().isInfinity();
}

bool IsStepFunction(mlir::Operation* op) {
  return KeepsOnlyExponent(op) ||
         mlir::isa<CeilOp, CompareOp, FloorOp, IsFiniteOp, RoundNearestEvenOp, RoundOp>(op) ||
         (mlir::isa<SignOp>(op) && !IsComplex(ElementTypeOf(op->getResult(0))));
}

// What `value` is computed from, other than by steps.
Values Sources(Value value) {
  if (auto argument = mlir::dyn_cast<mlir::BlockArgument>(value)) {
    auto loop = mlir::dyn_cast<WhileOp>(argument.getOwner()->getParentOp());
    return loop ? SourcesOfState(loop, argument.getArgNumber()) : Values();
  }
  mlir::Operation* op = value.getDefiningOp();
  const unsigned number = mlir::cast<mlir::OpResult>(value).getResultNumber();
  if (auto loop = mlir::dyn_cast<WhileOp>(op)) return SourcesOfState(loop, number);
  if (mlir::isa<CaseOp>(op)) {
    return llvm::map_to_vector(op->getRegions(),
                               [&](mlir::Region& branch) { return Returned(branch)[number]; });
  }
  if (mlir::isa<SortOp>(op)) return {op->getOperand(number)};
  if (const auto marker = ReadOverride(op)) return marker->inputs;
  if (IsStopGradient(op) || IsStepFunction(op)) return {};
  return ValuesReadBy(op);
}

// Nothing flows between floats and integers, except by a bit cast. Arithmetic on a float's bits is
// therefore active, and is refused for want of a rule instead of being taken for a constant.
bool Flows(Value from, Value to) {
  const mlir::Type source = mlir::getElementTypeOrSelf(from);
  const auto tensor = mlir::dyn_cast<mlir::RankedTensorType>(from.getType());
  if (IsBoolean(source) || (tensor && tensor.getNumElements() == 0)) return false;
  return IsInteger(source) == IsInteger(mlir::getElementTypeOrSelf(to)) ||
         to.getDefiningOp<BitcastConvertOp>();
}

}  // namespace

Activity::Activity(mlir::ValueRange inputs, mlir::ValueRange outputs) {
  llvm::SetVector<Value> useful(outputs.begin(), outputs.end());
  llvm::DenseMap<Value, llvm::SmallVector<Value, 2>> dependents;
  for (size_t next = 0; next < useful.size(); ++next) {
    const Value value = useful[next];
    for (const Value source : Sources(value)) {
      if (!Flows(source, value)) continue;
      useful.insert(source);
      dependents[source].push_back(value);
    }
  }
  for (Values pending(inputs); !pending.empty();) {
    const Value value = pending.pop_back_val();
    if (useful.contains(value) && active_.insert(value).second) pending.append(dependents[value]);
  }
}

}  // namespace graphcc::hlo::gradient
