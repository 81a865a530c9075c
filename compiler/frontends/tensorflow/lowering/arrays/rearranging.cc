// Ops that rearrange or repeat all the elements of their input.

#include <optional>

#include "compiler/frontends/lowering/arrays/rearrange.h"
#include "compiler/frontends/lowering/arrays/selections.h"
#include "compiler/frontends/tensorflow/lowering/arrays/families.h"
#include "hlo/builder/broadcast.h"
#include "hlo/builder/indexing.h"
#include "hlo/builder/slices.h"

namespace graphcc::tf {
namespace {

using hlo::FormatType;

int64_t ProductWithoutZeros(Dims sizes) {
  llvm::erase(sizes, 0);
  return hlo::Product(sizes);
}

// A size of -1 takes what is left. Beside a size of 0, the zeros of both shapes do not count.
Lowered LowerReshape(const Site& site) {
  const Value x = site.inputs[0];
  const FailureOr<Dims> given = site.KnownInts(1);
  if (failed(given) || failed(site.CheckRank(1, 0, 1))) return mlir::failure();
  const int64_t count = hlo::Product(ShapeOf(x));
  Dims shape = *given;
  if (auto* open = llvm::find(shape, -1); open != shape.end()) {
    *open = 1;
    const int64_t all =
        llvm::is_contained(shape, 0) ? ProductWithoutZeros(Dims(ShapeOf(x))) : count;
    if (IsSupportedShape(shape)) *open = all / ProductWithoutZeros(shape);
  }
  if (!IsSupportedShape(shape) || hlo::Product(shape) != count) {
    return site.Error() << "cannot reshape " << FormatType(x.getType()) << " to "
                        << FormatInts(*given);
  }
  return site.b.Reshape(x, shape);
}

Lowered LowerSqueeze(const Site& site) {
  const FailureOr<Dims> axes =
      DistinctAxes(site, site.Ints("squeeze_dims"), RankOf(site.inputs[0]));
  if (failed(axes)) return mlir::failure();
  return Squeeze(site, site.inputs[0], *axes);
}

Lowered LowerExpandDims(const Site& site) {
  const Value x = site.inputs[0];
  const FailureOr<int64_t> axis = site.KnownAxis(1, RankOf(x) + 1);
  if (failed(axis) || failed(site.CheckShape(hlo::Join(ShapeOf(x), Dims{1})))) {
    return mlir::failure();
  }
  return hlo::InsertDimension(site.b, x, *axis);
}

Lowered LowerBroadcastTo(const Site& site) {
  const Value x = site.inputs[0];
  const FailureOr<Dims> shape = site.KnownShape(1);
  if (failed(shape)) return mlir::failure();
  if (hlo::BroadcastsTo(ShapeOf(x), *shape)) return hlo::BroadcastTo(site.b, x, *shape);
  return site.Error() << "cannot broadcast " << FormatType(x.getType()) << " to "
                      << FormatInts(*shape);
}

Lowered LowerTranspose(const Site& site) {
  hlo::HloBuilder& b = site.b;
  Value x = site.inputs[0];
  const FailureOr<Dims> permutation = site.KnownInts(1);
  if (failed(permutation)) return mlir::failure();
  if (site.op == "ConjugateTranspose" && hlo::IsComplex(ElementTypeOf(x))) {
    x = b.Complex(b.Real(x), b.Neg(b.Imag(x)));
  }
  return Transpose(site, x, *permutation);
}

// There is a flag for each axis.
Lowered LowerReverse(const Site& site) {
  const FailureOr<Dims> axes = NonZeroPositions(site, 1);
  if (failed(axes) || failed(site.CheckInputShape(1, RankOf(site.inputs[0])))) {
    return mlir::failure();
  }
  return site.b.Reverse(site.inputs[0], *axes);
}

Lowered LowerReverseV2(const Site& site) {
  FailureOr<Dims> axes = site.KnownInts(1);
  if (succeeded(axes)) axes = site.Axes(*axes, RankOf(site.inputs[0]));
  if (failed(axes)) return mlir::failure();
  return site.b.Reverse(site.inputs[0], *axes);
}

Lowered LowerReverseSequence(const Site& site) {
  return ReverseSequences(site, site.Int("batch_dim"), site.Int("seq_dim"));
}

// `shift` is an i64 scalar.
Value RollAxis(const Site& site, Value x, int64_t axis, Value shift) {
  hlo::HloBuilder& b = site.b;
  const int64_t size = ShapeOf(x)[axis];
  if (size < 2) return x;
  const Value start = hlo::WrapIndices(b, b.Neg(b.Rem(shift, b.I64(size))), size);
  const std::optional<hlo::Literal> known = site.Find(start);
  if (!known) return b.DynamicSliceInDim(b.Concatenate({x, x}, axis), axis, start, size);
  const int64_t cut = IntsOf(*known)[0];
  if (cut == 0) return x;
  return b.Concatenate({b.SliceInDim(x, axis, cut, size), b.SliceInDim(x, axis, 0, cut)}, axis);
}

Lowered LowerRoll(const Site& site) {
  hlo::HloBuilder& b = site.b;
  Value x = site.inputs[0];
  const FailureOr<Dims> axes = site.KnownInts(2);
  if (failed(axes) || failed(site.CheckInputShape(1, ShapeOf(site.inputs[2]))) ||
      failed(site.CheckShape(hlo::Join(ShapeOf(x), Dims{2})))) {
    return mlir::failure();
  }
  const Value shifts = b.Reshape(b.Convert(site.inputs[1], b.getI64Type()), std::ssize(*axes));
  for (const auto [i, given] : llvm::enumerate(*axes)) {
    const FailureOr<int64_t> axis = site.Axis(given, RankOf(x));
    if (failed(axis)) return mlir::failure();
    x = RollAxis(site, x, *axis, b.Reshape(b.SliceInDim(shifts, 0, i, i + 1), {}));
  }
  return x;
}

template <auto kMove>
Lowered LowerBlocks(const Site& site) {
  const FailureOr<size_t> format = site.Choice("data_format", {"NHWC", "NCHW"}, "NHWC");
  if (failed(format)) return mlir::failure();
  const int64_t size = site.Int("block_size");
  return *format == 0 ? kMove(site, {size, hlo::Channels::kLast, {0, 1, 3, 2, 4, 5}})
                      : kMove(site, {size, hlo::Channels::kFirst, {0, 3, 5, 1, 2, 4}});
}

constexpr Lowering kLowerings[] = {
    {"BroadcastTo", "ai", LowerBroadcastTo},
    {"ConjugateTranspose", "ai", LowerTranspose},
    {"DepthToSpace", "a", LowerBlocks<lowering::DepthToSpace>},
    {"ExpandDims", "ai", LowerExpandDims},
    {"Reshape", "ai", LowerReshape},
    {"Reverse", "ab", LowerReverse},
    {"ReverseSequence", "ai", LowerReverseSequence},
    {"ReverseV2", "ai", LowerReverseV2},
    {"Roll", "aij", LowerRoll},
    {"SpaceToDepth", "a", LowerBlocks<lowering::SpaceToDepth>},
    {"Squeeze", "a", LowerSqueeze},
    {"Tile", "ai", Shared<lowering::LowerTile>},
    {"Transpose", "ai", LowerTranspose},
};

}  // namespace

llvm::ArrayRef<Lowering> RearrangingLowerings() { return kLowerings; }

}  // namespace graphcc::tf
