#include "backends/cpu/matrix_tiling.h"

#include <algorithm>
#include <numeric>

#include "llvm/Support/MathExtras.h"

namespace graphcc::cpu {
namespace {

// Each row of a tile needs a pointer in a general register.
constexpr int64_t kMaxTileRows = 8;
// A block that is packed for this many rows adds about a hundredth to their time.
constexpr int64_t kRowsPerPacking = 1024;
// A less preferred tile must promise to be this much faster.
constexpr double kWorthwhileGain = 1.02;

int64_t CeilDiv(int64_t a, int64_t b) { return llvm::divideCeilSigned(a, b); }

// The size of the pieces when `total` is cut evenly into as few as possible of at most `limit`.
int64_t EvenPiece(int64_t total, int64_t limit) {
  return CeilDiv(total, CeilDiv(total, std::max<int64_t>(limit, 1)));
}

int64_t LanesOf(const MatrixProblem& problem, const Target& target) {
  return target.vector_bytes / problem.element_bytes;
}

// A tile of r rows and v vectors takes r * v registers for sums and v for the right operand. One
// more holds a broadcast element, and another the product unless multiply-add is fused. That gives
// 6x16 floats with AVX2 and NEON, and 6x64 with AVX-512. A single row uses each vector at once.
int64_t MostTileRows(int64_t vectors, const Target& target) {
  const int64_t usable = target.vector_registers - (target.arithmetic.fma ? 1 : 2);
  return std::clamp<int64_t>(usable / vectors - 1, 1, kMaxTileRows);
}

// A step waits for its multiply-adds, its loads, or the latency of the step before. A core starts
// two of either in a cycle.
double CyclesPerStep(const MatrixProblem& problem, int64_t tile_rows, int64_t tile_vectors,
                     const Target& target) {
  const auto tile = [&](int64_t rows, int64_t vectors) -> int64_t {
    if (rows == 0 || vectors == 0) return 0;
    return std::max({rows * vectors, rows + vectors, target.operations_in_flight});
  };
  const int64_t vectors = CeilDiv(problem.columns, LanesOf(problem, target));
  const auto strip = [&](int64_t rows) {
    return vectors / tile_vectors * tile(rows, tile_vectors) + tile(rows, vectors % tile_vectors);
  };
  const int64_t slots =
      problem.rows / tile_rows * strip(tile_rows) + strip(problem.rows % tile_rows);
  return static_cast<double>(slots) / 2;
}

// Among the heights that divide `block_rows`, if that is not zero.
int64_t ChooseTileRows(const MatrixProblem& problem, int64_t vectors, int64_t block_rows,
                       const Target& target) {
  int64_t best = 0;
  for (int64_t rows = std::min(MostTileRows(vectors, target), problem.rows); rows > 0; --rows) {
    if (block_rows % rows != 0) continue;
    if (best == 0 || CyclesPerStep(problem, rows, vectors, target) * kWorthwhileGain <
                         CyclesPerStep(problem, best, vectors, target)) {
      best = rows;
    }
  }
  return best;
}

double CyclesPerStep(const MatrixProblem& problem, int64_t vectors, const Target& target) {
  return CyclesPerStep(problem, ChooseTileRows(problem, vectors, 0, target), vectors, target);
}

int64_t ChooseTileVectors(const MatrixProblem& problem, const Target& target) {
  int64_t widest = target.operations_in_flight;
  while (MostTileRows(widest, target) < std::min(problem.rows, kPreferredTileRows)) --widest;
  const int64_t preferred = EvenPiece(CeilDiv(problem.columns, LanesOf(problem, target)), widest);
  return CyclesPerStep(problem, preferred + 1, target) * kWorthwhileGain <
                 CyclesPerStep(problem, preferred, target)
             ? preferred + 1
             : preferred;
}

MatrixTiling ChooseTile(const MatrixProblem& problem, int64_t panel_width, int64_t block_rows,
                        const Target& target) {
  MatrixTiling tiling = {};
  tiling.lanes = std::min(LanesOf(problem, target), panel_width);
  tiling.tile_columns = panel_width;
  if (problem.rows < kPreferredTileRows) {
    const int64_t wanted = ChooseTileVectors(problem, target) * tiling.lanes;
    tiling.tile_columns *= std::max<int64_t>(wanted / panel_width, 1);
  }
  tiling.tile_rows =
      ChooseTileRows(problem, CeilDiv(tiling.tile_columns, tiling.lanes), block_rows, target);
  return tiling;
}

// Like EvenPiece, in whole `units`.
int64_t EvenMultiple(int64_t total, int64_t unit, int64_t limit) {
  return EvenPiece(CeilDiv(total, unit), limit / unit) * unit;
}

}  // namespace

double EstimateMultiplyCycles(const MatrixProblem& problem, const Target& target) {
  return CyclesPerStep(problem, ChooseTileVectors(problem, target), target) *
         static_cast<double>(problem.depth);
}

// With few rows, the speed is that of memory, which serves several streams faster than one. So the
// panels are narrow, and a tile spans several. Not so for a small matrix, which L2 serves best as
// one.
int64_t ChoosePanelWidth(const MatrixProblem& problem, const Target& target) {
  int64_t vectors = ChooseTileVectors(problem, target);
  const int64_t bytes = problem.depth * problem.columns * problem.element_bytes;
  const bool is_whole_tiles = CeilDiv(problem.columns, LanesOf(problem, target)) % vectors == 0;
  if (problem.rows < kPreferredTileRows && (bytes > target.l2_bytes / 8 || !is_whole_tiles)) {
    vectors = std::gcd(vectors, CeilDiv(kCacheLineBytes, target.vector_bytes));
  }
  return vectors * LanesOf(problem, target);
}

// A block of the right operand stays in L2 while all the tiles pass it. So do the sums, if the
// depth must be cut.
MatrixTiling ChooseTiling(const MatrixProblem& problem, int64_t panel_width, const Target& target) {
  MatrixTiling tiling = ChooseTile(problem, panel_width, 0, target);
  tiling.block_rows = tiling.tile_rows;
  tiling.block_columns = tiling.tile_columns;
  tiling.block_depth = problem.depth;
  if (problem.rows <= tiling.tile_rows) return tiling;

  const int64_t rhs_elements = target.l2_bytes / 2 / problem.element_bytes;
  const int64_t fewest_columns = std::min(2 * tiling.tile_columns, problem.columns);
  tiling.block_depth = EvenPiece(problem.depth, rhs_elements / fewest_columns);
  tiling.block_columns =
      EvenMultiple(problem.columns, tiling.tile_columns, rhs_elements / tiling.block_depth);
  // A small left operand is cheap to read again, and leaves L2 to the block that is being fetched.
  if (problem.rows * problem.depth <= rhs_elements / 2) {
    tiling.block_columns = std::min(
        tiling.block_columns,
        EvenMultiple(problem.columns, tiling.tile_columns, rhs_elements / 4 / tiling.block_depth));
  }
  // If the block is all there is, it waits in L2 from one task to the next.
  if (tiling.block_depth < problem.depth) {
    const int64_t sums = target.l2_bytes / 8 / problem.element_bytes;
    tiling.block_rows = EvenMultiple(problem.rows, tiling.tile_rows, sums / tiling.block_columns);
  }
  return tiling;
}

MatrixTiling ChooseTilingForPacking(const MatrixProblem& problem, int64_t panel_width,
                                    const Target& target) {
  MatrixTiling tiling = ChooseTiling(problem, panel_width, target);
  if (tiling.block_depth == problem.depth) {
    tiling.block_rows =
        EvenMultiple(problem.rows, tiling.tile_rows, kRowsPerPacking + tiling.tile_rows);
  }
  return tiling;
}

// Here the rows are few and at hand, so some panels at a time stay in L1 while they pass.
MatrixTiling ChooseTiling(const MatrixProblem& problem, int64_t panel_width, int64_t block_rows,
                          const Target& target) {
  const bool is_whole = block_rows == problem.rows;
  MatrixTiling tiling = ChooseTile(problem, panel_width, is_whole ? 0 : block_rows, target);
  tiling.block_rows = CeilDiv(block_rows, tiling.tile_rows) * tiling.tile_rows;
  tiling.block_depth = problem.depth;
  tiling.block_columns = EvenMultiple(problem.columns, tiling.tile_columns,
                                      target.l1_bytes / 2 / problem.element_bytes / problem.depth);
  return tiling;
}

}  // namespace graphcc::cpu
