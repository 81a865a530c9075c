// Ops whose output shapes depend on the values of an input, which must be known at compile time.

#include "compiler/frontends/lowering/arrays/selections.h"

#include <vector>

#include "compiler/frontends/tensorflow/lowering/arrays/families.h"

namespace graphcc::tf {
namespace {

constexpr int64_t kMaxPartitions = 1 << 16;

Value TakeKnown(const Site& site, Value x, const Dims& positions, int64_t axis = 0) {
  return TakeOrSlice(site, x, site.b.IntVector(site.b.getI64Type(), positions), axis);
}

Lowered LowerWhere(const Site& site) {
  const FailureOr<Value> coordinates = NonZeroCoordinates(site, 0);
  if (failed(coordinates)) return mlir::failure();
  return site.b.Transpose(*coordinates, {1, 0});
}

// Without an axis in input 1, input 0 is a vector.
Lowered LowerUnique(const Site& site) {
  const Value x = site.inputs[0];
  const FailureOr<mlir::Type> type = site.IndexType("out_idx");
  const bool has_axis = site.Input(1) && hlo::Product(ShapeOf(site.inputs[1])) > 0;
  if (failed(type) || (!has_axis && failed(site.CheckRank(0, 1, 1)))) return mlir::failure();
  const FailureOr<int64_t> axis = has_axis ? site.KnownAxis(1, RankOf(x)) : int64_t{0};
  const FailureOr<hlo::Literal> known = site.Known(0);
  if (failed(axis) || failed(known)) return mlir::failure();
  const auto slices = FindDistinctSlices(site, *known, *axis, {});
  if (failed(slices)) return mlir::failure();
  return Values{TakeKnown(site, x, slices->firsts, *axis), site.b.IntVector(*type, slices->inverse),
                site.b.IntVector(*type, slices->counts)};
}

// With `y` put before `x`, an element stays if it first occurs after the end of `y`.
Lowered LowerListDiff(const Site& site) {
  const Value x = site.inputs[0];
  const Value y = site.inputs[1];
  const FailureOr<mlir::Type> type = site.IndexType("out_idx");
  if (failed(type) || failed(site.CheckRank(0, 1, 1)) || failed(site.CheckRank(1, 1, 1))) {
    return mlir::failure();
  }
  const FailureOr<hlo::Literal> both =
      site.About(site.b.Concatenate({y, x}, 0), "x and y").Known(0);
  if (failed(both)) return mlir::failure();
  const auto slices = FindDistinctSlices(site, *both, 0, {});
  if (failed(slices)) return mlir::failure();
  const int64_t removed = ShapeOf(y)[0];
  Dims kept;
  for (int64_t i = 0; i < ShapeOf(x)[0]; ++i) {
    if (slices->firsts[slices->inverse[removed + i]] >= removed) kept.push_back(i);
  }
  return Values{TakeKnown(site, x, kept), site.b.IntVector(*type, kept)};
}

Lowered LowerDynamicPartition(const Site& site) {
  const Value x = site.inputs[0];
  const int64_t count = site.Int("num_partitions");
  if (count < 1 || count > kMaxPartitions) {
    return site.Error() << "cannot make " << count << " partitions, only 1 to " << kMaxPartitions;
  }
  const int64_t rank = RankOf(site.inputs[1]);
  if (failed(site.CheckInputShape(1, ShapeOf(x).take_front(rank)))) return mlir::failure();
  const FailureOr<Dims> partitions = site.KnownInts(1);
  if (failed(partitions)) return mlir::failure();
  std::vector<Dims> members(count);
  for (const auto [position, partition] : llvm::enumerate(*partitions)) {
    if (partition < 0 || partition >= count) {
      return site.Error() << "names the partition " << partition << ", but has " << count;
    }
    members[partition].push_back(position);
  }
  const Value rows =
      site.b.Reshape(x, hlo::Join(Dims{std::ssize(*partitions)}, ShapeOf(x).drop_front(rank)));
  Values pieces;
  for (const Dims& positions : members) pieces.push_back(TakeKnown(site, rows, positions));
  return pieces;
}

constexpr Lowering kLowerings[] = {
    {"DynamicPartition", "ai", LowerDynamicPartition},
    {"ListDiff", "aa", LowerListDiff, "out idx"},
    {"Unique", "a", LowerUnique, "y idx"},
    {"UniqueV2", "ai", LowerUnique, "y idx"},
    {"UniqueWithCounts", "a", LowerUnique, "y idx count"},
    {"UniqueWithCountsV2", "ai", LowerUnique, "y idx count"},
    {"Where", "a", LowerWhere},
};

}  // namespace

llvm::ArrayRef<Lowering> SelectionLowerings() { return kLowerings; }

}  // namespace graphcc::tf
