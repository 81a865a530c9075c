// Kernels that compute each element once and store it in a place of its own.
//
// With AVX2, the sum of two f32[100,20] is one row of 250 vectors. If one term is a broadcast
// f32[20], there are 100 rows, each with vectors of 8, 8 and 4 lanes. Where an input is transposed,
// bands of rows are walked together; where it is padded, the margins get loops of their own.

#include <optional>

#include "backends/common/kernel/pieces.h"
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
      kernel.builder().ForBlock(band[across], kBandRows, rows.shape[across], [&](const Index& row) {
        Coordinates outer = band;
        outer[across] = row;
        body(rows.At(outer, start + Index::Lanes(size)));
      });
    });
  });
}

void EmitPieces(Kernel& kernel, const codegen::Pieces& pieces) {
  const auto accesses_at = [&](const Coordinates& at, hlo::Unknowns& unknowns) {
    return pieces.AccessesAt(at, unknowns);
  };
  const auto compute = [&](const Coordinates& at) { pieces.EmitAt(at); };
  const Rows rows = pieces.ChooseRows();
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
  for (const codegen::Pieces& pieces : codegen::Pieces::Of(kernel)) EmitPieces(kernel, pieces);
}

}  // namespace graphcc::cpu
