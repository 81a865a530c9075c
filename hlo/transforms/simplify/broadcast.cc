// Merges broadcasts with the shape ops around them. A broadcast that comes last is free: a fusion
// reads through it.

#include <cstdint>

#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "hlo/transforms/simplify/match.h"
#include "hlo/transforms/simplify/rules.h"
#include "hlo/transforms/simplify/unit_dimensions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace graphcc::hlo::simplify {
namespace {

Value BroadcastIsBroadcastInDim(HloBuilder& b, BroadcastOp op) {
  const Value x = op.getOperand();
  return b.Broadcast(x, ShapeOf(op), Sequence(RankOf(op) - RankOf(x), RankOf(x)));
}

Value BroadcastOfBroadcast(HloBuilder& b, BroadcastInDimOp op) {
  auto inner = Producer<BroadcastInDimOp>(op.getOperand());
  if (!inner) return {};
  return b.Broadcast(inner.getOperand(), ShapeOf(op),
                     SelectDimensions(op.getBroadcastDimensions(), inner.getBroadcastDimensions()));
}

// A broadcast that repeats nothing is a reshape, or with reordered dimensions a transpose.
Value BroadcastWithoutRepeats(HloBuilder& b, BroadcastInDimOp op) {
  const Value x = op.getOperand();
  if (CountElements(x) != CountElements(op)) return {};
  if (llvm::is_sorted(WidePlaces(op))) return b.Reshape(x, ShapeOf(op));
  if (RankOf(x) != RankOf(op)) return {};
  return b.Transpose(x, InversePermutation(op.getBroadcastDimensions()));
}

Value BroadcastOfUnitReshape(HloBuilder& b, BroadcastInDimOp op) {
  auto reshape = Producer<ReshapeOp>(op.getOperand());
  if (!reshape || !KeepsWideDimensions(reshape)) return {};
  const Value x = reshape.getOperand();
  const auto dimensions = PlaceUnitDimensions(ShapeOf(x), WidePlaces(op), RankOf(op));
  return dimensions ? b.Broadcast(x, ShapeOf(op), *dimensions) : Value();
}

Value UnitReshapeOfBroadcast(HloBuilder& b, ReshapeOp op) {
  auto broadcast = Producer<BroadcastInDimOp>(op.getOperand());
  if (!broadcast || !KeepsWideDimensions(op)) return {};
  const auto among_wide = IndicesIn(WideDimensions(ShapeOf(broadcast)), WidePlaces(broadcast));
  return BroadcastWide(b, broadcast.getOperand(), ShapeOf(op),
                       SelectDimensions(WideDimensions(ShapeOf(op)), among_wide));
}

Value ReshapeOfRepeatedElement(HloBuilder& b, ReshapeOp op) {
  auto broadcast = Producer<BroadcastInDimOp>(op.getOperand());
  if (!broadcast || CountElements(broadcast.getOperand()) != 1) return {};
  return BroadcastWide(b, broadcast.getOperand(), ShapeOf(op), {});
}

Value TransposeOfBroadcast(HloBuilder& b, TransposeOp op) {
  auto broadcast = Producer<BroadcastInDimOp>(op.getOperand());
  if (!broadcast) return {};
  return b.Broadcast(broadcast.getOperand(), ShapeOf(op),
                     IndicesIn(op.getPermutation(), broadcast.getBroadcastDimensions()));
}

Value SliceOfBroadcast(HloBuilder& b, SliceOp op) {
  auto broadcast = Producer<BroadcastInDimOp>(op.getOperand());
  if (!broadcast) return {};
  const Value x = broadcast.getOperand();
  const DimsRef places = broadcast.getBroadcastDimensions();
  llvm::SmallVector<int64_t> starts(RankOf(x), 0);
  llvm::SmallVector<int64_t> limits(RankOf(x), 1);
  llvm::SmallVector<int64_t> strides(RankOf(x), 1);
  for (const int64_t dimension : WideDimensions(ShapeOf(x))) {
    starts[dimension] = op.getStartIndices()[places[dimension]];
    limits[dimension] = op.getLimitIndices()[places[dimension]];
    strides[dimension] = op.getStrides()[places[dimension]];
  }
  return b.Broadcast(b.Slice(x, starts, limits, strides), ShapeOf(op), places);
}

}  // namespace

void AddBroadcastRules(Rules& rules) {
  rules.Add(BroadcastIsBroadcastInDim);
  rules.Add(BroadcastOfBroadcast);
  rules.Add(BroadcastWithoutRepeats);
  rules.Add(BroadcastOfUnitReshape);
  rules.Add(UnitReshapeOfBroadcast);
  rules.Add(ReshapeOfRepeatedElement);
  rules.Add(TransposeOfBroadcast);
  rules.Add(SliceOfBroadcast);
}

}  // namespace graphcc::hlo::simplify
