#include "compiler/frontends/tensorflow/lowering/table.h"

#include "compiler/frontends/tensorflow/lowering/arrays/families.h"
#include "compiler/frontends/tensorflow/lowering/call_module/families.h"
#include "compiler/frontends/tensorflow/lowering/control/families.h"
#include "compiler/frontends/tensorflow/lowering/math/families.h"
#include "compiler/frontends/tensorflow/lowering/networks/families.h"
#include "compiler/frontends/tensorflow/lowering/state/families.h"

namespace graphcc::tf {
namespace {

using Family = llvm::ArrayRef<Lowering> (*)();

constexpr Family kFamilies[] = {
    BranchLowerings,
    ListLowerings,
    LoopLowerings,
    PlumbingLowerings,
    StackLowerings,
    TensorArrayLowerings,
    // call_module/ and state/
    CallModuleLowerings,
    OptimizerLowerings,
    VariableLowerings,
    // math/
    ActivationLowerings,
    ArithmeticLowerings,
    CastLowerings,
    ComparisonLowerings,
    ContractionLowerings,
    FourierLowerings,
    LinearAlgebraLowerings,
    RandomLowerings,
    RankingLowerings,
    ReductionLowerings,
    SpecialFunctionLowerings,
    // arrays/
    CountingLowerings,
    DiagonalLowerings,
    IndexingLowerings,
    PaddingLowerings,
    RearrangingLowerings,
    SegmentLowerings,
    SelectionLowerings,
    ShapeLowerings,
    SlicingLowerings,
    SparseLowerings,

    networks::BoxLowerings,
    networks::ColorLowerings,
    networks::ConvolutionLowerings,
    networks::FakeQuantizationLowerings,
    networks::FusedLayerLowerings,
    networks::LossLowerings,
    networks::NormalizationLowerings,
    networks::PatchLowerings,
    networks::PoolingLowerings,
    networks::RecurrentLowerings,
    networks::ResizeLowerings,
    networks::SamplingLowerings,
};

}  // namespace

Table::Table() {
  for (const Family family : kFamilies) {
    for (const Lowering& row : family()) {
      if (!rows_.try_emplace(row.op, &row).second) {
        llvm::reportFatalInternalError("two lowerings for " + row.op);
      }
    }
  }
}

Strings Table::SortedOps() const {
  Strings ops;
  for (const auto& row : rows_) ops.push_back(row.first().str());
  llvm::sort(ops);
  return ops;
}

}  // namespace graphcc::tf
