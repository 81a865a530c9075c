#include "compiler/gpu_compiler.h"

#include <utility>

#include "backends/gpu/emit_program.h"
#include "backends/gpu/host_plan.h"
#include "backends/gpu/ptx.h"
#include "backends/gpu/ptxas.h"
#include "backends/gpu/runtime/link.h"
#include "backends/gpu/target.h"
#include "compiler/diagnostics.h"
#include "compiler/interface/gpu_exports.h"
#include "compiler/pipeline.h"

namespace graphcc {
namespace {

class GpuCompiler : public BackendCompiler {
 public:
  GpuCompiler(Model model, Machines machines, const CompileOptions& options)
      : BackendCompiler(std::move(model), machines, options),
        target_{.allow_tf32 = options.allow_tf32,
                .deterministic = options.deterministic,
                .unrolls = options.unroll} {
    interface_.target = "CUDA on " + host_.str();
  }

 private:
  mlir::LogicalResult PlanEach(llvm::function_ref<void(size_t)> use) override {
    if (failed(Optimize()) || failed(PlanForGpu(*model_.module, target_, options_.verify))) {
      return mlir::failure();
    }
    use(0);
    return mlir::success();
  }

  void EmitProgram(size_t /*variant*/) override {
    program_ = gpu::EmitProgram(*model_.module, target_, weights_);
    interface_.workspace_bytes = program_.workspace_bytes;
  }

  mlir::FailureOr<std::string> EmitPtx() override {
    return Reported(context_, gpu::GeneratePtx(*program_.module, options_.verify));
  }

  std::unique_ptr<llvm::Module> BuildModule(const llvm::TargetMachine& baseline,
                                            llvm::LLVMContext& llvm_context) override {
    auto plan = Reported(context_, gpu::PlanHost(program_.steps, AddressPorts(interface_)));
    if (failed(plan) || failed(AddImages(*plan))) return nullptr;
    auto module = std::make_unique<llvm::Module>("graphcc", llvm_context);
    module->setTargetTriple(baseline.getTargetTriple());
    module->setDataLayout(baseline.createDataLayout());
    codegen::LinkRuntime(*module, gpu::Runtime());
    AddGpuExports(*module, interface_, *plan);
    return module;
  }

  // The runtime takes the first that it can load, so the newest comes first and the PTX last.
  mlir::LogicalResult AddImages(gpu::HostPlan& plan) {
    const mlir::FailureOr<std::string> ptx = EmitPtx();
    if (failed(ptx)) return mlir::failure();
    if (!options_.ptxas.empty()) {
      interface_.cubins = options_.gpu_architectures;
      llvm::sort(interface_.cubins);
      const auto cubins =
          Reported(context_, gpu::Assemble(options_.ptxas, *ptx, interface_.cubins));
      if (failed(cubins)) return mlir::failure();
      for (size_t i = cubins->size(); i-- > 0;) {
        plan.AddImage(interface_.cubins[i], /*is_ptx=*/false, (*cubins)[i]);
      }
    }
    plan.AddImage(gpu::kOldestArchitecture, /*is_ptx=*/true, *ptx);
    return mlir::success();
  }

  const gpu::Target target_;
  gpu::Program program_;
};

}  // namespace

std::unique_ptr<BackendCompiler> CreateGpuCompiler(Model model, Machines machines,
                                                   const CompileOptions& options) {
  return std::make_unique<GpuCompiler>(std::move(model), machines, options);
}

}  // namespace graphcc
