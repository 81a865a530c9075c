// Reading and writing at indices. One that is out of range is an error if it is known at compile
// time. Otherwise a read is clamped and a write is dropped.

#include "hlo/builder/indexing.h"

#include <algorithm>
#include <optional>

#include "compiler/frontends/lowering/arrays/rearrange.h"
#include "compiler/frontends/lowering/arrays/selections.h"
#include "compiler/frontends/onnx/lowering/formulas.h"
#include "compiler/frontends/onnx/lowering/table.h"

namespace graphcc::onnx {
namespace {

// The second input, counted from the front of dimensions of these sizes, which take turns.
FailureOr<Value> WrappedIndices(const Site& site, Ints sizes) {
  const Value indices = site.inputs[1];
  if (llvm::is_contained(sizes, 0) && hlo::Product(ShapeOf(indices)) > 0) {
    return site.Error() << "has indices into an empty dimension of "
                        << hlo::FormatType(site.inputs[0].getType());
  }
  const std::optional<hlo::Literal> known = site.Find(indices);
  for (const auto [position, index] : llvm::enumerate(known ? IntsOf(*known) : Dims())) {
    const int64_t size = sizes[position % sizes.size()];
    if (index < -size || index >= size) {
      return site.Error() << "has the index " << index << " for a dimension of size " << size;
    }
  }
  return hlo::WrapIndices(site.b, indices, sizes);
}

Lowered LowerGather(const Site& site) {
  const Value x = site.inputs[0];
  const FailureOr<int64_t> axis = site.Axis(site.Int("axis"), RankOf(x));
  if (failed(axis)) return mlir::failure();
  const int64_t size = ShapeOf(x)[*axis];
  const Dims shape = hlo::Join(ShapeOf(x).take_front(*axis), ShapeOf(site.inputs[1]),
                               ShapeOf(x).drop_front(*axis + 1));
  const FailureOr<Value> indices = WrappedIndices(site, size);
  if (failed(indices) || failed(site.CheckShape(shape))) return mlir::failure();
  return TakeOrSlice(site, x, *indices, *axis);
}

struct ElementIndices {
  Value indices;
  int64_t axis;
};

// For the ops that have one index per element.
FailureOr<ElementIndices> ReadElementIndices(const Site& site) {
  const Ints shape = ShapeOf(site.inputs[0]);
  const int64_t rank = std::ssize(shape);
  const FailureOr<int64_t> axis = site.Axis(site.Int("axis"), rank);
  if (failed(axis) || failed(site.CheckRank(1, rank, rank))) return mlir::failure();
  for (const int64_t d : hlo::DimensionsExcept(rank, *axis)) {
    if (ShapeOf(site.inputs[1])[d] <= shape[d]) continue;
    return site.Error() << "has indices " << hlo::FormatType(site.inputs[1].getType())
                        << ", which exceed the data's " << FormatInts(shape) << " on axis " << d;
  }
  const FailureOr<Value> indices = WrappedIndices(site, shape[*axis]);
  if (failed(indices)) return mlir::failure();
  return ElementIndices{*indices, *axis};
}

Lowered LowerGatherElements(const Site& site) {
  const FailureOr<ElementIndices> at = ReadElementIndices(site);
  if (failed(at)) return mlir::failure();
  return hlo::TakeAlongAxis(site.b, site.inputs[0], at->indices, at->axis);
}

struct TupleIndices {
  Value indices;
  Dims slices_shape;  // Of all that they address.
};

// For the ops whose indices end in a dimension over the data's.
FailureOr<TupleIndices> ReadTupleIndices(const Site& site, int64_t batch_rank) {
  if (failed(site.CheckRank(1, 1))) return mlir::failure();
  const Ints data = ShapeOf(site.inputs[0]);
  const Ints tuples = ShapeOf(site.inputs[1]).drop_back();
  const int64_t length = ShapeOf(site.inputs[1]).back();
  if (batch_rank < 0 || batch_rank > std::ssize(tuples) || length > std::ssize(data) - batch_rank ||
      data.take_front(batch_rank) != tuples.take_front(batch_rank)) {
    return site.Error() << "cannot index " << hlo::FormatType(site.inputs[0].getType()) << " by "
                        << hlo::FormatType(site.inputs[1].getType()) << " with " << batch_rank
                        << " batch dimensions";
  }
  const Dims shape = hlo::Join(tuples, data.drop_front(batch_rank + length));
  const FailureOr<Value> indices = WrappedIndices(site, data.slice(batch_rank, length));
  if (failed(indices) || failed(site.CheckShape(shape))) return mlir::failure();
  return TupleIndices{*indices, shape};
}

Lowered LowerGatherNd(const Site& site) {
  const FailureOr<TupleIndices> at = ReadTupleIndices(site, site.Int("batch_dims"));
  if (failed(at)) return mlir::failure();
  return hlo::GatherNd(site.b, site.inputs[0], at->indices, site.Int("batch_dims"));
}

using ScatterFn = llvm::function_ref<Value(Value data, Value updates, hlo::UpdateFn)>;

// The mean of each element and its updates. Integers are summed in halves, which cannot overflow,
// and their mean is rounded down.
Lowered ScatterMean(const Site& site, ScatterFn scatter) {
  hlo::HloBuilder& b = site.b;
  const Expr data = InputExpr(site, 0);
  if (!hlo::IsFloat(data.element()) && !hlo::IsInteger(data.element())) {
    return site.Error() << "cannot take the mean of " << data.element();
  }
  const auto sum = [&](auto term) {
    return data.With(scatter(term(data).value(), term(InputExpr(site, 2)).value(),
                             [&](Value old, Value update) { return b.Add(old, update); }));
  };
  const Expr count = sum([&](Expr x) { return Full(b, x.shape(), b.getI64Type(), 1); });
  if (hlo::IsFloat(data.element())) {
    const Expr total = sum([&](Expr x) { return Cast(x, b.getF64Type()); });
    return LikeInput(site, total / Cast(count, b.getF64Type()));
  }
  const Expr low = sum([&](Expr x) { return Cast(x, b.getI64Type()) & 0xFFFFFFFF; });
  const Expr high = sum([&](Expr x) {
    const Expr wide = Cast(x, b.getI64Type());
    if (hlo::IsUnsignedInteger(x.element())) return wide >> 32;
    return x.With(b.ShiftRightArithmetic(wide.value(), b.I64(32)));
  });
  const Expr rest = (high % count + count) % count;
  return LikeInput(site, (((high - rest) / count) << 32) + ((rest << 32) + low) / count);
}

Lowered ScatterWithReduction(const Site& site, ScatterFn scatter) {
  using Combine = Value (hlo::HloBuilder::*)(Value, Value);
  static constexpr Combine kCombiners[] = {&hlo::HloBuilder::Add, &hlo::HloBuilder::Mul,
                                           &hlo::HloBuilder::Max, &hlo::HloBuilder::Min};
  if (site.String("reduction", "none") == "none") {
    return scatter(site.inputs[0], site.inputs[2], hlo::Overwrite);
  }
  const FailureOr<size_t> choice = site.Choice("reduction", {"add", "mul", "max", "min", "mean"});
  if (failed(choice)) return mlir::failure();
  if (*choice == std::size(kCombiners)) return ScatterMean(site, scatter);
  return scatter(site.inputs[0], site.inputs[2], [&](Value old, Value update) {
    return (site.b.*kCombiners[*choice])(old, update);
  });
}

Lowered LowerScatterElements(const Site& site) {
  const FailureOr<ElementIndices> at = ReadElementIndices(site);
  if (failed(at) || failed(site.CheckInputShape(2, ShapeOf(at->indices)))) return mlir::failure();
  return ScatterWithReduction(site, [&](Value data, Value updates, hlo::UpdateFn update) {
    return hlo::PutAlongAxis(site.b, data, at->indices, updates, at->axis, update);
  });
}

Lowered LowerScatterNd(const Site& site) {
  const FailureOr<TupleIndices> at = ReadTupleIndices(site, 0);
  if (failed(at) || failed(site.CheckInputShape(2, at->slices_shape))) return mlir::failure();
  return ScatterWithReduction(site, [&](Value data, Value updates, hlo::UpdateFn update) {
    return hlo::ScatterNd(site.b, data, at->indices, updates, update);
  });
}

// One update in place for each sample of the batch.
Value WriteRuns(hlo::HloBuilder& b, Value cache, Value update, Value starts, int64_t axis) {
  const auto write = [&](Value sample, mlir::ValueRange state) {
    Values corner(RankOf(cache), b.I64(0));
    corner[0] = sample;
    corner[axis] = b.Reshape(b.DynamicSliceInDim(starts, 0, sample, 1), {});
    return Values{
        b.DynamicUpdateSlice(state[0], b.DynamicSliceInDim(update, 0, sample, 1), corner)};
  };
  const int64_t batch = ShapeOf(cache)[0];
  return (batch == 1 ? write(b.I64(0), cache) : b.For(b.I64(batch), cache, write))[0];
}

Lowered LowerTensorScatter(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const Value cache = site.inputs[0];
  const Value update = site.inputs[1];
  const int64_t rank = RankOf(cache);
  const FailureOr<int64_t> axis = site.Axis(site.Int("axis"), rank);
  const FailureOr<size_t> is_circular = site.Choice("mode", {"linear", "circular"});
  if (failed(axis) || failed(is_circular) || failed(site.CheckRank(1, rank, rank))) {
    return mlir::failure();
  }
  if (*axis == 0) return site.Error() << "cannot write along the batch axis";
  const int64_t capacity = ShapeOf(cache)[*axis];
  Dims shape(ShapeOf(cache));
  shape[*axis] = std::min(capacity, ShapeOf(update)[*axis]);
  if (failed(site.CheckInputShape(1, shape)) || failed(site.CheckInputShape(2, shape[0]))) {
    return mlir::failure();
  }
  if (hlo::Product(shape) == 0) return cache;
  if (!site.Input(2)) return b.DynamicUpdateSliceInDim(cache, update, *axis, b.I32(0));
  if (*is_circular == 0) return WriteRuns(b, cache, update, site.inputs[2], *axis);

  const Value starts = b.Broadcast(site.inputs[2], shape, Dims{0});
  const Value steps = b.Add(starts, b.Iota(hlo::TensorTypeOf(starts), *axis));
  const Value places = hlo::WrapIndices(b, b.Rem(steps, b.I64(capacity)), capacity);
  return hlo::PutAlongAxis(b, cache, places, update, *axis, hlo::Overwrite);
}

Lowered LowerOneHot(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const FailureOr<int64_t> depth = site.KnownInt(1);
  const FailureOr<int64_t> axis = site.Axis(site.Int("axis"), RankOf(site.inputs[0]) + 1);
  if (failed(depth) || failed(axis) || failed(site.CheckInputShape(2, 2)) ||
      failed(site.CheckShape(hlo::Join(ShapeOf(site.inputs[0]), Dims{*depth})))) {
    return mlir::failure();
  }
  const Value indices = hlo::WrapIndices(b, b.Convert(site.inputs[0], b.getI64Type()), *depth);
  const auto value = [&](int i) {
    return b.Reshape(b.SliceInDim(site.inputs[2], 0, i, i + 1), {});
  };
  return b.Select(hlo::OneHot(b, indices, *depth, *axis), value(1), value(0));
}

Lowered LowerReverseSequence(const Site& site) {
  return ReverseSequences(site, site.Int("batch_axis"), site.Int("time_axis"));
}

constexpr Lowering kRows[] = {
    {"Gather", LowerGather},
    {"GatherElements", LowerGatherElements},
    {"GatherND", LowerGatherNd},
    {"OneHot", LowerOneHot},
    {"ReverseSequence", LowerReverseSequence},
    {"Scatter", LowerScatterElements},
    {"ScatterElements", LowerScatterElements},
    {"ScatterND", LowerScatterNd},
    {"TensorScatter", LowerTensorScatter},
};

}  // namespace

llvm::ArrayRef<Lowering> IndexingLowerings() { return kRows; }

}  // namespace graphcc::onnx
