#include "backends/common/llvm/machine_code.h"

#include <string>
#include <utility>

#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

namespace graphcc::codegen {
namespace {

// LLVM tells the size of a frame only in its warning about a large one. So every function is given
// a limit of zero, and this collects the warnings.
class FrameListener : public llvm::DiagnosticHandler {
 public:
  FrameListener(llvm::StringMap<uint64_t>& frame_bytes, std::string& errors)
      : frame_bytes_(frame_bytes), errors_(errors) {}

  bool handleDiagnostics(const llvm::DiagnosticInfo& info) override {
    if (const auto* frame = llvm::dyn_cast<llvm::DiagnosticInfoStackSize>(&info)) {
      frame_bytes_[frame->getFunction().getName()] = frame->getStackSize();
    } else if (info.getSeverity() == llvm::DS_Error) {
      llvm::DiagnosticPrinterRawOStream printer(errors_);
      info.print(printer);
    }
    return true;
  }

 private:
  llvm::StringMap<uint64_t>& frame_bytes_;
  llvm::raw_string_ostream errors_;
};

}  // namespace

llvm::Expected<MachineCode> GenerateMachineCode(llvm::Module& module, llvm::TargetMachine& machine,
                                                llvm::CodeGenFileType type) {
  if (machine.getTargetTriple().isWasm()) {  // Its format knows no other way.
    machine.Options.FunctionSections = machine.Options.DataSections = true;
  }
  llvm::SmallVector<char, 0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  MachineCode code;
  std::string errors;
  {  // The passes flush their output when they are destroyed.
    llvm::legacy::PassManager passes;
    if (machine.addPassesToEmitFile(passes, stream, /*DwoOut=*/nullptr, type)) {
      return llvm::createStringError("LLVM cannot write this kind of file for the target");
    }
    for (llvm::Function& function : module) function.addFnAttr("warn-stack-size", "0");
    llvm::LLVMContext& context = module.getContext();
    std::unique_ptr<llvm::DiagnosticHandler> usual = context.getDiagnosticHandler();
    context.setDiagnosticHandler(std::make_unique<FrameListener>(code.frame_bytes, errors));
    passes.run(module);
    context.setDiagnosticHandler(std::move(usual));
  }
  if (!errors.empty()) return llvm::createStringError("code generation failed: " + errors);
  code.file = std::make_unique<llvm::SmallVectorMemoryBuffer>(std::move(bytes),
                                                              /*RequiresNullTerminator=*/false);
  return code;
}

}  // namespace graphcc::codegen
