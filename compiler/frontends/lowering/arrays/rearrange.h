// Rearranging all the elements of a tensor. Axes and sizes are as the model gives them.

#pragma once

#include <cstdint>

#include "compiler/frontends/lowering/site.h"
#include "hlo/builder/image.h"

namespace graphcc::lowering {

// Site::Axes, in order, for the ops that let an axis be named twice.
mlir::FailureOr<hlo::Dims> DistinctAxes(const Site& site, llvm::ArrayRef<int64_t> axes,
                                        int64_t rank);

// Without `axes`, all those of size 1 go.
Lowered Squeeze(const Site& site, mlir::Value x, llvm::ArrayRef<int64_t> axes);

mlir::FailureOr<mlir::Value> Transpose(const Site& site, mlir::Value x,
                                       llvm::ArrayRef<int64_t> permutation);

// Input 0, as often along each axis as input 1 says.
Lowered LowerTile(const Site& site);

// Input 0, whose sequences have the lengths in input 1.
Lowered ReverseSequences(const Site& site, int64_t batch_axis, int64_t time_axis);

// Square blocks of an image's pixels. In the place of its height and width, an image in blocks has
// the axes [h, row in block, w, column in block].
struct Blocks {
  int64_t size;
  hlo::Channels channels;
  hlo::Dims depth_order;  // Of all six axes, when the blocks lie in the channels.
};

// Of input 0.
Lowered DepthToSpace(const Site& site, const Blocks& blocks);
Lowered SpaceToDepth(const Site& site, const Blocks& blocks);

}  // namespace graphcc::lowering
