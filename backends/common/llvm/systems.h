// What the system of each target offers to an object.

#pragma once

#include <cstdint>

#include "llvm/ADT/StringRef.h"
#include "llvm/TargetParser/Triple.h"

namespace graphcc::codegen {

struct System {
  llvm::StringLiteral name;
  // With threads and files. Without one, an object leaves out the instance functions by default.
  bool has_operating_system = false;
  // Whether an object can ask the processor for its extensions, and so choose among variants.
  bool describes_processor = false;
  bool has_shared_libraries = false;  // That graphcc can link.
  bool has_cuda = false;
};

// `triple` is that of a machine from CreateTargetMachine.
inline System SystemOf(const llvm::Triple& triple) {
  if (triple.isOSLinux()) {
    return {.name = "Linux",
            .has_operating_system = true,
            .describes_processor = true,
            .has_shared_libraries = true,
            .has_cuda = true};
  }
  if (triple.isOSWindows()) {
    return {.name = "Windows", .has_operating_system = true, .describes_processor = true};
  }
  if (triple.isMacOSX()) return {.name = "macOS", .has_operating_system = true};
  if (triple.isWasm()) return {.name = "WebAssembly"};
  return {.name = "Cortex-M"};
}

// An offset into a buffer is signed, and has as many bits as a pointer.
inline int64_t AddressableBytes(const llvm::Triple& triple) {
  return triple.isArch32Bit() ? INT32_MAX : INT64_MAX;
}

}  // namespace graphcc::codegen
