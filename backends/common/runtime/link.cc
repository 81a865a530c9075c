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
  if (triple.isOSLinux()) return triple.isX86() ? runtime.x86_linux : runtime.aarch64_linux;
  if (triple.isOSWindows()) return runtime.windows;
  if (triple.isMacOSX()) return runtime.macos;
  return triple.isWasm() ? runtime.webassembly : runtime.cortex_m;
}

// One file serves triples that differ in the vendor, the C library, or the kind of Cortex-M.
void Adopt(llvm::Module& functions, const llvm::Triple& triple) {
  functions.setTargetTriple(triple);
  if (triple.isArch64Bit()) return;
  for (llvm::Function& function : functions) {
    function.removeFnAttr("target-cpu");
    function.removeFnAttr("target-features");
    function.removeFnAttr("use-soft-float");
  }
  // These give the sizes of enums and of wchar_t. The interface has neither, but linkers compare.
  if (llvm::NamedMDNode* flags = functions.getModuleFlagsMetadata()) flags->eraseFromParent();
}

}  // namespace

void LinkRuntime(llvm::Module& module, const RuntimeBitcode& runtime) {
  llvm::MemoryBufferRef bitcode(llvm::toStringRef(BitcodeFor(module.getTargetTriple(), runtime)),
                                "runtime");
  std::unique_ptr<llvm::Module> functions =
      llvm::cantFail(llvm::parseBitcodeFile(bitcode, module.getContext()));
  Adopt(*functions, module.getTargetTriple());
  if (llvm::Linker::linkModules(module, std::move(functions))) {
    llvm::reportFatalInternalError("the runtime does not link");
  }
}

}  // namespace graphcc::codegen
