#include "backends/common/runtime/link.h"

#include <memory>
#include <utility>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/Error.h"

namespace graphcc::codegen {
namespace {

llvm::ArrayRef<uint8_t> BitcodeFor(const llvm::Triple& triple, const RuntimeBitcode& runtime) {
  switch (triple.getArch()) {
    case llvm::Triple::x86_64:
      return runtime.x86_linux;
    case llvm::Triple::aarch64:
      return runtime.aarch64_linux;
    default:
      llvm::reportFatalInternalError("no runtime was built for " + llvm::Twine(triple.str()));
  }
}

}  // namespace

void LinkRuntime(llvm::Module& module, const RuntimeBitcode& runtime) {
  llvm::MemoryBufferRef bitcode(llvm::toStringRef(BitcodeFor(module.getTargetTriple(), runtime)),
                                "runtime");
  std::unique_ptr<llvm::Module> functions =
      llvm::cantFail(llvm::parseBitcodeFile(bitcode, module.getContext()));
  functions->setTargetTriple(module.getTargetTriple());  // The vendor and C library may differ.
  if (llvm::Linker::linkModules(module, std::move(functions))) {
    llvm::reportFatalInternalError("the runtime does not link");
  }
}

}  // namespace graphcc::codegen
