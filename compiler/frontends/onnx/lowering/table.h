// The ops that graphcc lowers itself. Any other is lowered as its function body, if ONNX gives one.

#pragma once

#include <cstdint>
#include <vector>

#include "compiler/frontends/onnx/lowering/site.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace graphcc::onnx {

struct Lowering {
  llvm::StringLiteral op;
  Lowered (*lower)(const Site&);
  int64_t since = 1;  // The oldest opset whose form of the op `lower` understands.
  llvm::StringLiteral domain = "";
};

// The rows of all families.
std::vector<Lowering> AllLowerings();

// The families.
llvm::ArrayRef<Lowering> ActivationLowerings();
llvm::ArrayRef<Lowering> AttentionLowerings();
llvm::ArrayRef<Lowering> CastLowerings();
llvm::ArrayRef<Lowering> ConstantLowerings();
llvm::ArrayRef<Lowering> ContractionLowerings();
llvm::ArrayRef<Lowering> ControlLowerings();
llvm::ArrayRef<Lowering> ConvolutionLowerings();
llvm::ArrayRef<Lowering> ElementwiseLowerings();
llvm::ArrayRef<Lowering> FeatureLowerings();
llvm::ArrayRef<Lowering> GgufLowerings();
llvm::ArrayRef<Lowering> IndexingLowerings();
llvm::ArrayRef<Lowering> LossLowerings();
llvm::ArrayRef<Lowering> NormalizationLowerings();
llvm::ArrayRef<Lowering> OptimizerLowerings();
llvm::ArrayRef<Lowering> PackingLowerings();
llvm::ArrayRef<Lowering> PoolingLowerings();
llvm::ArrayRef<Lowering> QuantizationLowerings();
llvm::ArrayRef<Lowering> RandomLowerings();
llvm::ArrayRef<Lowering> RecurrentLowerings();
llvm::ArrayRef<Lowering> ReductionLowerings();
llvm::ArrayRef<Lowering> RegionLowerings();
llvm::ArrayRef<Lowering> ResizeLowerings();
llvm::ArrayRef<Lowering> SamplingLowerings();
llvm::ArrayRef<Lowering> SelectionLowerings();
llvm::ArrayRef<Lowering> SequenceLowerings();
llvm::ArrayRef<Lowering> ShapeLowerings();
llvm::ArrayRef<Lowering> SignalLowerings();
llvm::ArrayRef<Lowering> SlicingLowerings();

}  // namespace graphcc::onnx
