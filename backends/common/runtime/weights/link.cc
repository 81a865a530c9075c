#include "backends/common/runtime/weights/link.h"

#include <memory>
#include <utility>

#include "backends/common/runtime/link.h"
#include "llvm/Linker/Linker.h"

namespace graphcc::codegen {
namespace {

constexpr uint8_t kX86Linux[] = {
#include "backends/common/runtime/weights/x86_64-linux-gnu.inc"
};

constexpr uint8_t kAArch64Linux[] = {
#include "backends/common/runtime/weights/aarch64-linux-gnu.inc"
};

constexpr uint8_t kWindows[] = {
#include "backends/common/runtime/weights/x86_64-windows-gnu.inc"
};

constexpr uint8_t kMacos[] = {
#include "backends/common/runtime/weights/arm64-apple-macos11.inc"
};

constexpr uint8_t kWebAssembly[] = {
#include "backends/common/runtime/weights/wasm32-unknown-unknown.inc"
};

constexpr uint8_t kCortexM[] = {
#include "backends/common/runtime/weights/thumbv6m-none-eabi.inc"
};

}  // namespace

void LinkWeightsRuntime(llvm::Module& module) {
  auto functions = std::make_unique<llvm::Module>("weights", module.getContext());
  functions->setTargetTriple(module.getTargetTriple());
  functions->setDataLayout(module.getDataLayout());
  LinkRuntime(*functions, {kX86Linux, kAArch64Linux, kWindows, kMacos, kWebAssembly, kCortexM});
  // All runtimes have some functions in common.
  if (llvm::Linker::linkModules(module, std::move(functions), llvm::Linker::OverrideFromSrc)) {
    llvm::reportFatalInternalError("the functions for weights files do not link");
  }
}

}  // namespace graphcc::codegen
