// The right operand of a product, as the tiles read it: panels of a few vectors, each one stream
// along the depth.

#pragma once

#include <cstdint>

#include "backends/cpu/emitters/kernel.h"
#include "backends/cpu/matrix_tiling.h"
#include "hlo/ir/dims.h"

namespace graphcc::cpu {

// Steps of the innermost loop between two branches.
inline constexpr int64_t kUnroll = 4;
// Beside this many whole tiles, a partial one hardly matters.
inline constexpr int64_t kManyTiles = 12;

// The part of the result that is computed together.
struct Block {
  hlo::Index batch;
  hlo::Index row;  // Both count blocks.
  hlo::Index column;
};

// The part of a block whose sums are in registers.
struct Tile {
  const Block& block;
  hlo::Index row;
  int64_t rows;
  hlo::Index column;
  int64_t columns;
};

// A box of the depth.
struct Stretch {
  hlo::Index first;  // Its corner, as a number of steps.
  hlo::Dims shape;
};

// Whether the kernel computes the panels itself, a block at a time, in scratch memory.
inline bool PacksPanels(hlo::PackedDotOp op) {
  return !mlir::isa<mlir::BlockArgument>(op.getRhs());
}

class Panels {
 public:
  Panels(Kernel& kernel, hlo::PackedDotOp op, const MatrixProblem& problem,
         const MatrixTiling& tiling);

  // How many tiles pass one block of the panels in a row.
  int64_t CountTilesPerBlock() const;

  // Call this before the block's tiles take the stretch.
  void Prepare(const Block& block, const Stretch& stretch);

  // These count `step` from the start of the stretch.
  codegen::Values LoadRow(const Tile& tile, const Stretch& stretch, const hlo::Index& step);
  void Prefetch(const Tile& tile, const Stretch& stretch, const hlo::Index& step);

 private:
  hlo::Index RhsOffset(const Block& block, const hlo::Index& column, const hlo::Index& depth);
  hlo::Index PackedOffset(const Block& block, const hlo::Index& column,
                          const hlo::Index& step) const;

  Kernel& kernel_;
  codegen::KernelBuilder& b_;
  hlo::PackedDotOp op_;
  const MatrixProblem problem_;
  const MatrixTiling tiling_;
  const int64_t panel_width_;
  const codegen::Buffer panels_;
};

}  // namespace graphcc::cpu
