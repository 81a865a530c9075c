#include "backends/cpu/target.h"

#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

namespace graphcc::cpu {
namespace {

constexpr int64_t kKiB = 1024;

constexpr Target kSse2 = {.vector_bytes = 16,
                          .vector_registers = 16,
                          .operations_in_flight = 8,
                          .l1_bytes = 32 * kKiB,
                          .l2_bytes = 256 * kKiB,
                          .arithmetic = {}};

constexpr Target kAvx2 = {.vector_bytes = 32,
                          .vector_registers = 16,
                          .operations_in_flight = 8,
                          .l1_bytes = 32 * kKiB,
                          .l2_bytes = 512 * kKiB,
                          .arithmetic = {}};

constexpr Target kAvx512 = {.vector_bytes = 64,
                            .vector_registers = 32,
                            .operations_in_flight = 8,
                            .l1_bytes = 32 * kKiB,
                            .l2_bytes = 1024 * kKiB,
                            .arithmetic = {}};

constexpr Target kNeon = {.vector_bytes = 16,
                          .vector_registers = 32,
                          .operations_in_flight = 16,
                          .l1_bytes = 64 * kKiB,
                          .l2_bytes = 512 * kKiB,
                          .arithmetic = {.fma = true, .rounding = true, .f16_conversion = true}};

// The engine assigns the registers, so these numbers suit the smallest machines under it.
constexpr Target kWebAssembly = {.vector_bytes = 16,
                                 .vector_registers = 16,
                                 .operations_in_flight = 8,
                                 .l1_bytes = 32 * kKiB,
                                 .l2_bytes = 256 * kKiB,
                                 .arithmetic = {.rounding = true},
                                 .has_threads = false};

// LLVM takes each vector apart, so narrow ones keep the code small. There may be no cache at all,
// but small blocks keep the workspace small.
constexpr Target kCortexM = {.vector_bytes = 8,
                             .vector_registers = 16,
                             .operations_in_flight = 4,
                             .l1_bytes = 16 * kKiB,
                             .l2_bytes = 32 * kKiB,
                             .arithmetic = {},
                             .has_threads = false};

}  // namespace

Target Target::WithSmallerCaches(int64_t divisor) const {
  Target smaller = *this;
  smaller.l1_bytes /= divisor;
  smaller.l2_bytes /= divisor;
  return smaller;
}

Target DescribeTarget(const llvm::TargetMachine& machine) {
  if (machine.getTargetTriple().isAArch64()) return kNeon;
  if (machine.getTargetTriple().isWasm()) return kWebAssembly;
  const auto has = [&](llvm::StringRef feature) {
    return machine.getMCSubtargetInfo()->checkFeatures(feature);
  };
  if (machine.getTargetTriple().isThumb()) {
    Target target = kCortexM;
    target.arithmetic = {
        .extrema = false, .f32_square_root = has("+vfp2sp"), .f64_square_root = has("+vfp2")};
    return target;
  }
  Target target = kSse2;
  if (has("+avx")) target = kAvx2;
  if (has("+avx512f")) target = kAvx512;
  target.arithmetic = {
      .fma = has("+fma"), .rounding = has("+sse4.1"), .f16_conversion = has("+f16c")};
  return target;
}

}  // namespace graphcc::cpu
