// Reading and writing at indices, which need not be known at compile time.

#include "hlo/builder/indexing.h"

#include "compiler/frontends/tensorflow/lowering/arrays/families.h"
#include "compiler/frontends/tensorflow/lowering/arrays/updates.h"

namespace graphcc::tf {
namespace {

Lowered LowerGather(const Site& site) {
  const FailureOr<int64_t> axis = site.KnownInt(2);
  if (failed(axis)) return mlir::failure();
  return Gather(site, site.inputs[0], 1, *axis, site.Int("batch_dims"));
}

Lowered LowerGatherNd(const Site& site) { return GatherNd(site, site.inputs[0], 1); }

Lowered LowerOneHot(const Site& site) {
  const Value indices = site.inputs[0];
  const FailureOr<int64_t> depth = site.KnownInt(1);
  const FailureOr<Value> on = site.ScalarInput(2);
  const FailureOr<Value> off = site.ScalarInput(3);
  const FailureOr<int64_t> axis = site.Axis(site.Int("axis", -1), RankOf(indices) + 1);
  if (failed(depth) || failed(on) || failed(off) || failed(axis) ||
      failed(site.CheckShape(hlo::Join(ShapeOf(indices), Dims{*depth})))) {
    return mlir::failure();
  }
  return site.b.Select(hlo::OneHot(site.b, indices, *depth, *axis), *on, *off);
}

Lowered LowerScatterNd(const Site& site) {
  const FailureOr<Dims> shape = site.KnownShape(2);
  if (failed(shape)) return mlir::failure();
  const Value zeros = site.b.Splat(hlo::TensorTypeOf(site.inputs[1]).clone(*shape), 0);
  return ScatterNd(site, zeros, 0, 1, Combiner<hlo::AddOp>(site));
}

template <typename Op = void>
Lowered LowerTensorScatter(const Site& site) {
  return ScatterNd(site, site.inputs[0], 1, 2, Combiner<Op>(site));
}

// Rows are counted modulo their number.
template <typename Op = void>
Lowered LowerInplace(const Site& site) {
  hlo::HloBuilder& b = site.b;
  if (failed(site.CheckRank(0, 1))) return mlir::failure();
  const int64_t count = ShapeOf(site.inputs[0])[0];
  const Value rows = b.Convert(site.inputs[1], b.getI64Type());
  Site wrapped = site;
  wrapped.inputs[1] = hlo::WrapIndices(b, b.Rem(rows, b.I64(count)), count);
  return ScatterRows(wrapped, site.inputs[0], 1, 2, Combiner<Op>(site));
}

// The indices come first, and then the data for each. The largest index decides the size.
Lowered LowerDynamicStitch(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const size_t count = site.inputs.size() / 2;
  if (failed(site.CheckRank(count, RankOf(site.inputs[0])))) return mlir::failure();
  const Ints row = ShapeOf(site.inputs[count]).drop_front(RankOf(site.inputs[0]));
  Dims places;
  Values pieces;
  for (size_t i = 0; i < count; ++i) {
    const FailureOr<Dims> indices = site.KnownInts(i);
    if (failed(indices) ||
        failed(site.CheckInputShape(count + i, hlo::Join(ShapeOf(site.inputs[i]), row)))) {
      return mlir::failure();
    }
    places.append(*indices);
    pieces.push_back(b.Reshape(site.inputs[count + i], hlo::Join(Dims{std::ssize(*indices)}, row)));
  }
  int64_t size = 0;
  for (const int64_t place : places) {
    if (!IsSupportedShape(place)) return site.Error() << "cannot have the index " << place;
    size = std::max(size, place + 1);
  }
  const Dims shape = hlo::Join(Dims{size}, row);
  if (failed(site.CheckShape(shape))) return mlir::failure();
  return hlo::ScatterNd(b, b.Splat(hlo::TensorTypeOf(pieces[0]).clone(shape), 0),
                        b.Reshape(b.IntVector(b.getI64Type(), places), {std::ssize(places), 1}),
                        b.Concatenate(pieces, 0), Combiner(site));
}

constexpr Lowering kLowerings[] = {
    {"DynamicStitch", "i+a+", LowerDynamicStitch},
    {"Gather", "ai", LowerGather},
    {"GatherNd", "ai", LowerGatherNd},
    {"GatherV2", "aij", LowerGather},
    {"InplaceAdd", "aia", LowerInplace<hlo::AddOp>},
    {"InplaceSub", "nin", LowerInplace<hlo::SubtractOp>},
    {"InplaceUpdate", "aia", LowerInplace<>},
    {"OneHot", "ijaa", LowerOneHot},
    {"ParallelDynamicStitch", "i+a+", LowerDynamicStitch},
    {"ScatterNd", "iai", LowerScatterNd},
    {"ScatterNdNonAliasingAdd", "aia", LowerTensorScatter<hlo::AddOp>},
    {"TensorScatterAdd", "aia", LowerTensorScatter<hlo::AddOp>},
    {"TensorScatterMax", "rir", LowerTensorScatter<hlo::MaxOp>},
    {"TensorScatterMin", "rir", LowerTensorScatter<hlo::MinOp>},
    {"TensorScatterSub", "nin", LowerTensorScatter<hlo::SubtractOp>},
    {"TensorScatterUpdate", "aia", LowerTensorScatter<>},
};

}  // namespace

llvm::ArrayRef<Lowering> IndexingLowerings() { return kLowerings; }

}  // namespace graphcc::tf
