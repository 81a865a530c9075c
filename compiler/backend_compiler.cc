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
#include "compiler/saved_module.h"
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

int64_t BufferBytes(const Signature& signature) {
  int64_t bytes = 0;
  for (const Port& input : signature.inputs) bytes += hlo::ByteSize(input.type);
  for (const Port& output : signature.outputs) {
    if (!output.paired_with) bytes += hlo::ByteSize(output.type);
  }
  return bytes;
}

void Verify(const llvm::Module& module) {
  if (llvm::verifyModule(module, &llvm::errs())) llvm::reportFatalInternalError("invalid LLVM IR");
}

}  // namespace

BackendCompiler::BackendCompiler(std::vector<EntryModel> entries, Machines machines,
                                 const CompileOptions& options)
    : entries_(std::move(entries)),
      context_(*ModuleOf(0).getContext()),
      options_(options),
      host_(machines.front()->getTargetTriple()),
      interface_{
          .name = options.name, .has_instances = options.instances, .backend = options.backend} {
  for (const EntryModel& entry : entries_) {
    interface_.entries.push_back(
        {.name = entry.name,
         .signature = entry.model.GetSignature(),
         .input_is_read = std::vector<bool>(entry.model.MainFunction().getNumArguments())});
  }
}

mlir::FailureOr<File> BackendCompiler::Run() {
  if (options_.product == Product::kStablehlo) return TextFile(PrintImports());
  if (options_.product == Product::kHlo) return TextFile(PrintPlans());
  if (failed(EmitPrograms())) return mlir::failure();
  return options_.product == Product::kPtx ? TextFile(EmitPtx()) : CompileHostCode();
}

// The marker is where MLIR's tools split a file.
std::string BackendCompiler::Title(size_t entry) const {
  if (entries_.size() == 1) return "";
  return (entry == 0 ? "// Entry " : "// -----\n// Entry ") + entries_[entry].name + "\n";
}

std::string BackendCompiler::PrintImports() {
  std::string text;
  for (size_t entry = 0; entry < entries_.size(); ++entry)
    text += Title(entry) + Print(ModuleOf(entry));
  return text;
}

mlir::FailureOr<std::string> BackendCompiler::PrintPlans() {
  std::string text;
  for (size_t entry = 0; entry < entries_.size(); ++entry) {
    text += Title(entry);
    if (failed(Expand(entry)) ||
        failed(PlanEach(entry, [&](size_t) { text += Print(ModuleOf(entry)); }))) {
      return mlir::failure();
    }
  }
  return text;
}

mlir::LogicalResult BackendCompiler::Expand(size_t entry) {
  return ExpandToCore(ModuleOf(entry), pass_options(), options_.backend);
}

mlir::LogicalResult BackendCompiler::EmitPrograms() {
  for (size_t entry = 0; entry < entries_.size(); ++entry) {
    if (failed(PlaceState(entry)) || failed(Expand(entry))) return mlir::failure();
    RenumberKernelCalls(entry);
    const auto emit = [&](size_t variant) {
      options_.observers.planned(entry, entries_[entry].model.MainFunction());
      options_.observers.starting("emitting kernels");
      NoteKernelCalls(entry);
      EmitProgram(entry, variant);
    };
    if (failed(PlanEach(entry, emit))) return mlir::failure();
    Discard(ModuleOf(entry));  // Most of its weights may be copies of an earlier entry's.
  }
  interface_.weight_bytes = weights_.bytes();
  return failed(CheckStateHasOwner()) ? mlir::failure() : CheckMemoryIsAddressable();
}

mlir::LogicalResult BackendCompiler::CheckMemoryIsAddressable() {
  int64_t bytes = 0;
  for (const Entry& entry : interface_.entries)
    bytes = std::max(bytes, BufferBytes(entry.signature));
  bytes += interface_.weight_bytes + interface_.workspace_bytes + interface_.state.bytes;
  if (bytes <= codegen::AddressableBytes(host_)) return mlir::success();
  return EmitError(context_) << "the model's inputs, outputs, weights, workspace and state take "
                             << bytes << " bytes, but code for " << host_.str()
                             << " can address only " << codegen::AddressableBytes(host_);
}

mlir::LogicalResult BackendCompiler::PlaceState(size_t entry) {
  const std::vector<hlo::Literal>& state = entries_[entry].model.state;
  size_t first = 0;
  while (entries_[first].origin != entries_[entry].origin) ++first;
  if (first == entry) {
    interface_.entries[entry].variables = AddState(state, interface_.state, weights_);
    return mlir::success();
  }
  const auto are_equal = [](const hlo::Literal& a, const hlo::Literal& b) {
    return a.shape() == b.shape() && a.bytes() == b.bytes();
  };
  interface_.entries[entry].variables = interface_.entries[first].variables;
  if (std::ranges::equal(state, entries_[first].model.state, are_equal)) return mlir::success();
  return EmitError(context_) << "the entries '" << entries_[first].name << "' and '"
                             << entries_[entry].name
                             << "' are of one model, but their states differ";
}

// Each entry has counted its calls and their states from zero.
void BackendCompiler::RenumberKernelCalls(size_t entry) {
  if (interface_.kernel_calls.empty()) return;
  ModuleOf(entry).walk([&](mlir::Operation* op) {
    std::optional<hlo::KernelCall> call = hlo::KernelCallOf(op);
    if (!call) return;
    call->number += interface_.kernel_calls.rbegin()->first + 1;
    if (call->state != hlo::KernelCall::kNoState) call->state += interface_.op_states;
    hlo::SetKernelCall(op, call);
  });
}

void BackendCompiler::NoteKernelCalls(size_t entry) {
  entries_[entry].model.MainFunction().walk([&](mlir::Operation* op) {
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

mlir::LogicalResult BackendCompiler::Optimize(size_t entry) {
  if (failed(OptimizeHlo(ModuleOf(entry), pass_options()))) return mlir::failure();
  options_.observers.optimized(entry, entries_[entry].model.MainFunction());
  for (mlir::BlockArgument input : entries_[entry].model.MainFunction().getArguments()) {
    if (!input.use_empty()) interface_.entries[entry].input_is_read[input.getArgNumber()] = true;
  }
  return mlir::success();
}

void BackendCompiler::NeedWorkspace(size_t entry, int64_t bytes) {
  int64_t& own = interface_.entries[entry].workspace_bytes;
  own = std::max(own, bytes);
  interface_.workspace_bytes = std::max(interface_.workspace_bytes, bytes);
}

mlir::LogicalResult BackendCompiler::PlaceWeights() {
  const bool has_file = !options_.weights_file.empty();
  if (weights_.bytes() <= kMaxWeightBytes && (!has_file || options_.embeds_what_fits)) {
    return mlir::success();
  }
  if (!has_file) {
    mlir::InFlightDiagnostic error = EmitError(context_);
    error << "the weights take " << weights_.bytes() << " bytes, but an object can hold only "
          << kMaxWeightBytes;
    error.attachNote() << "graphcc compile --weights FILE keeps them in a file of their own";
    return error;
  }
  weights_file_.emplace(std::exchange(weights_, {}));
  interface_.external_weights = {options_.weights_file, weights_file_->header()};
  return mlir::success();
}

mlir::FailureOr<File> BackendCompiler::CompileHostCode() {
  if (failed(PlaceWeights())) return mlir::failure();
  // What runs before a variant is chosen must run on any processor.
  const std::unique_ptr<llvm::TargetMachine> baseline =
      llvm::cantFail(codegen::CreateTargetMachine(host_.str(), /*cpu=*/""));
  // Programs that do without a runtime are often small. Their linker can drop what is not used.
  baseline->Options.FunctionSections = baseline->Options.DataSections = !options_.instances;
  options_.observers.starting("lowering kernels");
  llvm::LLVMContext llvm_context;
  const std::unique_ptr<llvm::Module> built = BuildModule(*baseline, llvm_context);
  if (!built) return mlir::failure();
  llvm::Module& module = *built;
  if (options_.verify) Verify(module);
  options_.observers.starting("optimising kernels");
  codegen::Optimize(module, *baseline);
  IsText() ? codegen::DefineWeights(module, weights_) : codegen::ReserveWeights(module, weights_);
  if (options_.verify) Verify(module);
  if (options_.product == Product::kLlvm) return TextFile(Print(module));
  options_.observers.starting("generating machine code");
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
