#include "compiler/pipeline.h"

#include "compiler/passes.h"
#include "mlir/IR/Verifier.h"

namespace graphcc {
namespace {

mlir::LogicalResult RunPasses(mlir::ModuleOp module, const Targets& targets,
                              const PassOptions& options, llvm::ArrayRef<llvm::StringRef> names) {
  for (llvm::StringRef name : names) {
    options.observers.starting(name);
    if (failed(FindPass(name).run(module, targets)) ||
        failed(options.observers.after_pass(name, module))) {
      return mlir::failure();
    }
    if (options.verify && failed(mlir::verify(module))) {
      llvm::reportFatalInternalError("the pass " + name + " left invalid IR");
    }
  }
  return mlir::success();
}

// What both backends do before they choose algorithms.
mlir::LogicalResult ChooseLayouts(mlir::ModuleOp module, const Targets& targets,
                                  const PassOptions& options, llvm::StringRef folder) {
  return RunPasses(module, targets, options,
                   {
                       "hlo-scan-in-place",
                       "hlo-widen-accumulators",
                       "hlo-split-complex",

                       folder,
                       "hlo-fold-scales",
                       "hlo-reduce-strength",
                       "hlo-expand-thin-dots",
                       "hlo-simplify",
                       "hlo-split-components",
                       "hlo-simplify",
                       "cse",
                       "hlo-assign-layouts",
                       "hlo-simplify",
                       "cse",
                       "hlo-inline-shifts",
                       "hlo-alternate-buffers",
                   });
}

}  // namespace

mlir::LogicalResult ExpandToCore(mlir::ModuleOp module, const PassOptions& options,
                                 Backend backend) {
  return RunPasses(module, /*targets=*/{}, options,
                   {
                       "hlo-inline",
                       "hlo-specialize-shapes",
                       backend == Backend::kCuda ? "gpu-expand-linalg" : "hlo-expand-linalg",
                       "hlo-expand-fft",
                       "hlo-expand-rng",
                       "hlo-expand-chlo",
                       "hlo-expand-ops",
                       "hlo-check-core",
                   });
}

mlir::LogicalResult OptimizeHlo(mlir::ModuleOp module, const PassOptions& options) {
  return RunPasses(module, /*targets=*/{}, options,
                   {
                       "hlo-expand-for-kernels",
                       "hlo-simplify",
                       "cse",
                       "hlo-fold-constants",
                       // Constants expose more identities, and so more equal ops.
                       "hlo-simplify",
                       "cse",
                       "hlo-fold-constants",
                   });
}

mlir::LogicalResult PlanForCpu(mlir::ModuleOp module, const cpu::Target& target,
                               bool direct_convolution, bool shares_weights,
                               const PassOptions& options) {
  llvm::SmallVector<llvm::StringRef> passes = {
      "hlo-expand-sorts",
      "hlo-expand-cumulative",
      "cpu-winograd",
      "hlo-expand-windows",
      "hlo-unfold-gathers",
      // Weights must be plain constants when their packing is chosen.
      "hlo-simplify",
      "hlo-fold-constants",
      "cpu-reserve-small-dots",
      "cpu-pack-shared-weights",
      "cpu-pack-dots",
      "hlo-fold-constants",
      "hlo-simplify",
      "cse",
      "hlo-note-loop-steps",
      "cpu-outline-small",
      "cpu-fuse",
      "cpu-group-rows",
      "hlo-schedule",
      "hlo-assign-buffers",
  };
  if (direct_convolution) llvm::erase(passes, "cpu-winograd");
  if (!shares_weights) llvm::erase(passes, "cpu-pack-shared-weights");
  const Targets targets = {.cpu = target};
  if (failed(ChooseLayouts(module, targets, options, "hlo-fold-constants"))) return mlir::failure();
  return RunPasses(module, targets, options, passes);
}

mlir::LogicalResult PlanForGpu(mlir::ModuleOp module, const gpu::Target& target,
                               const PassOptions& options) {
  const Targets targets = {.gpu = target};
  if (failed(ChooseLayouts(module, targets, options, "hlo-fold-narrow"))) return mlir::failure();
  return RunPasses(module, targets, options,
                   {
                       "gpu-order-scatters",
                       "hlo-expand-sorts",
                       "gpu-join-exchanges",
                       "hlo-expand-cumulative",
                       "hlo-expand-windows",
                       "hlo-unfold-gathers",
                       "hlo-simplify",
                       "hlo-fold-narrow",
                       "gpu-reserve-small-dots",
                       "gpu-reserve-attention",
                       "gpu-lower-dots",
                       "hlo-fold-narrow",
                       "hlo-simplify",
                       "cse",
                       "gpu-fuse-attention",
                       "gpu-split-reductions",

                       // Before fusion hides the counters.
                       "gpu-count-loops",
                       "hlo-note-loop-steps",
                       "gpu-outline-small",
                       "gpu-fuse",
                       "gpu-group-rows",
                       "hlo-schedule",
                       "hlo-assign-buffers",
                   });
}

}  // namespace graphcc
