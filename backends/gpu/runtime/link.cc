#include "backends/gpu/runtime/link.h"

namespace graphcc::gpu {
namespace {

constexpr uint8_t kX86Linux[] = {
#include "backends/gpu/runtime/x86_64-linux-gnu.inc"
};

constexpr uint8_t kAArch64Linux[] = {
#include "backends/gpu/runtime/aarch64-linux-gnu.inc"
};

}  // namespace

codegen::RuntimeBitcode Runtime() { return {kX86Linux, kAArch64Linux}; }

}  // namespace graphcc::gpu
