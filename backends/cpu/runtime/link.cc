#include "backends/cpu/runtime/link.h"

namespace graphcc::cpu {
namespace {

constexpr uint8_t kX86Linux[] = {
#include "backends/cpu/runtime/x86_64-linux-gnu.inc"
};

constexpr uint8_t kAArch64Linux[] = {
#include "backends/cpu/runtime/aarch64-linux-gnu.inc"
};

constexpr uint8_t kWindows[] = {
#include "backends/cpu/runtime/x86_64-windows-gnu.inc"
};

constexpr uint8_t kMacos[] = {
#include "backends/cpu/runtime/arm64-apple-macos11.inc"
};

constexpr uint8_t kWebAssembly[] = {
#include "backends/cpu/runtime/wasm32-unknown-unknown.inc"
};

constexpr uint8_t kCortexM[] = {
#include "backends/cpu/runtime/thumbv6m-none-eabi.inc"
};

}  // namespace

codegen::RuntimeBitcode Runtime() {
  return {kX86Linux, kAArch64Linux, kWindows, kMacos, kWebAssembly, kCortexM};
}

}  // namespace graphcc::cpu
