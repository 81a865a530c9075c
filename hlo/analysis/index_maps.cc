#include "hlo/analysis/index_maps.h"

#include <algorithm>
#include <optional>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/Transforms/RegionUtils.h"

namespace graphcc::hlo {
namespace {

using Read = llvm::function_ref<void(mlir::OpOperand&, const Coordinates&)>;

void Place(llvm::ArrayRef<Index> values, llvm::ArrayRef<int64_t> dimensions, Coordinates& into) {
  for (auto [value, dimension] : llvm::zip_equal(values, dimensions)) into[dimension] = value;
}

Coordinates Source(BroadcastInDimOp op, const Coordinates& at) {
  Coordinates source;
  for (auto [size, d] : llvm::zip_equal(ShapeOf(op.getOperand()), op.getBroadcastDimensions())) {
    source.push_back(size == 1 ? 0 : at[d]);
  }
  return source;
}

// The dimensions that a reshape keeps at either end are not merged with the rest, since what is
// known of a coordinate may not survive merging and splitting.
Coordinates Source(ReshapeOp op, const Coordinates& at) {
  const llvm::ArrayRef<int64_t> to = ShapeOf(op);
  const llvm::ArrayRef<int64_t> from = ShapeOf(op.getOperand());
  const size_t rank = std::min(to.size(), from.size());
  size_t leading = 0;
  while (leading < rank && to[leading] == from[leading]) ++leading;
  size_t trailing = 0;
  while (leading + trailing < rank && to.rbegin()[trailing] == from.rbegin()[trailing]) ++trailing;
  const auto middle = [&](auto list) { return list.drop_front(leading).drop_back(trailing); };

  const llvm::ArrayRef<Index> place = at;
  Coordinates source = place.take_front(leading);
  llvm::append_range(source, Delinearize(Linearize(middle(place), middle(to)), middle(from)));
  llvm::append_range(source, place.take_back(trailing));
  return source;
}

Coordinates Source(ReverseOp op, Coordinates at) {
  for (const int64_t d : op.getDimensions()) at[d] = ShapeOf(op)[d] - 1 - at[d];
  return at;
}

Coordinates Source(SliceOp op, Coordinates at) {
  for (auto [place, start, stride] : llvm::zip_equal(at, op.getStartIndices(), op.getStrides())) {
    place = place * stride + start;
  }
  return at;
}

Coordinates Source(TransposeOp op, const Coordinates& at) {
  Coordinates source(at.size());
  Place(at, op.getPermutation(), source);
  return source;
}

Coordinates Source(UnfoldOp op, Coordinates at) {
  const int64_t rank = RankOf(op.getOperand());
  for (auto [i, d] : llvm::enumerate(op.getDimensions())) {
    at[d] = at[d] * op.getStrides()[i] + at[rank + i] * op.getDilations()[i];
  }
  at.resize(rank);
  return at;
}

Coordinates Source(PadOp op, Coordinates at) {
  for (auto [place, low, interior] :
       llvm::zip_equal(at, op.getEdgePaddingLow(), op.getInteriorPadding())) {
    place = (place - low) / (interior + 1);
  }
  return at;
}

void ReadGather(GatherOp op, const Coordinates& at, Unknowns& unknowns, Read read) {
  const auto read_start = [&](const Coordinates& start_at, int64_t limit) {
    read(op.getStartIndicesMutable(), start_at);
    return unknowns.Below(limit + 1, Linearize(start_at, ShapeOf(op.getStartIndices())).lanes());
  };
  read(op.getOperandMutable(), SliceMap(op).Locate(at, read_start));
}

// Where `op` reads `operand`, for every op but a gather.
Coordinates ReadCoordinates(mlir::OpOperand& operand, Coordinates at, Unknowns& unknowns) {
  mlir::Operation* op = operand.getOwner();
  if (IsElementwise(op) || RankOf(operand.get()) == 0) {
    return ElementwiseCoordinates(operand.get(), at);
  }
  if (IsRearrangement(op) || mlir::isa<PadOp>(op)) return SourceCoordinates(op, at);
  const llvm::ArrayRef<int64_t> shape = ShapeOf(operand.get());
  if (auto reduce = mlir::dyn_cast<ReduceOp>(op)) {
    return ReducedCoordinates(reduce, at,
                              unknowns.Inside(SelectDimensions(shape, reduce.getDimensions())));
  }
  if (auto dot = mlir::dyn_cast<PackedDotOp>(op); dot && &operand == &dot.getLhsMutable()) {
    const auto free = at.begin() + std::ssize(dot.getBatchDimensions());
    return LhsCoordinates(dot, {at.begin(), free}, {free, at.end() - 1},
                          unknowns.Inside(SelectDimensions(shape, dot.getContractingDimensions())));
  }
  if (auto slice = mlir::dyn_cast<DynamicSliceOp>(op)) {
    for (auto [place, size, taken] : llvm::zip_equal(at, shape, slice.getSliceSizes())) {
      place = place + unknowns.Below(size - taken + 1);
    }
    return at;
  }
  return unknowns.Inside(shape);
}

}  // namespace

bool IsRearrangement(mlir::Operation* op) {
  return mlir::isa<BroadcastInDimOp, ReshapeOp, ReverseOp, SliceOp, TransposeOp, UnfoldOp>(op);
}

Coordinates SourceCoordinates(mlir::Operation* op, const Coordinates& at) {
  return llvm::TypeSwitch<mlir::Operation*, Coordinates>(op)
      .Case<BroadcastInDimOp, PadOp, ReshapeOp, ReverseOp, SliceOp, TransposeOp, UnfoldOp>(
          [&](auto typed) { return Source(typed, at); });
}

Coordinates ElementwiseCoordinates(mlir::Value operand, const Coordinates& at) {
  return RankOf(operand) == 0 ? Coordinates() : at;
}

Coordinates ReducedCoordinates(ReduceOp op, const Coordinates& at, const Coordinates& reduced) {
  const int64_t rank = RankOf(op.getInputs().front());
  Coordinates source(rank);
  Place(at, DimensionsExcept(rank, op.getDimensions()), source);
  Place(reduced, op.getDimensions(), source);
  return source;
}

Coordinates LhsCoordinates(PackedDotOp op, const Coordinates& batch, const Coordinates& free,
                           const Coordinates& contracted) {
  Coordinates source(RankOf(op.getLhs()));
  Place(batch, op.getBatchDimensions(), source);
  Place(free, op.getFreeDimensions(), source);
  Place(contracted, op.getContractingDimensions(), source);
  return source;
}

SliceMap::SliceMap(GatherOp op)
    : whole_shape_(ShapeOf(op.getOperand())),
      slices_shape_(ShapeOf(op)),
      indices_rank_(RankOf(op.getStartIndices())),
      index_vector_dimension_(op.getDimensionNumbers().getIndexVectorDim()),
      window_dimensions_(op.getDimensionNumbers().getOffsetDims()),
      collapsed_dimensions_(op.getDimensionNumbers().getCollapsedSliceDims()),
      batching_dimensions_(op.getDimensionNumbers().getOperandBatchingDims()),
      indices_batching_dimensions_(op.getDimensionNumbers().getStartIndicesBatchingDims()),
      started_dimensions_(op.getDimensionNumbers().getStartIndexMap()) {}

SliceMap::SliceMap(ScatterOp op)
    : whole_shape_(ShapeOf(op.getInputs().front())),
      slices_shape_(ShapeOf(op.getUpdates().front())),
      indices_rank_(RankOf(op.getScatterIndices())),
      index_vector_dimension_(op.getScatterDimensionNumbers().getIndexVectorDim()),
      window_dimensions_(op.getScatterDimensionNumbers().getUpdateWindowDims()),
      collapsed_dimensions_(op.getScatterDimensionNumbers().getInsertedWindowDims()),
      batching_dimensions_(op.getScatterDimensionNumbers().getInputBatchingDims()),
      indices_batching_dimensions_(op.getScatterDimensionNumbers().getScatterIndicesBatchingDims()),
      started_dimensions_(op.getScatterDimensionNumbers().getScatterDimsToOperandDims()) {}

Coordinates SliceMap::Locate(const Coordinates& at, ReadStart read_start) const {
  Coordinates start_at(indices_rank_);
  for (auto [to, from] : llvm::zip_equal(DimensionsExcept(indices_rank_, index_vector_dimension_),
                                         DimensionsExcept(std::ssize(at), window_dimensions_))) {
    start_at[to] = at[from];
  }

  const int64_t rank = std::ssize(whole_shape_);
  Coordinates place(rank);
  llvm::SmallVector<int64_t> slice_sizes(rank, 1);
  for (auto [to, from] :
       llvm::zip_equal(DimensionsExcept(rank, collapsed_dimensions_, batching_dimensions_),
                       window_dimensions_)) {
    place[to] = at[from];
    slice_sizes[to] = slices_shape_[from];
  }
  for (auto [to, from] : llvm::zip_equal(batching_dimensions_, indices_batching_dimensions_)) {
    place[to] = start_at[from];
  }
  for (auto [component, d] : llvm::enumerate(started_dimensions_)) {
    if (index_vector_dimension_ < indices_rank_) {
      start_at[index_vector_dimension_] = static_cast<int64_t>(component);
    }
    place[d] = place[d] + read_start(start_at, whole_shape_[d] - slice_sizes[d]);
  }
  return place;
}

void ForEachRead(mlir::Operation* op, const Coordinates& at, Unknowns& unknowns, Read read) {
  if (auto gather = mlir::dyn_cast<GatherOp>(op)) return ReadGather(gather, at, unknowns, read);
  if (auto pieces = mlir::dyn_cast<ConcatenateOp>(op); pieces && SharesWorkAmongPieces(pieces)) {
    const Coordinates in_each = unknowns.Inside(ShapeOf(op->getOperand(0)));
    for (mlir::OpOperand& piece : op->getOpOperands()) read(piece, in_each);
    return;
  }
  // The inputs of a reduce are read together, and so share the work that they have in common.
  std::optional<Coordinates> term;
  for (mlir::OpOperand& operand : op->getOpOperands().drop_front(CountDestinations(op))) {
    const bool is_term = mlir::isa<ReduceOp>(op) && RankOf(operand.get()) > 0;
    if (!is_term || !term) term = ReadCoordinates(operand, at, unknowns);
    read(operand, *term);
  }
  mlir::visitUsedValuesDefinedAbove(op->getRegions(), [&](mlir::OpOperand* captured) {
    read(*captured, unknowns.Inside(ShapeOf(captured->get())));
  });
}

}  // namespace graphcc::hlo
