// What the emitters need to know about a processor.

#pragma once

#include <cstdint>

#include "backends/common/elementwise/arithmetic_features.h"

namespace llvm {
class TargetMachine;
}  // namespace llvm

namespace graphcc::cpu {

inline constexpr int64_t kCacheLineBytes = 64;

struct Target {
  Target WithSmallerCaches(int64_t divisor) const;

  int64_t vector_bytes;
  int64_t vector_registers;
  // How many vector operations must be independent to keep the arithmetic units busy.
  int64_t operations_in_flight;
  // Per core. These are the smallest that are common with the instruction set.
  int64_t l1_bytes;
  int64_t l2_bytes;
  codegen::ArithmeticFeatures arithmetic;
  bool has_threads = true;
  bool unrolls = true;  // Whether small ops get unrolled kernels.
};

Target DescribeTarget(const llvm::TargetMachine& machine);

}  // namespace graphcc::cpu
