#pragma once

#include <cstdint>

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class Module;
}  // namespace llvm

namespace graphcc::codegen {

// What the rule runtime_bitcode makes. The last four are only for a CPU.
struct RuntimeBitcode {
  llvm::ArrayRef<uint8_t> x86_linux;
  llvm::ArrayRef<uint8_t> aarch64_linux;
  llvm::ArrayRef<uint8_t> windows = {};
  llvm::ArrayRef<uint8_t> macos = {};
  llvm::ArrayRef<uint8_t> webassembly = {};
  llvm::ArrayRef<uint8_t> cortex_m = {};
};

// Adds a runtime's functions to `module`, in the version for its target's ABI. They keep to the
// baseline processor.
void LinkRuntime(llvm::Module& module, const RuntimeBitcode& runtime);

}  // namespace graphcc::codegen
