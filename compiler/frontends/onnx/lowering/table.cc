#include "compiler/frontends/onnx/lowering/table.h"

namespace graphcc::onnx {
namespace {

constexpr llvm::ArrayRef<Lowering> (*kFamilies[])() = {
    // clang-format off: one to a line.
    ActivationLowerings,
    AttentionLowerings,
    CastLowerings,
    ConstantLowerings,
    ContractionLowerings,
    ControlLowerings,
    ConvolutionLowerings,
    ElementwiseLowerings,
    FeatureLowerings,
    GgufLowerings,
    IndexingLowerings,
    LossLowerings,
    NormalizationLowerings,
    OptimizerLowerings,
    PackingLowerings,
    PoolingLowerings,
    QuantizationLowerings,
    RandomLowerings,
    RecurrentLowerings,
    ReductionLowerings,
    RegionLowerings,
    ResizeLowerings,
    SamplingLowerings,
    SelectionLowerings,
    SequenceLowerings,
    ShapeLowerings,
    SignalLowerings,
    SlicingLowerings,
    // clang-format on
};

}  // namespace

std::vector<Lowering> AllLowerings() {
  std::vector<Lowering> rows;
  for (const auto family : kFamilies) llvm::append_range(rows, family());
  return rows;
}

}  // namespace graphcc::onnx
