#include "compiler/passes.h"

#include "backends/common/loop_steps.h"
#include "backends/common/planning/assign_buffers.h"
#include "backends/common/planning/fuse.h"
#include "backends/common/planning/group_rows.h"
#include "backends/common/planning/schedule.h"
#include "backends/common/unrolled/outline.h"
#include "backends/cpu/entries/pack_shared_weights.h"
#include "backends/cpu/fusion_limits.h"
#include "backends/cpu/pack_dots.h"
#include "backends/cpu/winograd.h"
#include "backends/gpu/algorithms/passes.h"
#include "backends/gpu/attention/fuse_attention.h"
#include "backends/gpu/count_loops.h"
#include "backends/gpu/fusion_limits.h"
#include "backends/gpu/matrix/lower_dots.h"
#include "backends/gpu/split_reductions.h"
#include "compiler/supported_ops.h"
#include "hlo/ir/plan_ops.h"
#include "hlo/transforms/expand/chlo/expand_chlo.h"
#include "hlo/transforms/expand/fft/expand_fft.h"
#include "hlo/transforms/expand/linalg/expand_linalg.h"
#include "hlo/transforms/expand/ops/expand_ops.h"
#include "hlo/transforms/expand/regions/expand_cumulative.h"
#include "hlo/transforms/expand/regions/expand_for_kernels.h"
#include "hlo/transforms/expand/rng/expand_rng.h"
#include "hlo/transforms/expand/sort/expand_sorts.h"
#include "hlo/transforms/expand_windows.h"
#include "hlo/transforms/fold_constants.h"
#include "hlo/transforms/fold_scales.h"
#include "hlo/transforms/inline_calls.h"
#include "hlo/transforms/layout/assign_layouts.h"
#include "hlo/transforms/layout/expand_thin_dots.h"
#include "hlo/transforms/layout/split_components.h"
#include "hlo/transforms/reduce_strength.h"
#include "hlo/transforms/scan_in_place.h"
#include "hlo/transforms/simplify/simplify.h"
#include "hlo/transforms/specialize/specialize_shapes.h"
#include "hlo/transforms/split_complex/split_complex.h"
#include "hlo/transforms/stencils/alternate_buffers.h"
#include "hlo/transforms/stencils/inline_shifts.h"
#include "hlo/transforms/unfold_gathers.h"
#include "hlo/transforms/widen_accumulators.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/CSE.h"

namespace graphcc {
namespace {

// Fits a pass that does the same for every target into the table.
template <mlir::LogicalResult (*kPass)(mlir::ModuleOp)>
mlir::LogicalResult AnyTarget(mlir::ModuleOp module, const Targets& /*targets*/) {
  return kPass(module);
}

mlir::LogicalResult MergeEqualOps(mlir::ModuleOp module) {
  mlir::IRRewriter rewriter(module.getContext());
  mlir::DominanceInfo dominance;
  mlir::eliminateCommonSubExpressions(rewriter, dominance, module);
  return mlir::success();
}

template <auto kPass>
mlir::LogicalResult ForCpu(mlir::ModuleOp module, const Targets& targets) {
  return kPass(module, targets.cpu);
}

template <auto kPass>
mlir::LogicalResult ForGpu(mlir::ModuleOp module, const Targets& targets) {
  return kPass(module, targets.gpu);
}

template <auto kPass, auto kLimitsOf>
mlir::LogicalResult WithCpuLimits(mlir::ModuleOp module, const Targets& targets) {
  return kPass(module, kLimitsOf(targets.cpu));
}

template <auto kPass, auto kLimitsOf>
mlir::LogicalResult WithGpuLimits(mlir::ModuleOp module, const Targets& targets) {
  return kPass(module, kLimitsOf(targets.gpu));
}

template <auto kPass, const auto& kLimits>
mlir::LogicalResult WithLimits(mlir::ModuleOp module, const Targets& /*targets*/) {
  return kPass(module, kLimits);
}

constexpr Pass kPasses[] = {
    {"cpu-outline-small", "Make one unrolled kernel of each run of small ops, and each small loop",
     WithCpuLimits<codegen::OutlineSmallOps, cpu::UnrollLimitsOf>},
    {"cpu-reserve-small-dots", "Keep the dots that will be unrolled from being packed",
     WithCpuLimits<codegen::ReserveSmallDots, cpu::UnrollLimitsOf>},
    {"cpu-fuse", "Group ops into kernels", WithLimits<codegen::Fuse, cpu::kFusionLimits>},
    {"cpu-group-rows", "Take blocks of rows through several kernels",
     WithCpuLimits<codegen::GroupRows, cpu::RowGroupLimitsOf>},
    {"cpu-pack-dots", "Lay the operands of dots out for the target's registers",
     ForCpu<cpu::PackDots>},
    {"cpu-pack-shared-weights", "Lay the weights of dots out alike for any number of rows",
     ForCpu<cpu::PackSharedWeights>},
    {"cpu-winograd", "Compute 3x3 convolutions with fewer products", ForCpu<cpu::UseWinograd>},
    {"gpu-count-loops", "Note how many steps each counted loop takes", AnyTarget<gpu::CountLoops>},
    {"gpu-expand-linalg", "Rewrite decompositions and solves as loops, few enough to be residents",
     WithLimits<hlo::ExpandLinalg, gpu::kUnblockedRowBytes>},
    {"gpu-fuse", "Group ops into kernels", WithLimits<codegen::Fuse, gpu::kFusionLimits>},
    {"gpu-fuse-attention", "Make one kernel of a softmax and the products around it",
     AnyTarget<gpu::FuseAttention>},
    {"gpu-group-rows", "Have a team of threads take a row through several fusions",
     WithLimits<codegen::GroupRows, gpu::kRowGroupLimits>},
    {"gpu-join-exchanges", "Make one op of each sorting network", AnyTarget<gpu::JoinExchanges>},
    {"gpu-lower-dots", "Prepare dots for their kernels", ForGpu<gpu::LowerDots>},
    {"gpu-order-scatters", "Find the updates that land on one element, where their order matters",
     ForGpu<gpu::OrderScatters>},
    {"gpu-outline-small", "Make one unrolled kernel of each run of small ops, and each small loop",
     WithGpuLimits<codegen::OutlineSmallOps, gpu::UnrollLimitsOf>},
    {"gpu-reserve-attention", "Keep the dots of attention from being lowered",
     AnyTarget<gpu::ReserveAttention>},
    {"gpu-reserve-small-dots", "Keep the dots that will be unrolled from being lowered",
     WithGpuLimits<codegen::ReserveSmallDots, gpu::UnrollLimitsOf>},
    {"gpu-split-reductions", "Reduce in two steps where one would leave the GPU idle",
     AnyTarget<gpu::SplitReductions>},
    {"hlo-assign-buffers", "Place every value in an output or the workspace",
     AnyTarget<codegen::AssignBuffers>},
    {"hlo-alternate-buffers", "Take two steps of a stencil at a time, to copy no grid",
     AnyTarget<hlo::AlternateBuffers>},
    {"hlo-expand-thin-dots", "Rewrite many tiny products as a multiply and a sum",
     AnyTarget<hlo::ExpandThinDots>},
    {"hlo-inline-shifts", "Rewrite the rolls, halos and updates of a stencil as pads",
     AnyTarget<hlo::InlineShifts>},
    {"hlo-split-components", "Compute formulas over pairs of points one coordinate at a time",
     AnyTarget<hlo::SplitComponents>},
    {"hlo-assign-layouts", "Choose the order of each tensor's dimensions",
     AnyTarget<hlo::AssignLayouts>},
    {"hlo-expand-chlo", "Rewrite CHLO's functions as core ops", AnyTarget<hlo::ExpandChlo>},
    {"hlo-expand-fft", "Rewrite Fourier transforms as short ones", AnyTarget<hlo::ExpandFft>},
    {"hlo-expand-linalg", "Rewrite decompositions and solves as loops",
     [](mlir::ModuleOp module, const Targets&) { return hlo::ExpandLinalg(module, 0); }},
    {"hlo-expand-rng", "Rewrite random number generators as arithmetic", AnyTarget<hlo::ExpandRng>},
    {"hlo-expand-sorts", "Rewrite sorts by keys as networks on integers",
     AnyTarget<hlo::ExpandSorts>},
    {"hlo-check-core", "Refuse the ops that no expander has rewritten",
     AnyTarget<CheckOnlyCoreOpsRemain>},
    {"hlo-expand-cumulative", "Compute cumulative reductions in linear time",
     AnyTarget<hlo::ExpandCumulative>},
    {"hlo-expand-for-kernels", "Rewrite the ops that only the interpreter can run",
     AnyTarget<hlo::ExpandForKernels>},
    {"hlo-expand-ops", "Rewrite shorthand ops into core ops", AnyTarget<hlo::ExpandOps>},
    {"hlo-specialize-shapes", "Make every shape static", AnyTarget<hlo::SpecializeShapes>},
    {"hlo-expand-windows", "Rewrite convolution and pooling as dot and reduce",
     AnyTarget<hlo::ExpandWindows>},
    {"hlo-note-loop-steps", "Record the length of each counted loop, for reports",
     AnyTarget<codegen::NoteLoopSteps>},
    {"hlo-scan-in-place", "Update a scanned tensor instead of copying its rows",
     AnyTarget<hlo::UpdateScansInPlace>},
    {"hlo-schedule", "Order kernels to save memory and copies", AnyTarget<codegen::Schedule>},
    {"hlo-split-complex", "Rewrite complex tensors as pairs of real ones",
     AnyTarget<hlo::SplitComplex>},
    {"hlo-unfold-gathers", "Rewrite gathers at even steps as windows",
     AnyTarget<hlo::UnfoldGathers>},
    {"hlo-widen-accumulators", "Make implied conversions explicit",
     AnyTarget<hlo::WidenAccumulators>},
    {"cse", "Merge equal ops and drop unused ones", AnyTarget<MergeEqualOps>},
    {"hlo-fold-constants", "Evaluate ops whose operands are constant",
     AnyTarget<hlo::FoldConstants>},
    {"hlo-fold-narrow", "Evaluate ops whose operands are constant, but widen no weight",
     AnyTarget<hlo::FoldConstantsWithoutWidening>},
    {"hlo-fold-scales", "Move constant factors into weights, and merge biases",
     AnyTarget<hlo::FoldScales>},
    {"hlo-reduce-strength", "Rewrite powers and quotients as products and roots",
     AnyTarget<hlo::ReduceStrength>},
    {"hlo-inline", "Inline calls and composites", AnyTarget<hlo::InlineCalls>},
    {"hlo-simplify", "Apply algebraic identities and tidy control flow", AnyTarget<hlo::Simplify>},
};

}  // namespace

llvm::ArrayRef<Pass> AllPasses() { return kPasses; }

const Pass& FindPass(llvm::StringRef name) {
  const Pass* pass = llvm::find_if(kPasses, [&](const Pass& row) { return row.name == name; });
  if (pass == std::end(kPasses)) llvm::reportFatalInternalError("no pass is named " + name);
  return *pass;
}

}  // namespace graphcc
