// The CPU's stages: a plan and a program for each variant, linked with the runtime in one module.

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
#include "compiler/backend_compiler.h"
#include "compiler/diagnostics.h"
#include "compiler/interface/cpu_exports.h"
#include "compiler/pipeline.h"
#include "compiler/saved_module.h"
#include "llvm/Linker/Linker.h"

namespace graphcc {
namespace {

// The object's code for one processor.
struct Variant {
  llvm::TargetMachine* machine;
  cpu::Target target;
  std::vector<cpu::Requirement> requirements;
  std::vector<codegen::Program> programs;  // By entry.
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
  CpuCompiler(std::vector<EntryModel> entries, Machines machines, const CompileOptions& options)
      : BackendCompiler(std::move(entries), machines, options),
        variants_(RankVariants(machines, options)) {
    interface_.target = DescribeTarget(variants_);
  }

  std::vector<codegen::ProfiledStep> steps() const override {
    return variants_[0].programs.empty() ? std::vector<codegen::ProfiledStep>()
                                         : variants_[0].programs[0].steps;
  }

 private:
  mlir::LogicalResult PlanEach(size_t entry, llvm::function_ref<void(size_t)> use) override {
    std::optional<SavedModule> core;
    if (variants_.size() > 1) core.emplace(ModuleOf(entry));
    for (auto [i, variant] : llvm::enumerate(variants_)) {
      if (i > 0) entries_[entry].model.module = core->Restore();
      if (failed(Optimize(entry)) ||
          failed(PlanForCpu(ModuleOf(entry), variant.target, options_.direct_convolution,
                            options_.shares_weights, pass_options()))) {
        return mlir::failure();
      }
      use(i);
    }
    return mlir::success();
  }

  void EmitProgram(size_t entry, size_t variant) override {
    cpu::EmitOptions emit_options = {.profile = options_.profile};
    if (options_.instances) {
      emit_options.parallelism =
          options_.all_parallel ? cpu::Parallelism::kEverywhere : cpu::Parallelism::kWhereFaster;
    }
    const codegen::Program& program = variants_[variant].programs.emplace_back(
        cpu::EmitProgram(ModuleOf(entry), variants_[variant].target, emit_options, weights_));
    NeedWorkspace(entry, program.workspace_bytes);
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
    int64_t count = 0;
    for (const Variant& variant : variants_) {
      compiled.push_back({.requirements = variant.requirements});
      for (const codegen::Program& program : variant.programs) {
        std::unique_ptr<llvm::Module> part =
            codegen::LowerToLlvm(*program.module, *variant.machine, llvm_context, options_.verify);
        if (!part) return nullptr;
        codegen::SetProcessor(*part, *variant.machine);
        if (!module) {
          module = std::move(part);
        } else if (llvm::Linker::linkModules(*module, std::move(part))) {
          llvm::reportFatalInternalError("the programs do not link");
        }
        llvm::Function* entry = module->getFunction(codegen::kEntryName);
        entry->setName(codegen::kEntryName + "." + llvm::Twine(count++));
        compiled.back().entries.push_back(entry);
      }
    }
    codegen::LinkRuntime(*module, cpu::Runtime());
    AddCpuExports(*module, interface_, compiled);
    return module;
  }

  llvm::Error Measure(const llvm::Module& module, const codegen::MachineCode& code) override {
    for (Entry& entry : interface_.entries) {
      const std::string prefix = options_.name + (entry.name.empty() ? "" : "_") + entry.name;
      for (const char* suffix : {"_execute", "_invoke"}) {
        const llvm::Function* function = module.getFunction(prefix + suffix);
        if (function == nullptr) continue;
        llvm::Expected<int64_t> bytes = codegen::StackBound(*function, code.frame_bytes);
        if (!bytes) return bytes.takeError();
        entry.stack_bytes = std::max(entry.stack_bytes, *bytes);
      }
      interface_.stack_bytes = std::max(interface_.stack_bytes, entry.stack_bytes);
    }
    return llvm::Error::success();
  }

  std::vector<Variant> variants_;
};

}  // namespace

std::unique_ptr<BackendCompiler> CreateCpuCompiler(std::vector<EntryModel> entries,
                                                   Machines machines,
                                                   const CompileOptions& options) {
  return std::make_unique<CpuCompiler>(std::move(entries), machines, options);
}

}  // namespace graphcc
