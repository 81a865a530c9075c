// Ops that sort values into bins.

#include <bit>

#include "compiler/frontends/tensorflow/lowering/arrays/families.h"
#include "compiler/frontends/tensorflow/lowering/arrays/groups.h"
#include "hlo/builder/indexing.h"
#include "hlo/builder/slices.h"
#include "hlo/transforms/expand/expr/expr.h"

namespace graphcc::tf {
namespace {

using hlo::Expr;

// Up to this many, comparing with every bound in vectors beats the scattered reads of a search.
constexpr int64_t kMaxBoundsToScan = 32;

// For each value, how many of the sorted bounds in its row come before it.
Lowered LowerSearch(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const FailureOr<mlir::Type> type = site.IndexType("out_type");
  if (failed(type) || failed(site.CheckRank(0, 2, 2)) || failed(site.CheckRank(1, 2, 2))) {
    return mlir::failure();
  }
  const Expr bounds(b, site.inputs[0]);
  const Expr values(b, site.inputs[1]);
  if (failed(site.CheckInputShape(1, {bounds.size(0), values.size(1)}))) return mlir::failure();
  const auto precedes = [&](Expr bound, Expr value) {
    return site.op == "LowerBound" ? bound < value : ~(value < bound);
  };
  const int64_t size = bounds.size(1);
  if (size <= kMaxBoundsToScan) {
    const Expr flags = precedes(bounds.With(hlo::InsertDimension(b, bounds.value(), 2)),
                                values.With(hlo::InsertDimension(b, values.value(), 1)));
    return b.Sum(Cast(flags, *type).value(), 1);
  }
  Expr count = Full(b, values.shape(), *type, 0);
  for (uint64_t step = std::bit_floor<uint64_t>(size); step > 0; step /= 2) {
    const Expr more = count + step;
    const Expr bound(b, hlo::TakeAlongAxis(b, bounds.value(), (more - 1).value(), 1));
    count = Where((more <= size) & precedes(bound, values), more, count);
  }
  return count.value();
}

// Empty weights are all 1. DenseBincount counts each row of a matrix by itself.
Lowered LowerBincount(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const Value bins = site.inputs[0];
  const FailureOr<int64_t> size = site.KnownInt(1);
  const bool is_dense = site.op == "DenseBincount";
  if (failed(size) || (is_dense && failed(site.CheckRank(0, 0, 2)))) return mlir::failure();
  const bool is_binary = site.Flag("binary_output");
  Value weights = site.inputs[2];
  if (is_binary || hlo::Product(ShapeOf(weights)) == 0) {
    weights = b.Splat(hlo::TensorTypeOf(weights).clone(ShapeOf(bins)), 1);
  } else if (failed(site.CheckInputShape(2, ShapeOf(bins)))) {
    return mlir::failure();
  }
  Dims shape = {*size};
  Value places = hlo::InsertDimension(b, b.Convert(bins, b.getI64Type()), RankOf(bins));
  if (is_dense && RankOf(bins) == 2) {
    shape = {ShapeOf(bins)[0], *size};
    places = b.Concatenate({b.Iota(hlo::TensorTypeOf(places), 0), places}, 2);
  }
  if (failed(site.CheckShape(shape))) return mlir::failure();
  return ReduceGroups(b, weights, places, shape,
                      is_binary ? GroupReduction::kMaxOrZero : GroupReduction::kSum);
}

// Values outside the range count toward the nearest bin.
Lowered LowerHistogram(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const FailureOr<int64_t> count = site.KnownInt(2);
  const FailureOr<mlir::Type> type = site.IndexType("dtype");
  if (failed(count) || failed(type) || failed(site.CheckShape(*count)) ||
      failed(site.CheckInputShape(1, 2))) {
    return mlir::failure();
  }
  const Expr values(b, site.inputs[0]);
  const Expr low = Reshape(Slice(Expr(b, site.inputs[1]), 0, 0, 1), {});
  const Expr high = Reshape(Slice(Expr(b, site.inputs[1]), 0, 1, 2), {});
  const Expr width = Cast(high - low, b.getF64Type()) / *count;
  const Expr bins = Min(Cast(Max(values, low) - low, b.getF64Type()) / width, *count - 1);
  return ReduceSegments(b, Full(b, values.shape(), *type, 1).value(),
                        Cast(bins, b.getI64Type()).value(), *count, GroupReduction::kSum);
}

constexpr Lowering kLowerings[] = {
    {"Bincount", "iir", LowerBincount},
    {"DenseBincount", "iir", LowerBincount},
    {"HistogramFixedWidth", "rri", LowerHistogram},
    {"LowerBound", "rr", LowerSearch},
    {"UpperBound", "rr", LowerSearch},
};

}  // namespace

llvm::ArrayRef<Lowering> CountingLowerings() { return kLowerings; }

}  // namespace graphcc::tf
