// A stencil reads a grid at several offsets. Rolling, padding or updating the grid would each copy
// it, whereas a pad that has one user is computed inside that user's kernel. So all become pads.
//
//   roll:      concatenate(%edge, %rest)   ->  pad(%edge) | pad(%rest), on the bits
//   halo:      slice(pad(%u))              ->  pad(slice(%u)), and likewise for a concatenate
//   interior:  update(%u, f(slices of %u)) ->  the borders of %u, concatenated around f(...)
//
// Only thin margins around long rows are treated so. Emitters give those code of their own, which
// leaves no trace of the pads in between.

#include "hlo/transforms/stencils/inline_shifts.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/ops.h"
#include "hlo/literal/constants.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::hlo {
namespace {

using mlir::Operation;
using mlir::Value;

constexpr int64_t kMinRowLength = 16;
constexpr int64_t kMinElements = 257;  // Smaller grids are unrolled.
constexpr size_t kMaxPieces = 3;

// Whether `whole` is a grid, and only thin margins larger than `part`.
bool FillsGrid(Value part, Value whole) {
  const auto is_most = [](int64_t inner, int64_t outer) { return 4 * inner >= 3 * outer; };
  return CountElements(whole) >= kMinElements && ShapeOf(whole).back() >= kMinRowLength &&
         BitWidth(ElementTypeOf(whole)) >= 8 &&
         llvm::all_of_zip(ShapeOf(part), ShapeOf(whole), is_most);
}

Value MainPiece(ConcatenateOp op) {
  if (op.getInputs().size() > kMaxPieces) return {};
  const auto piece = llvm::find_if(op.getInputs(), [&](Value x) { return FillsGrid(x, op); });
  return piece == op.getInputs().end() ? Value() : *piece;
}

SliceOp AsBox(Operation* op) {
  auto slice = mlir::dyn_cast_if_present<SliceOp>(op);
  return slice && AllAre(slice.getStrides(), 1) ? slice : nullptr;
}

// The part of `slice` that falls in `piece`, which starts at `origin` of the sliced tensor.
struct Overlap {
  static std::optional<Overlap> Of(HloBuilder& b, SliceOp slice, Value piece, DimsRef origin) {
    SliceOp inner = AsBox(piece.getDefiningOp());
    Overlap overlap;
    Dims starts;
    Dims limits;
    for (auto [d, size] : llvm::enumerate(ShapeOf(piece))) {
      const int64_t start = std::max(slice.getStartIndices()[d], origin[d]);
      const int64_t limit = std::min(slice.getLimitIndices()[d], origin[d] + size);
      if (start >= limit) return std::nullopt;
      const int64_t shift = (inner ? inner.getStartIndices()[d] : 0) - origin[d];
      starts.push_back(start + shift);
      limits.push_back(limit + shift);
      overlap.before.push_back(start - slice.getStartIndices()[d]);
      overlap.after.push_back(slice.getLimitIndices()[d] - limit);
    }
    overlap.value = b.Slice(inner ? inner.getOperand() : piece, starts, limits);
    return overlap;
  }

  Value value;
  Dims before;
  Dims after;
};

Value SliceFirst(HloBuilder& b, PadOp pad, SliceOp slice) {
  const auto overlap = Overlap::Of(b, slice, pad.getOperand(), pad.getEdgePaddingLow());
  if (!overlap) return b.BroadcastLike(pad.getPaddingValue(), slice);
  return b.Pad(overlap->value, pad.getPaddingValue(), overlap->before, overlap->after);
}

Value SliceFirst(HloBuilder& b, ConcatenateOp whole, SliceOp slice) {
  HloBuilder::Values pieces;
  Dims origin(RankOf(whole));
  for (const Value piece : whole.getInputs()) {
    if (const auto overlap = Overlap::Of(b, slice, piece, origin)) pieces.push_back(overlap->value);
    origin[whole.getDimension()] += ShapeOf(piece)[whole.getDimension()];
  }
  return b.Concatenate(pieces, whole.getDimension());
}

template <typename Op>
void DistributeSlices(Op halo) {
  const auto is_shift = [](Operation* user) {
    return AsBox(user) && CountElements(user->getResult(0)) > 0 &&
           llvm::all_of(user->getUsers(), [](Operation* next) {
             return IsElementwise(next) || mlir::isa<ConcatenateOp>(next);
           });
  };
  if (!llvm::all_of(halo->getUsers(), is_shift)) return;
  for (Operation* slice : llvm::to_vector(halo->getUsers())) {
    HloBuilder b(slice);
    slice->getResult(0).replaceAllUsesWith(SliceFirst(b, halo, mlir::cast<SliceOp>(slice)));
    slice->erase();
  }
  halo.erase();
}

Value JoinByPads(HloBuilder& b, mlir::ValueRange pieces, llvm::ArrayRef<Dims> origins, Value like) {
  const mlir::Type bits = b.getIntegerType(BitWidth(ElementTypeOf(like)));
  Value joined;
  for (auto [piece, origin] : llvm::zip_equal(pieces, origins)) {
    Dims after(ShapeOf(like));
    for (auto [d, size] : llvm::enumerate(ShapeOf(piece))) after[d] -= origin[d] + size;
    const Value padded = b.Pad(b.Bitcast(piece, bits), b.Scalar(bits, 0), origin, after);
    joined = joined ? b.Or(joined, padded) : padded;
  }
  return b.Bitcast(joined, ElementTypeOf(like));
}

Value InlineRoll(HloBuilder& b, ConcatenateOp op) {
  const Value main = MainPiece(op);
  if (!main || !mlir::isa_and_present<ConcatenateOp, SliceOp>(main.getDefiningOp())) return {};
  if (!llvm::all_of(op->getUsers(), IsElementwise)) return {};
  std::vector<Dims> origins;
  Dims origin(RankOf(op));
  for (const Value piece : op.getInputs()) {
    origins.push_back(origin);
    origin[op.getDimension()] += ShapeOf(piece)[op.getDimension()];
  }
  return JoinByPads(b, op.getInputs(), origins, op);
}

// An update that reads the grid at other places could not be done in place anyway.
Value InlineUpdate(HloBuilder& b, DynamicUpdateSliceOp op) {
  const Value grid = op.getOperand();
  const auto is_shift = [&](Operation* user) {
    return AsBox(user) && FillsGrid(user->getResult(0), grid);
  };
  if (!FillsGrid(op.getUpdate(), op) || llvm::count_if(grid.getUsers(), is_shift) < 2) return {};
  Dims corner;
  for (auto [d, index] : llvm::enumerate(op.getStartIndices())) {
    auto start = mlir::dyn_cast_if_present<mlir::IntegerAttr>(SplatValue(index));
    if (!start || start.getValue().isNegative()) return {};
    corner.push_back(static_cast<int64_t>(
        start.getValue().getLimitedValue(ShapeOf(op)[d] - ShapeOf(op.getUpdate())[d])));
  }
  HloBuilder::Values pieces = {op.getUpdate()};
  std::vector<Dims> origins = {corner};
  Dims starts(RankOf(op));
  Dims limits(ShapeOf(op));
  for (auto [d, size] : llvm::enumerate(ShapeOf(op.getUpdate()))) {
    const auto add_border = [&](int64_t start, int64_t limit) {
      starts[d] = start;
      limits[d] = limit;
      if (start == limit) return;
      pieces.push_back(b.Slice(grid, starts, limits));
      origins.push_back(starts);
    };
    add_border(0, corner[d]);
    add_border(corner[d] + size, ShapeOf(op)[d]);
    starts[d] = corner[d];
    limits[d] = corner[d] + size;
  }
  return JoinByPads(b, pieces, origins, op);
}

// Users come before their operands, so nested halos unfold from the outside.
template <typename... Ops>
std::vector<Operation*> FindLastToFirst(mlir::ModuleOp module) {
  std::vector<Operation*> ops;
  module.walk([&](Operation* op) {
    if (mlir::isa<Ops...>(op)) ops.push_back(op);
  });
  std::ranges::reverse(ops);
  return ops;
}

template <typename Op>
void ReplaceEach(mlir::ModuleOp module, Value (*rule)(HloBuilder&, Op)) {
  for (Operation* op : FindLastToFirst<Op>(module)) {
    HloBuilder b(op);
    if (const Value replacement = rule(b, mlir::cast<Op>(op))) {
      op->getResult(0).replaceAllUsesWith(replacement);
      op->erase();
    }
  }
}

}  // namespace

mlir::LogicalResult InlineShifts(mlir::ModuleOp module) {
  for (Operation* op : FindLastToFirst<ConcatenateOp, PadOp>(module)) {
    if (auto pad = mlir::dyn_cast<PadOp>(op)) {
      const bool is_halo = FillsGrid(pad.getOperand(), pad) && AllAre(pad.getInteriorPadding(), 0);
      if (is_halo) DistributeSlices(pad);
    } else if (MainPiece(mlir::cast<ConcatenateOp>(op))) {
      DistributeSlices(mlir::cast<ConcatenateOp>(op));
    }
  }
  ReplaceEach(module, InlineRoll);
  ReplaceEach(module, InlineUpdate);
  return mlir::success();
}

}  // namespace graphcc::hlo
