// Ops that take a tensor apart, or put one together from pieces.

#include <optional>

#include "compiler/frontends/lowering/arrays/pieces.h"
#include "compiler/frontends/tensorflow/lowering/arrays/distance.h"
#include "compiler/frontends/tensorflow/lowering/arrays/families.h"
#include "compiler/frontends/tensorflow/lowering/arrays/strided_slice.h"
#include "compiler/frontends/tensorflow/lowering/arrays/updates.h"
#include "hlo/builder/slices.h"

namespace graphcc::tf {
namespace {

using hlo::FormatType;

// A few bytes of a model could otherwise ask for any number of ops.
constexpr int64_t kMaxPieces = 1 << 20;

Lowered LowerConcat(const Site& site) {
  const bool is_axis_first = site.op == "Concat";
  const FailureOr<int64_t> axis = site.KnownInt(is_axis_first ? 0 : site.inputs.size() - 1);
  if (failed(axis)) return mlir::failure();
  const mlir::ValueRange inputs = site.inputs;
  return Concatenate(site, is_axis_first ? inputs.drop_front() : inputs.drop_back(), *axis);
}

Lowered LowerParallelConcat(const Site& site) { return Concatenate(site, site.inputs, 0); }

Lowered LowerPack(const Site& site) { return Stack(site, site.inputs, site.Int("axis")); }

Lowered SplitEvenly(const Site& site, Value x, int64_t axis, int64_t count) {
  const int64_t size = ShapeOf(x)[axis];
  if (count > kMaxPieces) {
    return site.Error() << "makes " << count << " pieces, but the limit is " << kMaxPieces;
  }
  if (count < 1 || size % count != 0) {
    return site.Error() << "cannot split axis " << axis << " of " << FormatType(x.getType())
                        << " into " << count << " equal pieces";
  }
  return hlo::Split(site.b, x, axis, Dims(count, size / count));
}

Lowered LowerUnpack(const Site& site) {
  const Value x = site.inputs[0];
  const FailureOr<int64_t> axis = site.Axis(site.Int("axis"), RankOf(x));
  if (failed(axis)) return mlir::failure();
  if (site.Int("num") != ShapeOf(x)[*axis]) {
    return site.Error() << "cannot unpack axis " << *axis << " of " << FormatType(x.getType())
                        << " into " << site.Int("num") << " tensors";
  }
  if (site.Int("num") == 0) return Values();
  Lowered pieces = SplitEvenly(site, x, *axis, site.Int("num"));
  if (failed(pieces)) return pieces;
  for (Value& piece : *pieces) piece = hlo::RemoveDimension(site.b, piece, *axis);
  return pieces;
}

Lowered LowerSplit(const Site& site) {
  const FailureOr<int64_t> axis = site.KnownAxis(0, RankOf(site.inputs[1]));
  if (failed(axis)) return mlir::failure();
  return SplitEvenly(site, site.inputs[1], *axis, site.Int("num_split"));
}

// A size of -1 takes what is left.
Lowered LowerSplitV(const Site& site) {
  const Value x = site.inputs[0];
  const FailureOr<int64_t> axis = site.KnownAxis(2, RankOf(x));
  if (failed(axis) || failed(site.CheckInputShape(1, site.Int("num_split")))) {
    return mlir::failure();
  }
  FailureOr<Dims> sizes = site.KnownInts(1);
  if (failed(sizes)) return mlir::failure();
  int64_t left = ShapeOf(x)[*axis];
  for (const int64_t size : *sizes) left -= std::clamp<int64_t>(size, 0, left);
  if (auto* open = llvm::find(*sizes, -1); open != sizes->end()) *open = left;
  return SplitBySizes(site, x, *axis, *sizes);
}

// Where a Slice starts along axis `d`, if that is known or has to be.
FailureOr<std::optional<int64_t>> FindStart(const Site& site, int64_t d, bool is_required) {
  const std::optional<int64_t> start = FindDistance(site, nullptr, site.inputs[1], d);
  if (start || !is_required) return start;
  const FailureOr<Dims> all = site.KnownInts(1);
  if (failed(all)) return mlir::failure();
  return std::optional((*all)[d]);
}

// A size of -1 reaches to the end.
Lowered LowerSlice(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const Value x = site.inputs[0];
  if (failed(site.CheckInputShape(1, RankOf(x))) || failed(site.CheckInputShape(2, RankOf(x)))) {
    return mlir::failure();
  }
  FailureOr<Dims> sizes = site.KnownInts(2);
  if (failed(sizes)) return mlir::failure();
  Dims starts;
  Dims limits;
  for (auto [d, size, whole] : llvm::enumerate(*sizes, ShapeOf(x))) {
    const FailureOr<std::optional<int64_t>> known = FindStart(site, d, size == -1);
    if (failed(known)) return mlir::failure();
    const int64_t start = known->value_or(0);
    if (start < 0 || start > whole || size < -1 || size > whole - start) {
      return site.Error() << "cannot take " << size << " elements from " << start
                          << " on, along axis " << d << " of " << FormatType(x.getType());
    }
    if (size == -1) size = whole - start;
    if (known->has_value()) starts.push_back(start);
    limits.push_back(start + size);
  }
  if (starts.size() == limits.size()) return b.Slice(x, starts, limits);
  Values corner = hlo::Split(b, site.inputs[1], 0, Dims(RankOf(x), 1));
  for (Value& start : corner) start = b.Reshape(start, {});
  return b.DynamicSlice(x, corner, *sizes);
}

Lowered LowerStridedSlice(const Site& site) {
  const FailureOr<StridedSlice> slice = StridedSlice::From(site, ShapeOf(site.inputs[0]), 1);
  if (failed(slice)) return mlir::failure();
  return slice->Read(site.b, site.inputs[0]);
}

Lowered LowerStridedSliceGrad(const Site& site) {
  const FailureOr<Dims> shape = site.KnownShape(0);
  if (failed(shape)) return mlir::failure();
  const FailureOr<StridedSlice> slice = StridedSlice::From(site, *shape, 1);
  if (failed(slice) || failed(site.CheckInputShape(4, slice->shape()))) return mlir::failure();
  return slice->Spread(site.b, site.inputs[4]);
}

Lowered LowerStridedSliceUpdate(const Site& site) {
  return UpdateStridedSlice(site, site.inputs[0], 1);
}

constexpr Lowering kLowerings[] = {
    {"Concat", "ia+", LowerConcat},
    {"ConcatV2", "a+i", LowerConcat},
    {"Pack", "a+", LowerPack},
    {"ParallelConcat", "a+", LowerParallelConcat},
    {"Slice", "aii", LowerSlice},
    {"Split", "ia", LowerSplit},
    {"SplitV", "aij", LowerSplitV},
    {"StridedSlice", "aiii", LowerStridedSlice},
    {"StridedSliceGrad", "iiiia", LowerStridedSliceGrad},
    {"TensorStridedSliceUpdate", "aiiia", LowerStridedSliceUpdate},
    {"Unpack", "a", LowerUnpack},
};

}  // namespace

llvm::ArrayRef<Lowering> SlicingLowerings() { return kLowerings; }

}  // namespace graphcc::tf
