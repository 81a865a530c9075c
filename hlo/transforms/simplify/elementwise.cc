// Rules that hold for element-wise ops of every kind.

#include <cstdint>

#include "hlo/builder/builder.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "hlo/transforms/expand/regions/scalar_regions.h"
#include "hlo/transforms/simplify/match.h"
#include "hlo/transforms/simplify/rules.h"
#include "hlo/transforms/simplify/unit_dimensions.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::hlo::simplify {
namespace {

bool IsCommutative(Operation* op) { return op->hasTrait<mlir::OpTrait::IsCommutative>(); }

bool IsConstant(Value x) {
  if (auto broadcast = x.getDefiningOp<BroadcastInDimOp>()) x = broadcast.getOperand();
  return x.getDefiningOp<ConstantOp>() != nullptr;
}

// Other rules then need to look on one side only.
Value ConstantToTheRight(HloBuilder& b, Operation* op) {
  const Value lhs = op->getOperand(0);
  const Value rhs = op->getOperand(1);
  const bool splat_first = AsSplat(lhs) && !AsSplat(rhs);
  const bool constant_first = IsConstant(lhs) && !IsConstant(rhs);
  return splat_first || constant_first ? CopyWithShape(b, op, {rhs, lhs}, ShapeOf(lhs)) : Value();
}

// Of the broadcasts among the operands of `op`, the one with the largest source.
BroadcastInDimOp LargestBroadcast(Operation* op) {
  BroadcastInDimOp largest;
  for (const Value operand : op->getOperands()) {
    auto broadcast = Producer<BroadcastInDimOp>(operand);
    if (!broadcast || RankOf(operand) == 0) continue;
    if (!largest || CountElements(broadcast.getOperand()) > CountElements(largest.getOperand())) {
      largest = broadcast;
    }
  }
  return largest;
}

// Whether `x` is constant along every dimension along which `frame` is.
bool VariesWithin(Value x, BroadcastInDimOp frame) {
  if (RankOf(x) == 0 || AsSplat(x)) return true;
  auto broadcast = Producer<BroadcastInDimOp>(x);
  const auto places = WidePlaces(frame);
  return broadcast && llvm::all_of(WidePlaces(broadcast), [&](int64_t place) {
           return llvm::is_contained(places, place);
         });
}

// The value from which `frame` would broadcast `x`. A scalar stays one.
Value BeforeBroadcast(HloBuilder& b, Value x, BroadcastInDimOp frame) {
  const DimsRef shape = ShapeOf(frame.getOperand());
  if (RankOf(x) == 0) return x;
  if (auto splat = AsSplat(x)) {
    return b.create<ConstantOp>(splat.resizeSplat(TensorTypeOf(x).clone(shape)));
  }
  auto broadcast = x.getDefiningOp<BroadcastInDimOp>();
  return BroadcastWide(b, broadcast.getOperand(), shape,
                       IndicesIn(frame.getBroadcastDimensions(), WidePlaces(broadcast)));
}

// f(broadcast(x), broadcast(y)) = broadcast(f(x, y)), where that is less work.
Value ComputeBeforeBroadcast(HloBuilder& b, Operation* op) {
  BroadcastInDimOp frame = LargestBroadcast(op);
  if (!frame || CountElements(frame.getOperand()) == CountElements(frame)) return {};
  if (!llvm::all_of(op->getOperands(), [&](Value x) { return VariesWithin(x, frame); })) return {};

  Values operands;
  for (const Value x : op->getOperands()) operands.push_back(BeforeBroadcast(b, x, frame));
  const Value small = CopyWithShape(b, op, operands, ShapeOf(frame.getOperand()));
  return b.Broadcast(small, ShapeOf(frame), frame.getBroadcastDimensions());
}

// A reduction over no dimensions, or over unit ones, applies its body once to each element. The
// initial value need not be an identity, so it still takes part.
Values ReduceSingleElements(HloBuilder& b, ReduceOp op) {
  const Value result = op.getResult(0);
  if (CountElements(op.getInputs()[0]) != CountElements(result) || !IsScalarized(op.getBody())) {
    return {};
  }
  Values arguments(op.getInitValues());
  for (const Value input : op.getInputs()) arguments.push_back(b.Reshape(input, ShapeOf(result)));
  for (auto [argument, parameter] : llvm::zip_equal(arguments, op.getBody().getArguments())) {
    argument = b.BroadcastLike(b.Convert(argument, ElementTypeOf(parameter)), result);
  }
  return ApplyRegion(b, op.getBody(), arguments);
}

}  // namespace

void AddElementwiseRules(Rules& rules) {
  rules.Add(IsCommutative, ConstantToTheRight);
  rules.Add(IsElementwise, ComputeBeforeBroadcast);
  rules.Add(ReduceSingleElements);
}

}  // namespace graphcc::hlo::simplify
