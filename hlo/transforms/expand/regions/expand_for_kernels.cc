// Rewrites the ops that no emitter knows. The interpreter does know them, and so stays a second
// opinion on this pass.
//
//   %y = stablehlo.map(%a, %b) { %s = stablehlo.add %x, %y : tensor<f32> }
// becomes
//   %y = stablehlo.add %a, %b : tensor<8xf32>
//
// A region that holds a loop cannot be made element-wise. A map or a reduce then becomes a loop
// itself, and any other op is left for the backend to refuse.

#include "hlo/transforms/expand/regions/expand_for_kernels.h"

#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "hlo/transforms/expand/expr/expr.h"
#include "hlo/transforms/expand/regions/bitcast.h"
#include "hlo/transforms/expand/regions/scalar_regions.h"
#include "llvm/ADT/TypeSwitch.h"

namespace graphcc::hlo {
namespace {

using mlir::Value;
using mlir::ValueRange;
using Values = HloBuilder::Values;

Value ElementAt(HloBuilder& b, Value vector, Value i) {
  return b.Reshape(b.DynamicSlice(vector, i, 1), {});
}

Value Expand(HloBuilder& b, MapOp op) {
  mlir::Region& function = op.getComputation();
  if (IsScalarized(function)) return ApplyRegion(b, function, op.getInputs()).front();

  const int64_t count = CountElements(op);
  if (count == 0) return b.ZerosLike(op);
  const Value zeros = b.Splat(op.getType().clone(Dims{count}), 0);
  const Values results = b.For(count, zeros, [&](Value i, ValueRange state) {
    const Values elements = llvm::map_to_vector(
        op.getInputs(), [&](Value x) { return ElementAt(b, b.Reshape(x, count), i); });
    const Value y = ApplyRegion(b, function, elements).front();
    return Values{b.DynamicUpdateSlice(state[0], b.Reshape(y, 1), i)};
  });
  return b.Reshape(results[0], ShapeOf(op));
}

// Each step adds one element to the total that it belongs to.
Values ReduceInLoop(HloBuilder& b, ReduceOp op) {
  const Value first = op.getInputs().front();
  const int64_t count = CountElements(first);
  const int64_t width = CountElements(op.getResult(0));
  const Dims order = Join(op.getDimensions(), DimensionsExcept(RankOf(first), op.getDimensions()));
  Values terms;
  Values totals;
  for (auto [x, init, y] : llvm::zip_equal(op.getInputs(), op.getInitValues(), op.getResults())) {
    terms.push_back(b.Reshape(b.Transpose(b.Convert(x, ElementTypeOf(y)), order), count));
    totals.push_back(b.Broadcast(b.Convert(init, ElementTypeOf(y)), width, {}));
  }
  const auto step = [&](Value i, ValueRange state) {
    const Value place = b.Rem(i, b.IntLike(i, width));
    Values arguments;
    for (const Value total : state) arguments.push_back(ElementAt(b, total, place));
    for (const Value term : terms) arguments.push_back(ElementAt(b, term, i));
    Values next = ApplyRegion(b, op.getBody(), arguments);
    for (auto [y, total] : llvm::zip_equal(next, state)) {
      y = b.DynamicUpdateSlice(total, b.Reshape(y, 1), place);
    }
    return next;
  };
  if (count > 0) totals = b.For(count, totals, step);
  for (Value& total : totals) total = b.Reshape(total, ShapeOf(op.getResult(0)));
  return totals;
}

// Reduces two pairs of an element and its offset, which is negative for padding. `select` always
// gets the earlier element first, so a tie is settled alike in whatever order a window is reduced.
Values SelectOne(HloBuilder& b, mlir::Region& select, ValueRange one, ValueRange other) {
  const Value is_earlier = b.Lt(one[1], other[1]);
  const Value first = b.Select(is_earlier, one[0], other[0]);
  const Value second = b.Select(is_earlier, other[0], one[0]);
  const Value wins = b.Eq(is_earlier, ApplyRegion(b, select, {first, second}).front());
  const Value zero = b.ZerosLike(one[1]);
  const Value is_real = b.Ge(one[1], zero);
  const Value stays = b.Or(b.And(is_real, wins), b.Lt(other[1], zero));
  return {b.Select(stays, one[0], other[0]), b.Select(stays, one[1], other[1])};
}

// For each window, the offset in the operand of the element that it selects, or -1.
Value SelectedOffsets(HloBuilder& b, SelectAndScatterOp op) {
  const Value x = op.getOperand();
  const Value offsets = Offsets(b, ShapeOf(x));
  const Values inits = {op.getInitValue(), b.IntScalar(ElementTypeOf(offsets), -1)};
  auto search = b.create<ReduceWindowOp>(Values{x, offsets}, inits, op.getWindow());
  const mlir::Type value = inits[0].getType();
  const mlir::Type offset = inits[1].getType();
  b.BuildRegion(search.getBody(), {value, offset, value, offset}, [&](ValueRange pairs) {
    return SelectOne(b, op.getSelect(), pairs.take_front(2), pairs.drop_front(2));
  });
  return search.getResult(1);
}

Value Expand(HloBuilder& b, SelectAndScatterOp op) {
  const int64_t count = CountElements(op);
  const Value init = b.Convert(op.getInitValue(), ElementTypeOf(op));
  if (count == 0 || llvm::is_contained(ShapeOf(op.getSource()), 0))
    return b.BroadcastLike(init, op);

  const Value offsets = SelectedOffsets(b, op);
  const Value blank = b.Broadcast(init, count, {});
  const Value source = b.Convert(op.getSource(), ElementTypeOf(op));
  const auto dimensions = ScatterDimensionNumbersAttr::get(
      b.getContext(), /*update_window_dims=*/{}, /*inserted_window_dims=*/Dims{0}, {}, {},
      /*scatter_dims_to_operand_dims=*/Dims{0}, /*index_vector_dim=*/RankOf(offsets));
  auto scatter = b.create<ScatterOp>(blank.getType(), blank, offsets, source, dimensions);
  scatter.getUpdateComputation().takeBody(op.getScatter());
  return b.Reshape(scatter.getResult(0), ShapeOf(op));
}

Value Expand(HloBuilder& b, BitcastConvertOp op) {
  return IsElementwise(op) ? nullptr : BitcastInPieces(b, op.getOperand(), ElementTypeOf(op));
}

}  // namespace

mlir::LogicalResult ExpandForKernels(mlir::ModuleOp module) {
  module.walk([](mlir::Operation* op) {
    if (mlir::isa<MapOp, ReduceOp, ReduceWindowOp, ScatterOp, SelectAndScatterOp, SortOp>(op)) {
      for (mlir::Region& region : op->getRegions()) Scalarize(region);
    }
    HloBuilder b(op);
    if (auto reduce = mlir::dyn_cast<ReduceOp>(op); reduce && !IsScalarized(reduce.getBody())) {
      op->replaceAllUsesWith(ReduceInLoop(b, reduce));
      return op->erase();
    }
    const Value result = llvm::TypeSwitch<mlir::Operation*, Value>(op)
                             .Case<BitcastConvertOp, MapOp, SelectAndScatterOp>(
                                 [&](auto typed) { return Expand(b, typed); })
                             .Default(Value());
    if (!result) return;
    op->getResult(0).replaceAllUsesWith(result);
    op->erase();
  });
  return mlir::success();
}

}  // namespace graphcc::hlo
