#include "compiler/cpu_compiler.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "backends/common/llvm/lowering.h"
#include "backends/common/llvm/optimizer.h"
#include "backends/common/llvm/stack_bound.h"
#include "backends/cpu/emit_program.h"
#include "backends/cpu/requirements.h"
#include "backends/cpu/runtime/link.h"
#include "backends/cpu/target.h"
#include "compiler/diagnostics.h"
#include "compiler/interface/cpu_exports.h"
#include "compiler/pipeline.h"
#include "compiler/saved_module.h"
#include "llvm/Linker/Linker.h"

namespace graphcc {
namespace {

// The model for one processor.
struct Variant {
  llvm::TargetMachine* machine;
  cpu::Target target;
  std::vector<cpu::Requirement> requirements;
  codegen::Program program;
};

// The best comes first: that with the widest vectors, and then with the most extensions.
std::vector<Variant> RankVariants(Machines machines, const CompileOptions& options) {
  std::vector<Variant> variants;
  for (llvm::TargetMachine* machine : machines) {
    cpu::Target target = cpu::DescribeTarget(*machine).WithSmallerCaches(options.cache_divisor);
    target.unrolls = options.unroll;
    variants.push_back({machine, target, cpu::RequirementsOf(*machine), {}});
  }
  std::ranges::stable_sort(variants, std::greater(), [](const Variant& variant) {
    return std::pair(variant.target.vector_bytes, variant.requirements.size());
  });
  if (options.profile) variants.resize(1);
  return variants;
}

std::string DescribeTarget(llvm::ArrayRef<Variant> variants) {
  const auto names = llvm::map_range(
      variants, [](const Variant& variant) { return variant.machine->getTargetCPU(); });
  return llvm::join(names, ", ") + " on " + variants.front().machine->getTargetTriple().str();
}

class CpuCompiler : public BackendCompiler {
 public:
  CpuCompiler(Model model, Machines machines, const CompileOptions& options)
      : BackendCompiler(std::move(model), machines, options),
        variants_(RankVariants(machines, options)) {
    interface_.target = DescribeTarget(variants_);
  }

  std::vector<codegen::ProfiledStep> steps() const override { return variants_[0].program.steps; }

 private:
  mlir::LogicalResult PlanEach(llvm::function_ref<void(size_t)> use) override {
    std::optional<SavedModule> core;
    if (variants_.size() > 1) core.emplace(*model_.module);
    for (auto [i, variant] : llvm::enumerate(variants_)) {
      if (i > 0) model_.module = core->Restore();
      if (failed(Optimize()) || failed(PlanForCpu(*model_.module, variant.target,
                                                  options_.direct_convolution, options_.verify))) {
        return mlir::failure();
      }
      use(i);
    }
    return mlir::success();
  }

  void EmitProgram(size_t variant) override {
    cpu::EmitOptions emit_options = {.profile = options_.profile};
    if (options_.instances) {
      emit_options.parallelism =
          options_.all_parallel ? cpu::Parallelism::kEverywhere : cpu::Parallelism::kWhereFaster;
    }
    codegen::Program& program = variants_[variant].program;
    program = cpu::EmitProgram(*model_.module, variants_[variant].target, emit_options, weights_);
    interface_.workspace_bytes = std::max(interface_.workspace_bytes, program.workspace_bytes);
    interface_.scratch_bytes = std::max(interface_.scratch_bytes, program.scratch_bytes);
    interface_.is_parallel |= program.is_parallel;
  }

  mlir::FailureOr<std::string> EmitPtx() override {
    return EmitError(context_) << "only a GPU has PTX";
  }

  std::unique_ptr<llvm::Module> BuildModule(const llvm::TargetMachine& /*baseline*/,
                                            llvm::LLVMContext& llvm_context) override {
    std::unique_ptr<llvm::Module> module;
    std::vector<CompiledVariant> compiled;
    for (const Variant& variant : variants_) {
      std::unique_ptr<llvm::Module> part = codegen::LowerToLlvm(
          *variant.program.module, *variant.machine, llvm_context, options_.verify);
      if (!part) return nullptr;
      codegen::SetProcessor(*part, *variant.machine);
      if (!module) {
        module = std::move(part);
      } else if (llvm::Linker::linkModules(*module, std::move(part))) {
        llvm::reportFatalInternalError("the variants do not link");
      }
      llvm::Function* entry = module->getFunction(codegen::kEntryName);
      entry->setName(codegen::kEntryName + "." + llvm::Twine(compiled.size()));
      compiled.push_back({entry, variant.requirements});
    }
    codegen::LinkRuntime(*module, cpu::Runtime());
    AddCpuExports(*module, interface_, compiled);
    return module;
  }

  llvm::Error Measure(const llvm::Module& module, const codegen::MachineCode& code) override {
    for (const char* suffix : {"_execute", "_invoke"}) {
      const llvm::Function* function = module.getFunction(options_.name + suffix);
      if (function == nullptr) continue;
      llvm::Expected<int64_t> bytes = codegen::StackBound(*function, code.frame_bytes);
      if (!bytes) return bytes.takeError();
      interface_.stack_bytes = std::max(interface_.stack_bytes, *bytes);
    }
    return llvm::Error::success();
  }

  std::vector<Variant> variants_;
};

}  // namespace

std::unique_ptr<BackendCompiler> CreateCpuCompiler(Model model, Machines machines,
                                                   const CompileOptions& options) {
  return std::make_unique<CpuCompiler>(std::move(model), machines, options);
}

}  // namespace graphcc
