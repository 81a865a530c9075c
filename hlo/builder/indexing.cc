#include "hlo/builder/indexing.h"

#include "hlo/builder/broadcast.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::hlo {
namespace {

using mlir::Value;

struct GatherLayout {
  Dims offsets;  // The result's dimensions that run over a slice.
  Dims indexed;  // The operand's dimensions that indices choose in.
  Dims batch;    // The operand's dimensions that it shares with the indices,
  Dims paired;   // and where the indices have them.
  int64_t index_vector_dimension;
};

Value Gather(HloBuilder& b, Value x, Value indices, const GatherLayout& layout, DimsRef shape) {
  const mlir::RankedTensorType type = TensorTypeOf(x).clone(shape);
  if (Product(ShapeOf(x)) == 0 || Product(shape) == 0) return b.Splat(type, 0);
  Dims slice(ShapeOf(x));
  for (const int64_t dimension : Join(layout.indexed, layout.batch)) slice[dimension] = 1;
  const auto numbers =
      GatherDimensionNumbersAttr::get(b.getContext(), layout.offsets, layout.indexed, layout.batch,
                                      layout.paired, layout.indexed, layout.index_vector_dimension);
  return b.create<GatherOp>(type, x, indices, numbers, slice);
}

Value Scatter(HloBuilder& b, Value x, Value indices, Value updates, const GatherLayout& layout,
              UpdateFn update) {
  if (Product(ShapeOf(x)) == 0 || Product(ShapeOf(updates)) == 0) return x;
  const auto numbers = ScatterDimensionNumbersAttr::get(
      b.getContext(), layout.offsets, layout.indexed, layout.batch, layout.paired, layout.indexed,
      layout.index_vector_dimension);
  auto scatter = b.create<ScatterOp>(mlir::TypeRange(x.getType()), x, indices, updates, numbers);
  const mlir::Type scalar = HloBuilder::ScalarOf(ElementTypeOf(x));
  b.BuildRegion(scatter.getUpdateComputation(), {scalar, scalar}, [&](mlir::ValueRange pair) {
    return HloBuilder::Values{update(pair[0], pair[1])};
  });
  return scatter.getResult(0);
}

GatherLayout AlongAxis(int64_t rank, int64_t axis) {
  const Dims others = DimensionsExcept(rank, axis);
  return {{}, {axis}, others, others, rank};
}

GatherLayout ByTuples(Value x, Value indices, int64_t batch_rank) {
  const int64_t last = RankOf(indices) - 1;
  const int64_t length = ShapeOf(indices).back();
  return {Sequence(last, RankOf(x) - batch_rank - length), Sequence(batch_rank, length),
          Sequence(0, batch_rank), Sequence(0, batch_rank), last};
}

// The part of `x` that `indices` can reach along `axis`.
Value Reachable(HloBuilder& b, Value x, Value indices, int64_t axis) {
  Dims limits(ShapeOf(indices));
  limits[axis] = ShapeOf(x)[axis];
  return b.Slice(x, Dims(limits.size(), 0), limits);
}

}  // namespace

mlir::Type IndexTypeFor(HloBuilder& b, int64_t size) {
  return b.getIntegerType(llvm::isInt<32>(size) ? 32 : 64);
}

Value WrapIndices(HloBuilder& b, Value indices, DimsRef sizes) {
  if (!IsSignedInteger(ElementTypeOf(indices)) || sizes.empty()) return indices;
  const int64_t width = BitWidth(ElementTypeOf(indices));
  if (!llvm::isIntN(width, *llvm::max_element(sizes))) indices = b.Convert(indices, b.getI64Type());
  const Value size = sizes.size() == 1 ? b.IntLike(indices, sizes[0])
                                       : BroadcastTo(b, b.IntVector(ElementTypeOf(indices), sizes),
                                                     ShapeOf(indices));
  return b.Select(b.Lt(indices, b.ZerosLike(indices)), b.Add(indices, size), indices);
}

Value Take(HloBuilder& b, Value x, Value indices, int64_t axis, int64_t batch_rank) {
  const DimsRef chosen = ShapeOf(indices).drop_front(batch_rank);
  const DimsRef after = ShapeOf(x).drop_front(axis + 1);
  const Dims offsets = Join(Sequence(batch_rank, axis - batch_rank),
                            Sequence(axis + std::ssize(chosen), std::ssize(after)));
  const Dims batch = Sequence(0, batch_rank);
  return Gather(b, x, indices, {offsets, {axis}, batch, batch, RankOf(indices)},
                Join(ShapeOf(x).take_front(axis), chosen, after));
}

Value TakeAlongAxis(HloBuilder& b, Value x, Value indices, int64_t axis) {
  return Gather(b, Reachable(b, x, indices, axis), indices, AlongAxis(RankOf(x), axis),
                ShapeOf(indices));
}

Value GatherNd(HloBuilder& b, Value x, Value indices, int64_t batch_rank) {
  const DimsRef slice = ShapeOf(x).drop_front(batch_rank + ShapeOf(indices).back());
  return Gather(b, x, indices, ByTuples(x, indices, batch_rank),
                Join(ShapeOf(indices).drop_back(), slice));
}

Value PutAlongAxis(HloBuilder& b, Value x, Value indices, Value updates, int64_t axis,
                   UpdateFn update) {
  const Value part = Scatter(b, Reachable(b, x, indices, axis), indices, updates,
                             AlongAxis(RankOf(x), axis), update);
  if (ShapeOf(part) == ShapeOf(x)) return part;
  return b.DynamicUpdateSliceInDim(x, part, axis, b.I32(0));
}

Value ScatterNd(HloBuilder& b, Value x, Value indices, Value updates, UpdateFn update) {
  return Scatter(b, x, indices, updates, ByTuples(x, indices, 0), update);
}

Value OneHot(HloBuilder& b, Value indices, int64_t depth, int64_t axis) {
  if (!llvm::isIntN(BitWidth(ElementTypeOf(indices)), depth)) {
    indices = b.Convert(indices, b.getI64Type());
  }
  Dims shape(ShapeOf(indices));
  shape.insert(shape.begin() + axis, depth);
  const Value spread = b.Broadcast(indices, shape, DimensionsExcept(std::ssize(shape), axis));
  return b.Eq(spread, b.Iota(TensorTypeOf(spread), axis));
}

Value ReverseSequences(HloBuilder& b, Value x, Value lengths, int64_t batch_axis,
                       int64_t time_axis) {
  const Dims leading = {batch_axis, time_axis};
  const Dims order = Join(leading, DimensionsExcept(RankOf(x), leading));
  const Dims shape = SelectDimensions(ShapeOf(x), leading);
  lengths = b.Clamp(b.I64(0), b.Convert(lengths, b.getI64Type()), b.I64(shape[1]));
  lengths = b.Broadcast(lengths, shape, Dims{0});
  const Value step = b.Iota(TensorTypeOf(lengths), 1);
  const Value source = b.Select(b.Lt(step, lengths), b.Sub(b.Sub(lengths, b.I64(1)), step), step);
  return b.Transpose(Take(b, b.Transpose(x, order), source, 1, 1), InversePermutation(order));
}

}  // namespace graphcc::hlo
