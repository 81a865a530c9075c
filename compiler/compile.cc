#include "compiler/compile.h"

#include <algorithm>
#include <utility>

#include "backends/common/llvm/libraries.h"
#include "backends/common/llvm/lowering.h"
#include "backends/common/llvm/machine_code.h"
#include "backends/common/llvm/optimizer.h"
#include "backends/common/llvm/stack_bound.h"
#include "backends/common/llvm/weights.h"
#include "backends/cpu/emit_program.h"
#include "backends/cpu/runtime/link.h"
#include "backends/cpu/target.h"
#include "compiler/diagnostics.h"
#include "compiler/interface/exports.h"
#include "compiler/pipeline.h"
#include "llvm/IR/Verifier.h"

namespace graphcc {
namespace {

using File = std::unique_ptr<llvm::MemoryBuffer>;

// Code reaches data through 32-bit offsets, and the rest of the user's program needs room too.
constexpr int64_t kMaxWeightBytes = int64_t{1900} << 20;

template <typename Module>
File Print(const Module& module) {
  std::string text;
  llvm::raw_string_ostream(text) << module << "\n";
  return llvm::MemoryBuffer::getMemBufferCopy(text);
}

void Verify(const llvm::Module& module) {
  if (llvm::verifyModule(module, &llvm::errs())) llvm::reportFatalInternalError("invalid LLVM IR");
}

// Takes one model through the stages, filling in its interface on the way.
class Compiler {
 public:
  Compiler(Model model, llvm::TargetMachine& machine, const CompileOptions& options)
      : model_(std::move(model)),
        context_(*model_.module->getContext()),
        machine_(machine),
        target_(cpu::DescribeTarget(machine).WithSmallerCaches(options.cache_divisor)),
        options_(options),
        interface_{
            .name = options.name,
            .target = machine.getTargetCPU().str() + " on " + machine.getTargetTriple().str(),
            .signature = model_.GetSignature(),
            .has_instances = options.instances} {}

  const Interface& interface() const { return interface_; }
  const std::vector<codegen::ProfiledStep>& steps() const { return steps_; }

  mlir::FailureOr<File> Run() {
    if (options_.product == Product::kStablehlo) return Print(*model_.module);
    if (failed(Plan())) return mlir::failure();
    if (options_.product == Product::kHlo) return Print(*model_.module);

    const codegen::Program program = EmitProgram();
    llvm::LLVMContext llvm_context;
    std::unique_ptr<llvm::Module> module = BuildLlvmModule(program, llvm_context);
    if (!module) return mlir::failure();
    if (options_.product == Product::kLlvm) return Print(*module);
    return Reported(context_, GenerateFile(*module));
  }

  mlir::LogicalResult Plan() {
    if (failed(ExpandToCore(*model_.module, options_.verify)) ||
        failed(OptimizeHlo(*model_.module, target_, options_.verify))) {
      return mlir::failure();
    }
    for (mlir::BlockArgument input : model_.MainFunction().getArguments()) {
      interface_.input_is_read.push_back(!input.use_empty());
    }
    return PlanForCpu(*model_.module, target_, options_.verify);
  }

  codegen::Program EmitProgram() {
    codegen::Program program =
        cpu::EmitProgram(*model_.module, target_, {.profile = options_.profile});
    steps_ = program.steps;
    interface_.weight_bytes = program.weight_bytes;
    interface_.workspace_bytes = program.workspace_bytes;
    return program;
  }

 private:
  std::unique_ptr<llvm::Module> BuildLlvmModule(const codegen::Program& program,
                                                llvm::LLVMContext& llvm_context) {
    if (program.weight_bytes > kMaxWeightBytes) {
      EmitError(context_) << "the weights take " << program.weight_bytes
                          << " bytes, but an object can hold only " << kMaxWeightBytes;
      return nullptr;
    }
    std::unique_ptr<llvm::Module> module =
        codegen::LowerToLlvm(*program.module, machine_, llvm_context, options_.verify);
    if (!module) return nullptr;
    cpu::LinkRuntime(*module);
    AddExports(*module, interface_);
    if (options_.verify) Verify(*module);
    codegen::Optimize(*module, machine_);
    codegen::DefineWeights(*module, program);
    if (options_.verify) Verify(*module);
    return module;
  }

  llvm::Expected<File> GenerateFile(llvm::Module& module) {
    auto type = options_.product == Product::kAssembly ? llvm::CodeGenFileType::AssemblyFile
                                                       : llvm::CodeGenFileType::ObjectFile;
    llvm::Expected<codegen::MachineCode> code =
        codegen::GenerateMachineCode(module, machine_, type);
    if (!code) return code.takeError();
    if (llvm::Error error = BoundStack(module, *code)) return error;

    std::string member = options_.name + ".o";
    llvm::MemoryBufferRef object(code->file->getBuffer(), member);
    if (options_.product == Product::kStaticLibrary) return codegen::CreateStaticLibrary(object);
    if (options_.product == Product::kSharedLibrary) return codegen::CreateSharedLibrary(object);
    return std::move(code->file);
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
  llvm::TargetMachine& machine_;
  cpu::Target target_;
  const CompileOptions& options_;
  Interface interface_;
  std::vector<codegen::ProfiledStep> steps_;
};

}  // namespace

mlir::FailureOr<Compilation> Compile(Model model, llvm::TargetMachine& machine,
                                     const CompileOptions& options) {
  Compiler compiler(std::move(model), machine, options);
  mlir::FailureOr<File> file = compiler.Run();
  if (failed(file)) return mlir::failure();
  return Compilation{
      .file = std::move(*file), .interface = compiler.interface(), .steps = compiler.steps()};
}

mlir::FailureOr<Interface> PlanInterface(Model model, llvm::TargetMachine& machine,
                                         const CompileOptions& options) {
  Compiler compiler(std::move(model), machine, options);
  if (failed(compiler.Plan())) return mlir::failure();
  compiler.EmitProgram();
  return Interface(compiler.interface());
}

}  // namespace graphcc
