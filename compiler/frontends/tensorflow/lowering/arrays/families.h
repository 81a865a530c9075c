#pragma once

#include "compiler/frontends/tensorflow/lowering/lowering.h"

namespace graphcc::tf {

llvm::ArrayRef<Lowering> CountingLowerings();
llvm::ArrayRef<Lowering> DiagonalLowerings();
llvm::ArrayRef<Lowering> IndexingLowerings();
llvm::ArrayRef<Lowering> PaddingLowerings();
llvm::ArrayRef<Lowering> RearrangingLowerings();
llvm::ArrayRef<Lowering> SegmentLowerings();
llvm::ArrayRef<Lowering> SelectionLowerings();
llvm::ArrayRef<Lowering> ShapeLowerings();
llvm::ArrayRef<Lowering> SlicingLowerings();
llvm::ArrayRef<Lowering> SparseLowerings();

}  // namespace graphcc::tf
