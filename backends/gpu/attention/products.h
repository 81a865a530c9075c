// Attention's two products on tiles in shared memory, by tensor cores or by multiply-adds.

#pragma once

#include <cstdint>
#include <memory>

#include "backends/gpu/attention/tiling.h"
#include "backends/gpu/emitters/grid.h"
#include "backends/gpu/matrix/shared_tile.h"

namespace graphcc::gpu {

// One row for each query or key, and one column for each feature.
struct AttentionTiles {
  SharedTile queries;
  SharedTile keys;
  SharedTile values;
};

// A thread's share of a matrix is a list of f32, row after row.
class AttentionProducts {
 public:
  static std::unique_ptr<AttentionProducts> Create(Grid& grid, const AttentionTiling& tiling,
                                                   const AttentionTiles& tiles);
  virtual ~AttentionProducts() = default;

  // Where in the tiles the rows and columns of this thread's share lie.
  virtual hlo::Index Query(int64_t row) = 0;
  virtual hlo::Index Key(int64_t column) = 0;
  virtual hlo::Index Feature(int64_t column) = 0;

  // The row of the tile in which the values of `key` are wanted.
  virtual hlo::Index RowOfValues(const hlo::Index& key) { return key; }

  // Multiplies the queries by the first `keys` keys.
  virtual codegen::Values Score(int64_t keys) = 0;
  // Adds the product of so many weights and values to `sums`.
  virtual codegen::Values Mix(int64_t keys, const codegen::Values& weights,
                              codegen::Values sums) = 0;
};

}  // namespace graphcc::gpu
