// Chooses how a matrix product is cut up to suit the registers and caches of a target.

#pragma once

#include <cstdint>

#include "backends/cpu/target.h"

namespace graphcc::cpu {

// With this many rows in a tile, each vector of the right operand is used often enough to come from
// L2.
inline constexpr int64_t kPreferredTileRows = 6;

// [rows, depth] times [depth, columns].
struct MatrixProblem {
  int64_t rows;
  int64_t columns;
  int64_t depth;
  int64_t element_bytes;
};

// The number of columns to pack side by side.
int64_t ChoosePanelWidth(const MatrixProblem& problem, const Target& target);

// If the operands arrive in time.
double EstimateMultiplyCycles(const MatrixProblem& problem, const Target& target);

struct MatrixTiling {
  int64_t lanes;      // Of one vector register.
  int64_t tile_rows;  // The sums that stay in registers. The columns are whole panels.
  int64_t tile_columns;
  int64_t block_rows;  // The tiles that are computed together.
  int64_t block_columns;
  int64_t block_depth;  // How far one tile's sums run before the next tile has its turn.
};

MatrixTiling ChooseTiling(const MatrixProblem& problem, int64_t panel_width, const Target& target);

// For a product whose tasks each pack their own block of the right operand.
MatrixTiling ChooseTilingForPacking(const MatrixProblem& problem, int64_t panel_width,
                                    const Target& target);

// For a product in a row group, whose blocks have `block_rows` rows.
MatrixTiling ChooseTiling(const MatrixProblem& problem, int64_t panel_width, int64_t block_rows,
                          const Target& target);

}  // namespace graphcc::cpu
