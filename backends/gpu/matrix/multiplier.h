// How a warp multiplies its part of the tiles in shared memory.

#pragma once

#include <cstdint>
#include <memory>

#include "backends/gpu/matrix/operand_reader.h"

namespace graphcc::gpu {

// The warp's part of the block's result, and what it is computed from.
struct WarpTile {
  Stages left;
  Stages right;
  hlo::Index row;
  hlo::Index column;
  int64_t rows;
  int64_t columns;
};

// Each lane keeps an equal share of the sums, as scalars.
class Multiplier {
 public:
  virtual ~Multiplier() = default;

  // The depth that Load takes at once.
  virtual int64_t step() const = 0;

  // The registers that MultiplyAdd needs.
  virtual codegen::Values Load(const hlo::Index& stage, const hlo::Index& depth) = 0;
  virtual codegen::Values MultiplyAdd(mlir::ValueRange operands, mlir::ValueRange sums) = 0;

  // Writes the warp's part to its own columns of `tile`, from `row` on.
  virtual void Store(mlir::ValueRange sums, const SharedTile& tile, const hlo::Index& row) = 0;
};

// The warp's sides are multiples of 16.
std::unique_ptr<Multiplier> TensorCoreMultiplier(Grid& grid, mlir::Type element, WarpTile warp);
// For 32 and 64 bits. The warp has a multiple of 4 rows, and of 8 columns.
std::unique_ptr<Multiplier> FmaMultiplier(Grid& grid, WarpTile warp);

}  // namespace graphcc::gpu
