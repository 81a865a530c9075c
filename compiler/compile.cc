#include "compiler/compile.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "backends/common/llvm/libraries.h"
#include "backends/common/llvm/lowering.h"
#include "backends/common/llvm/machine_code.h"
#include "backends/common/llvm/optimizer.h"
#include "backends/common/llvm/stack_bound.h"
#include "backends/common/llvm/target_machine.h"
#include "backends/common/llvm/weights.h"
#include "backends/cpu/emit_program.h"
#include "backends/cpu/requirements.h"
#include "backends/cpu/runtime/link.h"
#include "backends/cpu/target.h"
#include "compiler/diagnostics.h"
#include "compiler/interface/exports.h"
#include "compiler/interface/state.h"
#include "compiler/pipeline.h"
#include "compiler/saved_module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Linker/Linker.h"

namespace graphcc {
namespace {

using File = std::unique_ptr<llvm::MemoryBuffer>;

// Code reaches data through 32-bit offsets, and the rest of the user's program needs room too.
constexpr int64_t kMaxWeightBytes = int64_t{1900} << 20;

template <typename Module>
std::string Print(const Module& module) {
  std::string text;
  llvm::raw_string_ostream(text) << module << "\n";
  return text;
}

File TextFile(llvm::StringRef text) { return llvm::MemoryBuffer::getMemBufferCopy(text); }

void Verify(const llvm::Module& module) {
  if (llvm::verifyModule(module, &llvm::errs())) llvm::reportFatalInternalError("invalid LLVM IR");
}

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

// Takes one model through the stages, filling in its interface on the way.
class Compiler {
 public:
  Compiler(Model model, Machines machines, const CompileOptions& options)
      : model_(std::move(model)),
        context_(*model_.module->getContext()),
        variants_(RankVariants(machines, options)),
        options_(options),
        interface_{.name = options.name,
                   .target = DescribeTarget(variants_),
                   .signature = model_.GetSignature(),
                   .input_is_read = std::vector<bool>(model_.MainFunction().getNumArguments()),
                   .has_instances = options.instances} {}

  const Interface& interface() const { return interface_; }
  const std::vector<codegen::ProfiledStep>& steps() const { return variants_[0].program.steps; }

  mlir::FailureOr<File> Run() {
    if (options_.product == Product::kStablehlo) return TextFile(Print(*model_.module));
    if (options_.product == Product::kHlo) {
      std::string text;
      if (failed(PlanEach([&](Variant&) { text += Print(*model_.module); })))
        return mlir::failure();
      return TextFile(text);
    }
    if (failed(EmitPrograms())) return mlir::failure();

    // What runs before a variant is chosen must run on any processor.
    const std::unique_ptr<llvm::TargetMachine> baseline = llvm::cantFail(
        codegen::CreateTargetMachine(variants_[0].machine->getTargetTriple().str(), /*cpu=*/""));
    // Programs that do without a runtime are often small. Their linker can drop what is not used.
    baseline->Options.FunctionSections = baseline->Options.DataSections = !options_.instances;
    llvm::LLVMContext llvm_context;
    std::unique_ptr<llvm::Module> module = BuildLlvmModule(*baseline, llvm_context);
    if (!module) return mlir::failure();
    if (options_.product == Product::kLlvm) return TextFile(Print(*module));
    return Reported(context_, GenerateFile(*module, *baseline));
  }

  mlir::LogicalResult EmitPrograms() {
    cpu::EmitOptions emit_options = {.profile = options_.profile};
    if (options_.instances) {
      emit_options.parallelism =
          options_.all_parallel ? cpu::Parallelism::kEverywhere : cpu::Parallelism::kWhereFaster;
    }
    interface_.state = LayOutState(model_.state, weights_);
    return PlanEach([&](Variant& variant) {
      variant.program = cpu::EmitProgram(*model_.module, variant.target, emit_options, weights_);
      const codegen::Program& program = variant.program;
      interface_.weight_bytes = weights_.bytes();
      interface_.workspace_bytes = std::max(interface_.workspace_bytes, program.workspace_bytes);
      interface_.scratch_bytes = std::max(interface_.scratch_bytes, program.scratch_bytes);
      interface_.is_parallel |= program.is_parallel;
    });
  }

 private:
  bool IsText() const { return options_.product < Product::kObject; }

  // Calls `use` for each variant, while the model's module holds its plan.
  mlir::LogicalResult PlanEach(llvm::function_ref<void(Variant&)> use) {
    if (failed(ExpandToCore(*model_.module, options_.verify))) return mlir::failure();
    std::optional<SavedModule> core;
    if (variants_.size() > 1) core.emplace(*model_.module);
    for (auto [i, variant] : llvm::enumerate(variants_)) {
      if (i > 0) model_.module = core->Restore();
      if (failed(Plan(variant.target))) return mlir::failure();
      use(variant);
    }
    return mlir::success();
  }

  mlir::LogicalResult Plan(const cpu::Target& target) {
    if (failed(OptimizeHlo(*model_.module, options_.verify))) return mlir::failure();
    for (mlir::BlockArgument input : model_.MainFunction().getArguments()) {
      if (!input.use_empty()) interface_.input_is_read[input.getArgNumber()] = true;
    }
    return PlanForCpu(*model_.module, target, options_.direct_convolution, options_.verify);
  }

  std::unique_ptr<llvm::Module> BuildLlvmModule(llvm::TargetMachine& baseline,
                                                llvm::LLVMContext& llvm_context) {
    if (weights_.bytes() > kMaxWeightBytes) {
      EmitError(context_) << "the weights take " << weights_.bytes()
                          << " bytes, but an object can hold only " << kMaxWeightBytes;
      return nullptr;
    }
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
    cpu::LinkRuntime(*module);
    AddExports(*module, interface_, compiled);
    if (options_.verify) Verify(*module);
    codegen::Optimize(*module, baseline);
    IsText() ? codegen::DefineWeights(*module, weights_) : codegen::ReserveWeights(*module);
    if (options_.verify) Verify(*module);
    return module;
  }

  llvm::Expected<File> GenerateFile(llvm::Module& module, llvm::TargetMachine& baseline) {
    auto type = IsText() ? llvm::CodeGenFileType::AssemblyFile : llvm::CodeGenFileType::ObjectFile;
    llvm::Expected<codegen::MachineCode> code =
        codegen::GenerateMachineCode(module, baseline, type);
    if (!code) return code.takeError();
    if (llvm::Error error = BoundStack(module, *code)) return error;

    if (IsText()) return std::move(code->file);

    llvm::Expected<File> file = codegen::AppendWeights(code->file->getBuffer(), weights_);
    if (!file) return file.takeError();
    std::string member = options_.name + ".o";
    llvm::MemoryBufferRef object((*file)->getBuffer(), member);
    if (options_.product == Product::kStaticLibrary) return codegen::CreateStaticLibrary(object);
    if (options_.product == Product::kSharedLibrary) return codegen::CreateSharedLibrary(object);
    return file;
  }

  llvm::Error BoundStack(const llvm::Module& module, const codegen::MachineCode& code) {
    for (const char* suffix : {"_execute", "_invoke"}) {
      const llvm::Function* function = module.getFunction(options_.name + suffix);
      if (function == nullptr) continue;
      llvm::Expected<int64_t> bytes = codegen::StackBound(*function, code.frame_bytes);
      if (!bytes) return bytes.takeError();
      interface_.stack_bytes = std::max(interface_.stack_bytes, *bytes);
    }
    return llvm::Error::success();
  }

  Model model_;
  mlir::MLIRContext& context_;
  std::vector<Variant> variants_;
  const CompileOptions& options_;
  Interface interface_;
  codegen::WeightLayout weights_;
};

}  // namespace

mlir::FailureOr<Compilation> Compile(Model model, Machines machines,
                                     const CompileOptions& options) {
  Compiler compiler(std::move(model), machines, options);
  mlir::FailureOr<File> file = compiler.Run();
  if (failed(file)) return mlir::failure();
  return Compilation{
      .file = std::move(*file), .interface = compiler.interface(), .steps = compiler.steps()};
}

mlir::FailureOr<Interface> PlanInterface(Model model, Machines machines,
                                         const CompileOptions& options) {
  Compiler compiler(std::move(model), machines, options);
  if (failed(compiler.EmitPrograms())) return mlir::failure();
  return Interface(compiler.interface());
}

}  // namespace graphcc
