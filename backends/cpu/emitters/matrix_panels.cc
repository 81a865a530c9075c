#include "backends/cpu/emitters/matrix_panels.h"

#include "hlo/literal/literal.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::cpu {

using codegen::Values;
using hlo::Index;
using mlir::Value;

Panels::Panels(Kernel& kernel, hlo::PackedDotOp op, const MatrixProblem& problem,
               const MatrixTiling& tiling)
    : kernel_(kernel),
      b_(kernel.builder()),
      op_(op),
      problem_(problem),
      tiling_(tiling),
      panel_width_(hlo::ShapeOf(op.getRhs()).back()),
      panels_(PacksPanels(op) ? kernel.AllocateScratch(codegen::StorageType(hlo::ElementTypeOf(op)),
                                                       tiling.block_depth * tiling.block_columns)
                              : kernel.elements().Input(op.getRhs())) {}

// `column` is the first of a panel.
Index Panels::RhsOffset(const Block& block, const Index& column, const Index& depth) {
  const int64_t padded_columns = llvm::alignTo(problem_.columns, panel_width_);
  return (block.batch % op_.getRhsBatchSize() * padded_columns + column) * problem_.depth +
         depth * panel_width_;
}

// The same in scratch memory, for a `step` of the stretch that is there.
Index Panels::PackedOffset(const Block& block, const Index& column, const Index& step) const {
  return (column - block.column * tiling_.block_columns) * tiling_.block_depth +
         step * panel_width_;
}

int64_t Panels::CountTilesPerBlock() const {
  const bool is_whole = tiling_.block_depth == problem_.depth;
  return llvm::divideCeilSigned(is_whole ? problem_.rows : tiling_.block_rows, tiling_.tile_rows);
}

void Panels::Prepare(const Block& block, const Stretch& stretch) {
  if (!PacksPanels(op_)) return;
  const int64_t panels = llvm::divideCeilSigned(problem_.columns, panel_width_);
  const int64_t per_block = tiling_.block_columns / panel_width_;
  b_.For(hlo::Product(stretch.shape), [&](const Index& step) {
    b_.ForBlock(block.column, per_block, panels, [&](const Index& panel) {
      for (int64_t lane = 0; lane < panel_width_; lane += tiling_.lanes) {
        const Index lanes = Index::Lanes(tiling_.lanes) + lane;
        const Index source = RhsOffset(block, panel * panel_width_, stretch.first + step) + lanes;
        const Value vector =
            kernel_.elements().Emit(op_.getRhs(), Delinearize(source, hlo::ShapeOf(op_.getRhs())));
        b_.Store(panels_, PackedOffset(block, panel * panel_width_, step) + lanes,
                 b_.Spread(vector, tiling_.lanes));
      }
    });
  });
}

Values Panels::LoadRow(const Tile& tile, const Stretch& stretch, const Index& step) {
  Values rhs;
  for (int64_t column = 0; column < tile.columns; column += tiling_.lanes) {
    const int64_t lane = column % panel_width_;
    const Index panel = tile.column + column - lane;
    const Index start = PacksPanels(op_) ? PackedOffset(tile.block, panel, step)
                                         : RhsOffset(tile.block, panel, stretch.first + step);
    rhs.push_back(b_.Load(panels_, start + lane + Index::Lanes(tiling_.lanes)));
  }
  return rhs;
}

// The first tile to pass a block of the right operand would wait for memory. So all the tiles
// that pass the block before it fetch a share, a little at each `step`.
void Panels::Prefetch(const Tile& tile, const Stretch& stretch, const Index& step) {
  const int64_t tiles = CountTilesPerBlock();
  if (problem_.rows < kPreferredTileRows || tiles == 1 || PacksPanels(op_) ||
      hlo::ByteSize(op_.getRhs().getType()) < kernel_.target().l1_bytes) {
    return;
  }
  const int64_t steps = hlo::Product(stretch.shape);
  const bool is_whole = steps == problem_.depth;
  const int64_t streams = tiles < kManyTiles ? 2 : 1;  // Memory serves two faster than one.
  const int64_t stream_length = steps * panel_width_ / streams;
  const int64_t share = llvm::divideCeilSigned(panel_width_ * kUnroll, tiles * streams);
  const Index turn =
      (is_whole ? tile.row : tile.row - tile.block.row * tiling_.block_rows) / tiling_.tile_rows;
  const Index next = RhsOffset(tile.block, tile.column, stretch.first) +
                     steps * (is_whole ? tiling_.block_columns : panel_width_) +
                     turn * (stream_length / tiles) + step / kUnroll * share;

  for (int64_t stream = 0; stream < streams; ++stream) {
    for (int64_t i = 0; i < share; i += kCacheLineBytes / problem_.element_bytes) {
      b_.Prefetch(panels_, next + stream * stream_length + i);
    }
  }
}

}  // namespace graphcc::cpu
