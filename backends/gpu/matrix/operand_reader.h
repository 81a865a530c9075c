// Brings one operand of a product into shared memory, a stage at a time.

#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "backends/gpu/emitters/kernel.h"
#include "backends/gpu/matrix/shared_tile.h"
#include "backends/gpu/matrix/tensor_core.h"
#include "backends/gpu/matrix/tiling.h"

namespace graphcc::gpu {

// The buffers of an operand. Each stage is `free` by `depth`, or the reverse.
struct Stages {
  int64_t height() const { return along == Along::kDepth ? free : depth; }
  int64_t width() const { return along == Along::kDepth ? depth : free; }

  // The row and the column of the tile.
  std::pair<hlo::Index, hlo::Index> Place(const hlo::Index& stage, const hlo::Index& free_index,
                                          const hlo::Index& depth_index) const {
    if (along == Along::kDepth) return {stage * free + free_index, depth_index};
    return {stage * depth + depth_index, free_index};
  }

  SharedTile tile;
  Along along;
  int64_t free;
  int64_t depth;
};

// A value of the kernel's fusion, seen as a batch of matrices.
struct MatrixView {
  mlir::Value value;
  int64_t batch;
  int64_t free;
  int64_t depth;
  std::function<hlo::Coordinates(const hlo::Index& batch, const hlo::Index& free,
                                 const hlo::Index& depth)>
      coordinates;
};

// If the operand only rearranges an input and pads it with zeros, its pieces are copied
// asynchronously. Any other is computed in registers. What lies beyond its edges is zero.
class OperandReader {
 public:
  OperandReader(Kernel& kernel, MatrixView view);

  // The direction in which the operand lies in memory, and so its tiles too.
  Along along() const { return along_; }
  Fetching fetching() const { return fetching_; }

  // The part of matrix `batch` whose corner is at `free` and `depth`, and the stage that gets it.
  struct Part {
    const Stages& stages;
    hlo::Index stage;
    hlo::Index batch;
    hlo::Index free;
    hlo::Index depth;
  };

  // A part takes all three of these, though either the copies or the loads do nothing.
  void StartCopies(const Part& part, int64_t turn, int64_t turns);
  codegen::Values StartLoads(const Part& part);
  void FinishLoads(const Part& part, mlir::ValueRange loaded);

 private:
  // One of this thread's pieces, within a stage.
  struct Piece {
    hlo::Index free;
    hlo::Index depth;
    mlir::Value exists;  // A stage may have fewer pieces than there are threads.
  };

  Along ChooseDirection() const;
  Fetching ChooseFetching();
  hlo::Coordinates CoordinatesOfPiece(const hlo::Index& batch, const hlo::Index& free,
                                      const hlo::Index& depth, int64_t lanes) const;
  std::vector<Piece> PiecesOf(const Stages& stages);
  void Copy(mlir::Value to, const hlo::Index& batch, const hlo::Index& free,
            const hlo::Index& depth);
  mlir::Value Compute(const hlo::Index& batch, const hlo::Index& free, const hlo::Index& depth);
  mlir::Value IsInside(const hlo::Index& free, const hlo::Index& depth);

  Kernel& kernel_;
  codegen::KernelBuilder& b_;
  MatrixView view_;
  int64_t element_bytes_;
  Along along_;
  bool is_copied_ = false;
  Fetching fetching_;
};

}  // namespace graphcc::gpu
