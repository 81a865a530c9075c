// Kernels that compute each element once and store it in a place of its own.

#include <optional>
#include <vector>

#include "backends/cpu/emitters/emitters.h"
#include "backends/cpu/emitters/margins.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::cpu {
namespace {

using hlo::Coordinates;
using hlo::Index;

// A cache line of floats.
constexpr int64_t kBandRows = 16;

// The outer dimension along which an input lies in memory, if `rows` cut across it.
std::optional<size_t> FindTransposedDimension(const Rows& rows, AccessesAt accesses_at) {
  for (const hlo::Access& access : AccessesAlong(rows, accesses_at)) {
    if (!access.argument || access.index.LaneStride().value_or(0) < kBandRows) continue;
    for (size_t d = 0; d < rows.outer_shape().size(); ++d) {
      hlo::Unknowns unknowns;
      Coordinates at = unknowns.Inside(rows.shape);
      at[d] = Index::Lanes(rows.shape[d]);
      if (llvm::any_of(accesses_at(at, unknowns), [&](const hlo::Access& other) {
            return other.argument == access.argument && other.index.LaneStride() == 1;
          })) {
        return d;
      }
    }
  }
  return std::nullopt;
}

// Walks a band of rows together, so that each line of the input is used up while it is in cache.
void ForEachVectorInBands(Kernel& kernel, const Rows& rows, size_t across,
                          llvm::function_ref<void(const Coordinates&)> body) {
  llvm::SmallVector<int64_t> bands(rows.outer_shape());
  bands[across] = llvm::divideCeilSigned(bands[across], kBandRows);
  kernel.ForTasks(bands, [&](const Coordinates& band) {
    kernel.ForRow(rows.length(), kernel.lanes(), [&](const Index& start, int64_t size) {
      kernel.builder().ForBlock(band[across], kBandRows, rows.shape[across], {},
                                [&](const Index& row, auto) {
                                  Coordinates outer = band;
                                  outer[across] = row;
                                  body(rows.At(outer, start + Index::Lanes(size)));
                                  return codegen::Values();
                                });
    });
  });
}

// Computes `pieces` of the hero, or else of the root. They have one shape, and each starts at one
// of `origins`.
void EmitPieces(Kernel& kernel, mlir::ValueRange pieces, llvm::ArrayRef<Coordinates> origins) {
  const mlir::Value whole = kernel.fusion().getHero()->getResult(0);
  const auto offset = [&](const Coordinates& at) { return Linearize(at, hlo::ShapeOf(whole)); };
  const auto accesses_at = [&](const Coordinates& at, hlo::Unknowns& unknowns) {
    std::vector<hlo::Access> accesses = hlo::CollectAccesses(pieces, at, unknowns);
    const Index start = whole == kernel.fusion().getRootResults()[0] ? 0 : offset(origins[0]);
    llvm::append_range(accesses,
                       hlo::EpilogueAccesses(kernel.fusion(), start + offset(at), unknowns));
    return accesses;
  };
  const auto compute = [&](const Coordinates& at) {
    if (pieces[0] == whole) return kernel.EmitResults(offset(at));
    for (auto [origin, element] : llvm::zip_equal(origins, kernel.elements().Emit(pieces, at))) {
      kernel.elements().Bind(whole, element);
      kernel.EmitResults(offset(origin) + offset(at));
    }
  };
  const Rows rows = ChooseRows(hlo::ShapeOf(pieces[0]), accesses_at);
  const std::optional<size_t> across = FindTransposedDimension(rows, accesses_at);
  if (across && !kernel.fusion().getRowBlocks()) {
    ForEachVectorInBands(kernel, rows, *across, compute);
  } else if (const std::optional<Margins> margins = FindMargins(kernel, rows.shape)) {
    ForEachVectorWithMargins(kernel, rows.shape, *margins, compute);
  } else {
    kernel.ForEachVector(rows, kernel.lanes(), /*work=*/1, compute);
  }
}

}  // namespace

void EmitLoop(Kernel& kernel) {
  const mlir::Value root = kernel.fusion().getYielded().front();
  EmitPieces(kernel, root, Coordinates(hlo::RankOf(root)));
}

void EmitHero(Kernel& kernel, hlo::ConcatenateOp op) {
  Coordinates origin(hlo::RankOf(op));
  hlo::Index& start = origin[op.getDimension()];
  std::vector<Coordinates> origins;
  for (const mlir::Value piece : op.getInputs()) {
    origins.push_back(origin);
    start = start + hlo::ShapeOf(piece)[op.getDimension()];
  }
  if (hlo::SharesWorkAmongPieces(op)) return EmitPieces(kernel, op.getInputs(), origins);
  for (auto [piece, place] : llvm::zip_equal(op.getInputs(), origins)) {
    EmitPieces(kernel, piece, place);
  }
}

void EmitHero(Kernel& kernel, hlo::DynamicUpdateSliceOp op) {
  Coordinates origin;
  for (auto [start, size, updated] :
       llvm::zip_equal(op.getStartIndices(), hlo::ShapeOf(op), hlo::ShapeOf(op.getUpdate()))) {
    origin.push_back(kernel.elements().EmitStart(start, {}, size - updated));
  }
  EmitPieces(kernel, op.getUpdate(), origin);
}

}  // namespace graphcc::cpu
