// Rules for ops that take boxes out of tensors or put them together.

#include <cstddef>
#include <cstdint>
#include <optional>

#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "hlo/transforms/simplify/match.h"
#include "hlo/transforms/simplify/rules.h"
#include "hlo/transforms/simplify/unit_dimensions.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::hlo::simplify {
namespace {

// More would take quadratic time: here, where each slice searches the inputs, and in LLVM, which
// gets them all in one kernel.
constexpr size_t kMaxConcatenated = 128;

// The slice of `x` that has `shape`, which is not empty.
Value SliceOfShape(HloBuilder& b, Value x, DimsRef shape, DimsRef starts, DimsRef strides) {
  llvm::SmallVector<int64_t> limits;
  for (const auto [size, start, stride] : llvm::zip_equal(shape, starts, strides)) {
    limits.push_back(start + (size - 1) * stride + 1);
  }
  return b.Slice(x, starts, limits, strides);
}

Value SliceOfEverything(HloBuilder& /*b*/, SliceOp op) {
  return ShapeOf(op) == ShapeOf(op.getOperand()) ? op.getOperand() : Value();
}

Value SliceOfSlice(HloBuilder& b, SliceOp op) {
  auto inner = Producer<SliceOp>(op.getOperand());
  if (!inner) return {};
  llvm::SmallVector<int64_t> starts;
  llvm::SmallVector<int64_t> strides;
  for (int64_t d = 0; d < RankOf(op); ++d) {
    const int64_t inner_stride = inner.getStrides()[d];
    starts.push_back(inner.getStartIndices()[d] + op.getStartIndices()[d] * inner_stride);
    // A stride that is never taken may be so large that the product would overflow.
    strides.push_back(ShapeOf(op)[d] == 1 ? 1 : op.getStrides()[d] * inner_stride);
  }
  return SliceOfShape(b, inner.getOperand(), ShapeOf(op), starts, strides);
}

// Only if one input holds the whole slice.
Value SliceOfConcatenate(HloBuilder& b, SliceOp op) {
  auto concatenate = op.getOperand().getDefiningOp<ConcatenateOp>();
  if (!concatenate || concatenate.getInputs().size() > kMaxConcatenated) return {};
  if (!HasStaticShapes(concatenate)) return {};
  const int64_t d = concatenate.getDimension();
  const int64_t span = (ShapeOf(op)[d] - 1) * op.getStrides()[d] + 1;
  llvm::SmallVector<int64_t> starts(op.getStartIndices());
  for (const Value input : concatenate.getInputs()) {
    if (starts[d] + span <= ShapeOf(input)[d]) {
      return SliceOfShape(b, input, ShapeOf(op), starts, op.getStrides());
    }
    starts[d] -= ShapeOf(input)[d];
    if (starts[d] < 0) break;
  }
  return {};
}

// The value of `start` after clamping to [0, max], if it is known.
std::optional<int64_t> ClampedStart(Value start, int64_t max) {
  if (max == 0) return 0;
  const std::optional<llvm::APSInt> value = AsInteger(start);
  if (!value) return std::nullopt;
  return value->isNegative() ? 0 : static_cast<int64_t>(value->getLimitedValue(max));
}

Value DynamicSliceAtKnownStarts(HloBuilder& b, DynamicSliceOp op) {
  const Value x = op.getOperand();
  llvm::SmallVector<int64_t> starts;
  for (const auto [index, size, slice_size] :
       llvm::zip_equal(op.getStartIndices(), ShapeOf(x), op.getSliceSizes())) {
    const std::optional<int64_t> start = ClampedStart(index, size - slice_size);
    if (!start) return {};
    starts.push_back(*start);
  }
  return SliceOfShape(b, x, ShapeOf(op), starts, llvm::SmallVector<int64_t>(starts.size(), 1));
}

Value UpdateOfEverything(HloBuilder& /*b*/, DynamicUpdateSliceOp op) {
  return ShapeOf(op) == ShapeOf(op.getUpdate()) ? op.getUpdate() : Value();
}

bool Overwrites(ScatterOp op) {
  mlir::Block& body = op.getUpdateComputation().front();
  return body.getTerminator()->getOperand(0) == body.getArgument(1);
}

// JAX writes `x.at[1:-1].set(y)` as a scatter of one window at a constant place.
Value ScatterOfKnownWindow(HloBuilder& b, ScatterOp op) {
  const ScatterDimensionNumbersAttr dims = op.getScatterDimensionNumbers();
  const Value x = op.getInputs().front();
  const Value update = op.getUpdates().front();
  auto constant = op.getScatterIndices().getDefiningOp<ConstantOp>();
  auto indices =
      constant ? mlir::dyn_cast<mlir::DenseIntElementsAttr>(constant.getValue()) : nullptr;
  if (!indices || op.getNumResults() != 1 || op.getType(0) != x.getType()) return {};
  if (std::ssize(dims.getUpdateWindowDims()) != RankOf(update)) return {};

  Dims shape(RankOf(x), 1);
  const Dims spanned = DimensionsExcept(RankOf(x), dims.getInsertedWindowDims());
  for (auto [d, size] : llvm::zip_equal(spanned, ShapeOf(update))) shape[d] = size;
  Dims starts(RankOf(x));
  Dims limits = shape;
  for (auto [d, index] : llvm::zip_equal(dims.getScatterDimsToOperandDims(), indices)) {
    if (index.isNegative() || index.ugt(ShapeOf(x)[d] - shape[d])) return {};
    starts[d] = index.getSExtValue();
    limits[d] += starts[d];
  }
  Operation* reducer = MatchSimpleReducer(op.getUpdateComputation());
  if (!Overwrites(op) && !mlir::isa_and_present<AddOp, SubtractOp>(reducer)) return {};

  Value window = b.Reshape(update, shape);
  if (!Overwrites(op)) {
    const Value old = b.Slice(x, starts, limits);
    window = mlir::isa<AddOp>(reducer) ? b.Add(old, window) : b.Sub(old, window);
  }
  return b.DynamicUpdateSlice(x, window,
                              llvm::map_to_vector(starts, [&](int64_t i) { return b.I64(i); }));
}

// PyTorch's exporter updates a cache by moving the indexed dimension to the front, scattering, and
// moving it back. With the scatter first, the two transposes cancel and the cache stays in place.
Value ScatterIntoTranspose(HloBuilder& b, ScatterOp op) {
  const ScatterDimensionNumbersAttr old = op.getScatterDimensionNumbers();
  auto transpose = Producer<TransposeOp>(op.getInputs().front());
  if (!transpose || !transpose->hasOneUse() || op.getNumResults() != 1) return {};
  const Value x = transpose.getOperand();
  const Value update = op.getUpdates().front();
  const DimsRef sources = transpose.getPermutation();
  if (!old.getInputBatchingDims().empty() || CountElements(update) >= CountElements(x)) return {};
  if (sources.back() != RankOf(x) - 1) return {};  // The windows would no longer be rows.

  Dims inserted = SelectDimensions(sources, old.getInsertedWindowDims());
  llvm::sort(inserted);
  const Dims spanned =
      SelectDimensions(sources, DimensionsExcept(RankOf(x), old.getInsertedWindowDims()));
  const DimsRef windows = old.getUpdateWindowDims();
  Dims order = Sequence(0, RankOf(update));
  for (auto [place, i] :
       llvm::zip_equal(windows, IndicesIn(spanned, DimensionsExcept(RankOf(x), inserted)))) {
    order[place] = windows[i];
  }
  const auto dimensions = ScatterDimensionNumbersAttr::get(
      b.getContext(), windows, inserted, {}, {},
      SelectDimensions(sources, old.getScatterDimsToOperandDims()), old.getIndexVectorDim());
  const mlir::Type type = TensorTypeOf(op.getResult(0)).clone(ShapeOf(x));
  auto scatter = b.create<ScatterOp>(type, x, op.getScatterIndices(), b.Transpose(update, order),
                                     dimensions, op.getIndicesAreSorted(), op.getUniqueIndices());
  scatter.getUpdateComputation().takeBody(op.getUpdateComputation());
  return b.Transpose(scatter.getResult(0), sources);
}

// An unchanged shape is not enough: low and high padding may cancel.
Value PadByNothing(HloBuilder& /*b*/, PadOp op) {
  const Dims amounts =
      Join(op.getEdgePaddingLow(), op.getEdgePaddingHigh(), op.getInteriorPadding());
  return AllAre(amounts, 0) ? op.getOperand() : Value();
}

Value ConcatenateOneInput(HloBuilder& /*b*/, ConcatenateOp op) {
  return op.getInputs().size() == 1 ? op.getInputs()[0] : Value();
}

Value ConcatenateInGroups(HloBuilder& b, ConcatenateOp op) {
  if (op.getInputs().size() <= kMaxConcatenated) return {};
  Values groups;
  for (size_t first = 0; first < op.getInputs().size(); first += kMaxConcatenated) {
    groups.push_back(b.Concatenate(op.getInputs().drop_front(first).take_front(kMaxConcatenated),
                                   op.getDimension()));
  }
  return b.Concatenate(groups, op.getDimension());
}

}  // namespace

void AddSliceRules(Rules& rules) {
  rules.Add(SliceOfEverything);
  rules.Add(SliceOfSlice);
  rules.Add(SliceOfConcatenate);
  rules.Add(DynamicSliceAtKnownStarts);
  rules.Add(UpdateOfEverything);
  rules.Add(ScatterOfKnownWindow);
  rules.Add(ScatterIntoTranspose);
  rules.Add(PadByNothing);
  rules.Add(ConcatenateOneInput);
  rules.Add(ConcatenateInGroups);
}

}  // namespace graphcc::hlo::simplify
