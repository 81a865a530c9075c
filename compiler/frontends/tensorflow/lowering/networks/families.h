#pragma once

#include "compiler/frontends/tensorflow/lowering/lowering.h"

namespace graphcc::tf::networks {

llvm::ArrayRef<Lowering> BoxLowerings();
llvm::ArrayRef<Lowering> ColorLowerings();
llvm::ArrayRef<Lowering> ConvolutionLowerings();
llvm::ArrayRef<Lowering> FakeQuantizationLowerings();
llvm::ArrayRef<Lowering> FusedLayerLowerings();
llvm::ArrayRef<Lowering> LossLowerings();
llvm::ArrayRef<Lowering> NormalizationLowerings();
llvm::ArrayRef<Lowering> PatchLowerings();
llvm::ArrayRef<Lowering> PoolingLowerings();
llvm::ArrayRef<Lowering> RecurrentLowerings();
llvm::ArrayRef<Lowering> ResizeLowerings();
llvm::ArrayRef<Lowering> SamplingLowerings();

}  // namespace graphcc::tf::networks
