#include "compiler/backend_compiler.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "backends/common/llvm/libraries.h"
#include "backends/common/llvm/optimizer.h"
#include "backends/common/llvm/systems.h"
#include "backends/common/llvm/target_machine.h"
#include "backends/common/llvm/weights.h"
#include "compiler/diagnostics.h"
#include "compiler/interface/state.h"
#include "compiler/pipeline.h"
#include "hlo/literal/literal.h"
#include "llvm/IR/Verifier.h"

namespace graphcc {
namespace {

using File = BackendCompiler::File;

// Code reaches data through 32-bit offsets, and the rest of the user's program needs room too.
constexpr int64_t kMaxWeightBytes = int64_t{1900} << 20;

template <typename Module>
std::string Print(const Module& module) {
  std::string text;
  llvm::raw_string_ostream(text) << module << "\n";
  return text;
}

mlir::FailureOr<File> TextFile(const mlir::FailureOr<std::string>& text) {
  if (failed(text)) return mlir::failure();
  return llvm::MemoryBuffer::getMemBufferCopy(*text);
}

void Verify(const llvm::Module& module) {
  if (llvm::verifyModule(module, &llvm::errs())) llvm::reportFatalInternalError("invalid LLVM IR");
}

}  // namespace

BackendCompiler::BackendCompiler(Model model, Machines machines, const CompileOptions& options)
    : model_(std::move(model)),
      context_(*model_.module->getContext()),
      options_(options),
      host_(machines.front()->getTargetTriple()),
      interface_{.name = options.name,
                 .signature = model_.GetSignature(),
                 .input_is_read = std::vector<bool>(model_.MainFunction().getNumArguments()),
                 .has_instances = options.instances,
                 .backend = options.backend} {}

mlir::FailureOr<File> BackendCompiler::Run() {
  if (options_.product == Product::kStablehlo) return TextFile(Print(*model_.module));
  if (options_.product == Product::kHlo) return TextFile(PrintPlans());
  if (failed(EmitPrograms())) return mlir::failure();
  return options_.product == Product::kPtx ? TextFile(EmitPtx()) : CompileHostCode();
}

mlir::FailureOr<std::string> BackendCompiler::PrintPlans() {
  std::string text;
  if (failed(ExpandToCore(*model_.module, options_.verify, options_.backend == Backend::kCuda)) ||
      failed(PlanEach([&](size_t) { text += Print(*model_.module); }))) {
    return mlir::failure();
  }
  return text;
}

mlir::LogicalResult BackendCompiler::EmitPrograms() {
  interface_.state = LayOutState(model_.state, weights_);
  if (failed(ExpandToCore(*model_.module, options_.verify, options_.backend == Backend::kCuda)) ||
      failed(PlanEach([&](size_t variant) {
        NoteKernelCalls();
        EmitProgram(variant);
      }))) {
    return mlir::failure();
  }
  interface_.weight_bytes = weights_.bytes();
  return failed(CheckStateHasOwner()) ? mlir::failure() : CheckMemoryIsAddressable();
}

mlir::LogicalResult BackendCompiler::CheckMemoryIsAddressable() {
  int64_t bytes = interface_.weight_bytes + interface_.workspace_bytes + interface_.state.bytes;
  for (const Port& input : interface_.signature.inputs) bytes += hlo::ByteSize(input.type);
  for (const Port& output : interface_.signature.outputs) {
    if (!output.paired_with) bytes += hlo::ByteSize(output.type);
  }
  if (bytes <= codegen::AddressableBytes(host_)) return mlir::success();
  return EmitError(context_) << "the model's inputs, outputs, weights, workspace and state take "
                             << bytes << " bytes, but code for " << host_.str()
                             << " can address only " << codegen::AddressableBytes(host_);
}

void BackendCompiler::NoteKernelCalls() {
  model_.MainFunction().walk([&](mlir::Operation* op) {
    if (const std::optional<hlo::KernelCall> call = hlo::KernelCallOf(op)) {
      interface_.kernel_calls.emplace(call->number, *call);
      interface_.op_states = std::max(interface_.op_states, call->state + 1);
    }
  });
}

mlir::LogicalResult BackendCompiler::CheckStateHasOwner() {
  for (const auto& [number, call] : interface_.kernel_calls) {
    if (options_.instances || call.state == hlo::KernelCall::kNoState) continue;
    return EmitError(context_) << "op '" << call.op_name
                               << "' keeps state, which only an instance can own, so it cannot be "
                                  "compiled with --runtime none";
  }
  return mlir::success();
}

mlir::LogicalResult BackendCompiler::Optimize() {
  if (failed(OptimizeHlo(*model_.module, options_.verify))) return mlir::failure();
  for (mlir::BlockArgument input : model_.MainFunction().getArguments()) {
    if (!input.use_empty()) interface_.input_is_read[input.getArgNumber()] = true;
  }
  return mlir::success();
}

mlir::FailureOr<File> BackendCompiler::CompileHostCode() {
  if (weights_.bytes() > kMaxWeightBytes) {
    return EmitError(context_) << "the weights take " << weights_.bytes()
                               << " bytes, but an object can hold only " << kMaxWeightBytes;
  }
  // What runs before a variant is chosen must run on any processor.
  const std::unique_ptr<llvm::TargetMachine> baseline =
      llvm::cantFail(codegen::CreateTargetMachine(host_.str(), /*cpu=*/""));
  // Programs that do without a runtime are often small. Their linker can drop what is not used.
  baseline->Options.FunctionSections = baseline->Options.DataSections = !options_.instances;
  llvm::LLVMContext llvm_context;
  const std::unique_ptr<llvm::Module> built = BuildModule(*baseline, llvm_context);
  if (!built) return mlir::failure();
  llvm::Module& module = *built;
  if (options_.verify) Verify(module);
  codegen::Optimize(module, *baseline);
  IsText() ? codegen::DefineWeights(module, weights_) : codegen::ReserveWeights(module, weights_);
  if (options_.verify) Verify(module);
  if (options_.product == Product::kLlvm) return TextFile(Print(module));
  return Reported(context_, GenerateFile(module, *baseline));
}

llvm::Expected<File> BackendCompiler::GenerateFile(llvm::Module& module,
                                                   llvm::TargetMachine& baseline) {
  auto type = IsText() ? llvm::CodeGenFileType::AssemblyFile : llvm::CodeGenFileType::ObjectFile;
  llvm::Expected<codegen::MachineCode> code = codegen::GenerateMachineCode(module, baseline, type);
  if (!code) return code.takeError();
  if (llvm::Error error = Measure(module, *code)) return error;

  if (IsText()) return std::move(code->file);

  llvm::Expected<File> file = codegen::AppendWeights(code->file->getBuffer(), weights_);
  if (!file) return file.takeError();
  std::string member = options_.name + ".o";
  llvm::MemoryBufferRef object((*file)->getBuffer(), member);
  if (options_.product == Product::kStaticLibrary) return codegen::CreateStaticLibrary(object);
  if (options_.product == Product::kSharedLibrary) return codegen::CreateSharedLibrary(object);
  return file;
}

}  // namespace graphcc
