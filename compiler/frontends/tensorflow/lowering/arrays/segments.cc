// Reductions of the rows that have the same id. If an op is not told the number of segments, the
// last id decides it, and so the ids must be known at compile time.

#include "compiler/frontends/lowering/arrays/selections.h"
#include "compiler/frontends/tensorflow/lowering/arrays/families.h"
#include "compiler/frontends/tensorflow/lowering/arrays/groups.h"
#include "hlo/builder/indexing.h"

namespace graphcc::tf {
namespace {

using enum GroupReduction;

// From the input after the ids, if there is one.
FailureOr<int64_t> CountSegments(const Site& site, size_t ids_input) {
  if (site.Input(ids_input + 1)) return site.KnownInt(ids_input + 1);
  const FailureOr<Dims> ids = site.KnownInts(ids_input);
  if (failed(ids)) return mlir::failure();
  int64_t last = -1;
  for (const int64_t id : *ids) {
    if (id < last || !IsSupportedShape(id)) {
      return site.Error() << "needs segment ids that rise from 0, but has " << id
                          << (id < last && last >= 0 ? " after " + std::to_string(last) : "");
    }
    last = id;
  }
  return last + 1;
}

Lowered Reduce(const Site& site, Value data, Value ids, FailureOr<int64_t> count,
               GroupReduction reduction) {
  if (failed(count)) return mlir::failure();
  if (ShapeOf(data).take_front(RankOf(ids)) != ShapeOf(ids)) {
    return site.Error() << "cannot divide " << hlo::FormatType(data.getType())
                        << " by the segment ids " << hlo::FormatType(ids.getType());
  }
  if (failed(site.CheckShape(hlo::Join(Dims{*count}, ShapeOf(data).drop_front(RankOf(ids)))))) {
    return mlir::failure();
  }
  return ReduceSegments(site.b, data, ids, *count, reduction);
}

template <GroupReduction kReduction>
Lowered LowerSegments(const Site& site) {
  return Reduce(site, site.inputs[0], site.inputs[1], CountSegments(site, 1), kReduction);
}

// The sparse ops and their gradients begin with rows, indices, and an id for each index.
mlir::LogicalResult CheckSparseInputs(const Site& site) {
  if (failed(site.CheckRank(0, 1)) || failed(site.CheckRank(1, 1, 1))) return mlir::failure();
  const Ints entries = ShapeOf(site.inputs[1]);
  if (failed(site.CheckInputShape(2, entries))) return mlir::failure();
  return site.CheckShape(hlo::Join(entries, ShapeOf(site.inputs[0]).drop_front()));
}

template <GroupReduction kReduction>
Lowered LowerSparse(const Site& site) {
  if (failed(CheckSparseInputs(site))) return mlir::failure();
  return Reduce(site, hlo::Take(site.b, site.inputs[0], site.inputs[1], 0), site.inputs[2],
                CountSegments(site, 2), kReduction);
}

// What each index receives of its segment's gradient.
Value Shares(const Site& site, GroupReduction reduction) {
  const Value ids = site.inputs[2];
  return hlo::Take(site.b, DivideBySizes(site.b, site.inputs[0], ids, reduction), ids, 0);
}

template <GroupReduction kReduction>
Lowered LowerSparseGrad(const Site& site) {
  if (failed(CheckSparseInputs(site))) return mlir::failure();
  return Reduce(site, Shares(site, kReduction), site.inputs[1], site.KnownInt(3), kSum);
}

// Gives only the rows that are indexed, and their indices.
template <GroupReduction kReduction>
Lowered LowerSparseGradV2(const Site& site) {
  hlo::HloBuilder& b = site.b;
  if (failed(CheckSparseInputs(site))) return mlir::failure();
  const FailureOr<hlo::Literal> indices = site.Known(1);
  if (failed(indices)) return mlir::failure();
  const auto rows = FindDistinctSlices(site, *indices, 0, {.sorts = true});
  if (failed(rows)) return mlir::failure();
  return Values{
      ReduceSegments(b, Shares(site, kReduction), b.IntVector(b.getI64Type(), rows->inverse),
                     std::ssize(rows->firsts), kSum),
      hlo::Take(b, site.inputs[1], b.IntVector(b.getI64Type(), rows->firsts), 0)};
}

constexpr llvm::StringLiteral kGradV2Outputs = "output sorted_unique_indices";

constexpr Lowering kLowerings[] = {
    {"SegmentMax", "ri", LowerSegments<kMaxOrZero>},
    {"SegmentMean", "ni", LowerSegments<kMean>},
    {"SegmentMin", "ri", LowerSegments<kMinOrZero>},
    {"SegmentProd", "ni", LowerSegments<kProduct>},
    {"SegmentSum", "ni", LowerSegments<kSum>},
    {"SegmentMaxV2", "rij", LowerSegments<kMax>},
    {"SegmentMinV2", "rij", LowerSegments<kMin>},
    {"SegmentProdV2", "nij", LowerSegments<kProduct>},
    {"SegmentSumV2", "nij", LowerSegments<kSum>},
    {"UnsortedSegmentMax", "rij", LowerSegments<kMax>},
    {"UnsortedSegmentMin", "rij", LowerSegments<kMin>},
    {"UnsortedSegmentProd", "nij", LowerSegments<kProduct>},
    {"UnsortedSegmentSum", "nij", LowerSegments<kSum>},

    {"SparseSegmentMean", "fij", LowerSparse<kMean>},
    {"SparseSegmentMeanGrad", "fijk", LowerSparseGrad<kMean>},
    {"SparseSegmentMeanGradV2", "fijk", LowerSparseGradV2<kMean>, kGradV2Outputs},
    {"SparseSegmentMeanWithNumSegments", "fijk", LowerSparse<kMean>},
    {"SparseSegmentSqrtN", "fij", LowerSparse<kSqrtN>},
    {"SparseSegmentSqrtNGrad", "fijk", LowerSparseGrad<kSqrtN>},
    {"SparseSegmentSqrtNGradV2", "fijk", LowerSparseGradV2<kSqrtN>, kGradV2Outputs},
    {"SparseSegmentSqrtNWithNumSegments", "fijk", LowerSparse<kSqrtN>},
    {"SparseSegmentSum", "rij", LowerSparse<kSum>},
    {"SparseSegmentSumGrad", "fijk", LowerSparseGrad<kSum>},
    {"SparseSegmentSumGradV2", "fijk", LowerSparseGradV2<kSum>, kGradV2Outputs},
    {"SparseSegmentSumWithNumSegments", "rijk", LowerSparse<kSum>},
};

}  // namespace

llvm::ArrayRef<Lowering> SegmentLowerings() { return kLowerings; }

}  // namespace graphcc::tf
