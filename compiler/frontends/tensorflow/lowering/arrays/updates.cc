#include "compiler/frontends/tensorflow/lowering/arrays/updates.h"

#include <utility>

#include "compiler/frontends/lowering/arrays/selections.h"
#include "compiler/frontends/tensorflow/lowering/arrays/strided_slice.h"
#include "hlo/builder/broadcast.h"
#include "hlo/builder/slices.h"

namespace graphcc::tf {
namespace {

using hlo::FormatType;

mlir::InFlightDiagnostic IndexError(const Site& site, Value x, Value indices) {
  return site.Error() << "cannot index " << FormatType(x.getType()) << " by "
                      << FormatType(indices.getType());
}

mlir::LogicalResult CheckElementType(const Site& site, Value x, size_t input) {
  if (ElementTypeOf(site.inputs[input]) == ElementTypeOf(x)) return mlir::success();
  return site.Error() << "cannot update " << FormatType(x.getType()) << " with "
                      << FormatType(site.inputs[input].getType());
}

// The shape of all the slices of `x` that `tuples` address.
FailureOr<Dims> AddressedShape(const Site& site, Value x, Value tuples) {
  if (RankOf(tuples) == 0 || ShapeOf(tuples).back() > RankOf(x)) return IndexError(site, x, tuples);
  Dims shape =
      hlo::Join(ShapeOf(tuples).drop_back(), ShapeOf(x).drop_front(ShapeOf(tuples).back()));
  if (failed(site.CheckShape(shape))) return mlir::failure();
  return shape;
}

// An empty tuple addresses all of `x`, which is here made the only row of a larger tensor.
std::pair<Value, Value> WithoutEmptyTuples(hlo::HloBuilder& b, Value x, Value tuples) {
  if (ShapeOf(tuples).back() > 0) return {x, tuples};
  return {hlo::InsertDimension(b, x, 0),
          b.Broadcast(b.I32(0), hlo::Join(ShapeOf(tuples).drop_back(), Dims{1}), {})};
}

FailureOr<Value> ScatterAt(const Site& site, Value x, Value tuples, size_t updates,
                           hlo::UpdateFn update) {
  const FailureOr<Dims> shape = AddressedShape(site, x, tuples);
  if (failed(shape) || failed(CheckElementType(site, x, updates))) return mlir::failure();
  const Value values = site.inputs[updates];
  if (hlo::Product(*shape) == 0 && hlo::Product(ShapeOf(values)) == 0) return x;
  if (RankOf(values) > 0 && failed(site.CheckInputShape(updates, *shape))) return mlir::failure();
  const auto [whole, places] = WithoutEmptyTuples(site.b, x, tuples);
  return site.b.Reshape(
      hlo::ScatterNd(site.b, whole, places, hlo::BroadcastTo(site.b, values, *shape), update),
      ShapeOf(x));
}

}  // namespace

FailureOr<Value> Gather(const Site& site, Value x, size_t indices, int64_t axis,
                        int64_t batch_dims) {
  const Value chosen = site.inputs[indices];
  const FailureOr<int64_t> dimension = site.Axis(axis, RankOf(x));
  if (failed(dimension)) return mlir::failure();
  const int64_t batch = batch_dims < 0 ? batch_dims + RankOf(chosen) : batch_dims;
  if (batch < 0 || batch > std::min(RankOf(chosen), *dimension) ||
      ShapeOf(x).take_front(batch) != ShapeOf(chosen).take_front(batch)) {
    return IndexError(site, x, chosen)
           << " along axis " << axis << " with " << batch_dims << " batch dimensions";
  }
  if (failed(site.CheckShape(hlo::Join(ShapeOf(x).take_front(*dimension),
                                       ShapeOf(chosen).drop_front(batch),
                                       ShapeOf(x).drop_front(*dimension + 1))))) {
    return mlir::failure();
  }
  if (batch == 0) return TakeOrSlice(site, x, chosen, *dimension);
  return hlo::Take(site.b, x, chosen, *dimension, batch);
}

FailureOr<Value> GatherNd(const Site& site, Value x, size_t indices) {
  hlo::HloBuilder& b = site.b;
  const FailureOr<Dims> shape = AddressedShape(site, x, site.inputs[indices]);
  if (failed(shape)) return mlir::failure();
  const auto [whole, tuples] = WithoutEmptyTuples(b, x, site.inputs[indices]);
  const Value slices = hlo::GatherNd(b, whole, tuples);
  if (site.String("bad_indices_policy") != "IGNORE") return slices;

  const int64_t last = RankOf(tuples) - 1;
  const Value wide = b.Convert(tuples, b.getI64Type());
  const Value sizes = b.IntVector(b.getI64Type(), ShapeOf(whole).take_front(ShapeOf(wide)[last]));
  const Value is_inside =
      b.And(b.Ge(wide, b.I64(0)), b.Lt(wide, hlo::BroadcastTo(b, sizes, ShapeOf(wide))));
  const Value is_valid = b.Reduce<hlo::AndOp>(is_inside, b.Scalar(b.getI1Type(), 1), last);
  return b.Select(b.Broadcast(is_valid, *shape, hlo::Sequence(0, last)), slices,
                  b.ZerosLike(slices));
}

FailureOr<Value> ScatterRows(const Site& site, Value x, size_t indices, size_t updates,
                             hlo::UpdateFn update) {
  const Value rows = site.inputs[indices];
  if (RankOf(x) == 0) return IndexError(site, x, rows);
  return ScatterAt(site, x, hlo::InsertDimension(site.b, rows, RankOf(rows)), updates, update);
}

FailureOr<Value> ScatterNd(const Site& site, Value x, size_t indices, size_t updates,
                           hlo::UpdateFn update) {
  // A vector of indices is one tuple, unless the updates show that it is a list of rows.
  if (RankOf(site.inputs[indices]) == 1 && RankOf(site.inputs[updates]) == RankOf(x)) {
    return ScatterRows(site, x, indices, updates, update);
  }
  return ScatterAt(site, x, site.inputs[indices], updates, update);
}

FailureOr<Value> UpdateStridedSlice(const Site& site, Value x, size_t begin) {
  const FailureOr<StridedSlice> slice = StridedSlice::From(site, ShapeOf(x), begin);
  if (failed(slice) || failed(CheckElementType(site, x, begin + 3))) return mlir::failure();
  const Value given = site.inputs[begin + 3];
  Ints shape = ShapeOf(given);
  while (shape.size() > slice->shape().size() && shape.front() == 1) shape = shape.drop_front();
  if (!hlo::BroadcastsTo(shape, slice->shape())) {
    return site.Error() << "cannot assign " << FormatType(given.getType())
                        << " to a slice of the shape " << FormatInts(slice->shape());
  }
  return slice->Write(site.b, x,
                      hlo::BroadcastTo(site.b, site.b.Reshape(given, shape), slice->shape()));
}

}  // namespace graphcc::tf
