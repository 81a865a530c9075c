// The GPU's stages: kernels become PTX and cubins, and the steps become tables for the runtime.

#include <utility>

#include "backends/gpu/emit_program.h"
#include "backends/gpu/host_plan.h"
#include "backends/gpu/ptx.h"
#include "backends/gpu/ptxas.h"
#include "backends/gpu/runtime/link.h"
#include "backends/gpu/target.h"
#include "compiler/backend_compiler.h"
#include "compiler/diagnostics.h"
#include "compiler/interface/gpu_exports.h"
#include "compiler/pipeline.h"

namespace graphcc {
namespace {

class GpuCompiler : public BackendCompiler {
 public:
  GpuCompiler(std::vector<EntryModel> entries, Machines machines, const CompileOptions& options)
      : BackendCompiler(std::move(entries), machines, options),
        target_{.allow_tf32 = options.allow_tf32,
                .deterministic = options.deterministic,
                .unrolls = options.unroll,
                .shares_weights = options.shares_weights} {
    interface_.target = "CUDA on " + host_.str();
  }

 private:
  mlir::LogicalResult PlanEach(size_t entry, llvm::function_ref<void(size_t)> use) override {
    if (failed(Optimize(entry)) || failed(PlanForGpu(ModuleOf(entry), target_, pass_options()))) {
      return mlir::failure();
    }
    use(0);
    return mlir::success();
  }

  void EmitProgram(size_t entry, size_t /*variant*/) override {
    programs_.push_back(gpu::EmitProgram(ModuleOf(entry), target_, kernel_count_, weights_));
    NeedWorkspace(entry, programs_.back().workspace_bytes);
  }

  mlir::FailureOr<std::string> EmitPtx() override {
    const auto modules =
        llvm::map_to_vector(programs_, [](const gpu::Program& program) { return *program.module; });
    return Reported(context_, gpu::GeneratePtx(modules, options_.verify));
  }

  std::unique_ptr<llvm::Module> BuildModule(const llvm::TargetMachine& baseline,
                                            llvm::LLVMContext& llvm_context) override {
    gpu::HostPlan plan;
    for (auto [entry, program] : llvm::enumerate(programs_)) {
      const gpu::PortAddresses ports = AddressPorts(interface_, entry);
      if (failed(Reported(context_, gpu::PlanHost(program.steps, ports, plan)))) return nullptr;
    }
    if (failed(AddImages(plan))) return nullptr;
    auto module = std::make_unique<llvm::Module>("graphcc", llvm_context);
    module->setTargetTriple(baseline.getTargetTriple());
    module->setDataLayout(baseline.createDataLayout());
    codegen::LinkRuntime(*module, gpu::Runtime());
    AddGpuExports(*module, interface_, plan);
    return module;
  }

  // The runtime takes the first that it can load, so the newest comes first and the PTX last.
  mlir::LogicalResult AddImages(gpu::HostPlan& plan) {
    const mlir::FailureOr<std::string> ptx = EmitPtx();
    if (failed(ptx)) return mlir::failure();
    if (!options_.ptxas.empty()) {
      options_.observers.starting("running ptxas");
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
  std::vector<gpu::Program> programs_;  // By entry.
  int64_t kernel_count_ = 0;
};

}  // namespace

std::unique_ptr<BackendCompiler> CreateGpuCompiler(std::vector<EntryModel> entries,
                                                   Machines machines,
                                                   const CompileOptions& options) {
  return std::make_unique<GpuCompiler>(std::move(entries), machines, options);
}

}  // namespace graphcc
