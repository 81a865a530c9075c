// A decode step that scans over its layers takes the KV cache as the scan's input and returns it as
// the scan's output. As written, that copies the whole cache to change one token of it.
//
//   for i in 0..n, out = zeros:  layer = update(cache[i], token, at);  out[i] = layer
// becomes
//   for i in 0..n, out = cache:  out = update(out, token, [i, at]);    layer = out[i]
//
// This is right because every row of `out` was overwritten anyway, and row `i` still equals the
// cache's when step `i` begins. It expects a simplified loop, which captures the cache.

#include "hlo/transforms/scan_in_place.h"

#include <optional>

#include "hlo/analysis/counters.h"
#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/ops.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/TypeSwitch.h"

namespace graphcc::hlo {
namespace {

using mlir::Value;

// Whether `value` is state of `loop` that takes each value from 0 to `count` - 1, in order.
bool CountsTo(WhileOp loop, Value value, int64_t count) {
  const std::optional<Counter> counter = FindCounter(loop);
  return counter && counter->state == value && counter->first == 0 && counter->steps == count;
}

Value SkipReshape(Value value) {
  auto reshape = value.getDefiningOp<ReshapeOp>();
  return reshape ? reshape.getOperand() : value;
}

// Whether `op` changes part of its first operand, at indices that an i64 can hold.
bool IsChange(mlir::Operation* op) {
  if (auto update = mlir::dyn_cast_or_null<DynamicUpdateSliceOp>(op)) {
    return RankOf(update) > 0 && IsSignedInteger(ElementTypeOf(update.getStartIndices().front()));
  }
  auto scatter = mlir::dyn_cast_or_null<ScatterOp>(op);
  return scatter && scatter.getNumResults() == 1 &&
         scatter->getOperand(0).getType() == scatter.getType(0) &&
         IsSignedInteger(ElementTypeOf(scatter.getScatterIndices()));
}

// Each makes the same change to one row of `whole`.
Value ChangeRow(HloBuilder& b, DynamicUpdateSliceOp change, Value whole, Value row) {
  llvm::SmallVector<Value> starts = {row};
  llvm::append_range(starts, change.getStartIndices());
  for (Value& start : starts) start = b.Convert(start, b.getI64Type());
  const Value update = b.Reshape(change.getUpdate(), Join(Dims{1}, ShapeOf(change.getUpdate())));
  return b.DynamicUpdateSlice(whole, update, starts);
}

Value ChangeRow(HloBuilder& b, ScatterOp change, Value whole, Value row) {
  const ScatterDimensionNumbersAttr dims = change.getScatterDimensionNumbers();
  const int64_t along = dims.getIndexVectorDim();
  Value indices = b.Convert(change.getScatterIndices(), b.getI64Type());
  if (along == RankOf(indices)) indices = b.Reshape(indices, Join(ShapeOf(indices), Dims{1}));
  Dims one_component(ShapeOf(indices));
  one_component[along] = 1;
  const Value rows = b.Broadcast(b.Convert(row, b.getI64Type()), one_component, {});

  const auto whole_dims = b.getAttr<ScatterDimensionNumbersAttr>(
      dims.getUpdateWindowDims(), Join(Dims{0}, Shifted(dims.getInsertedWindowDims())),
      Shifted(dims.getInputBatchingDims()), dims.getScatterIndicesBatchingDims(),
      Join(Dims{0}, Shifted(dims.getScatterDimsToOperandDims())), along);
  auto scatter = b.create<ScatterOp>(whole.getType(), whole, b.Concatenate({rows, indices}, along),
                                     change.getUpdates(), whole_dims);
  scatter.getUpdateComputation().takeBody(change.getUpdateComputation());
  return scatter.getResult(0);
}

// The way of one row from the scan's input to its output.
struct RowCopy {
  DynamicSliceOp read;
  llvm::SmallVector<mlir::Operation*> changes;  // Last first.
  DynamicUpdateSliceOp write;
};

std::optional<RowCopy> MatchRowCopy(WhileOp loop, mlir::BlockArgument output) {
  RowCopy copy;
  copy.write =
      Returned(loop.getBody())[output.getArgNumber()].getDefiningOp<DynamicUpdateSliceOp>();
  if (!copy.write || copy.write.getOperand() != output || !output.hasOneUse() ||
      !copy.write->hasOneUse() || !loop.getCond().getArgument(output.getArgNumber()).use_empty() ||
      RankOf(output) == 0) {
    return std::nullopt;
  }
  const llvm::ArrayRef<int64_t> row_shape = ShapeOf(output).drop_front();
  const Value counter = copy.write.getStartIndices().front();
  if (!llvm::equal(ShapeOf(copy.write.getUpdate()), Join(Dims{1}, row_shape)) ||
      !CountsTo(loop, counter, ShapeOf(output).front())) {
    return std::nullopt;
  }

  Value row = SkipReshape(copy.write.getUpdate());
  while (IsChange(row.getDefiningOp())) {
    if (ShapeOf(row) != row_shape || row.getParentBlock() != output.getOwner()) return std::nullopt;
    copy.changes.push_back(row.getDefiningOp());
    row = copy.changes.back()->getOperand(0);
  }
  copy.read = SkipReshape(row).getDefiningOp<DynamicSliceOp>();
  if (!copy.read || copy.read->getBlock() != output.getOwner() ||
      copy.read.getType() != copy.write.getUpdate().getType() ||
      copy.read.getOperand().getType() != output.getType() ||
      copy.read.getStartIndices().front() != counter ||
      copy.read.getOperand().getParentRegion() == &loop.getBody()) {
    return std::nullopt;
  }
  return copy;
}

void UpdateInPlace(WhileOp loop, mlir::BlockArgument output, RowCopy copy) {
  loop->setOperand(output.getArgNumber(), copy.read.getOperand());
  copy.read.getOperandMutable().set(output);
  const Value counter = copy.write.getStartIndices().front();
  Value whole = output;
  for (mlir::Operation* change : llvm::reverse(copy.changes)) {
    HloBuilder b(change);
    whole = llvm::TypeSwitch<mlir::Operation*, Value>(change).Case<DynamicUpdateSliceOp, ScatterOp>(
        [&](auto typed) { return ChangeRow(b, typed, whole, counter); });
    Value row = change->getResult(0);
    row.replaceAllUsesWith(b.Reshape(b.DynamicSliceInDim(whole, 0, counter, 1), ShapeOf(row)));
    change->erase();
  }
  copy.write.replaceAllUsesWith(whole);
  copy.write.erase();
}

}  // namespace

mlir::LogicalResult UpdateScansInPlace(mlir::ModuleOp module) {
  module.walk([](WhileOp loop) {
    for (const mlir::BlockArgument state : loop.getBody().getArguments()) {
      if (std::optional<RowCopy> copy = MatchRowCopy(loop, state))
        UpdateInPlace(loop, state, *copy);
    }
  });
  return mlir::success();
}

}  // namespace graphcc::hlo
