// What the GPU backend may assume. Code is written for the oldest generation that it supports, and
// sized for the newest.

#pragma once

#include <cstdint>

#include "backends/common/elementwise/arithmetic_features.h"

namespace graphcc::gpu {

inline constexpr int kOldestArchitecture = 80;
inline constexpr int64_t kWarpSize = 32;
// The widest access, and the alignment of the caller's pointers.
inline constexpr int64_t kVectorBytes = 16;
// Of an H100. A kernel with fewer blocks than this leaves some idle.
inline constexpr int64_t kMultiprocessors = 132;
// So many threads are all resident at once, and leave the memory system waiting.
inline constexpr int64_t kFewThreads = kMultiprocessors * 256;
// For one block. Every supported GPU has this much: sm_86 and sm_89 have no more.
inline constexpr int64_t kMaxSharedBytes = 99 << 10;
// For one kernel. Its parameters take at most 32,764 bytes.
inline constexpr int64_t kMaxBlocks = INT32_MAX;
inline constexpr int64_t kMaxPointers = 4000;

inline constexpr codegen::ArithmeticFeatures kArithmetic = {
    .fma = true, .rounding = true, .f16_conversion = true, .bf16_conversion = true};

struct Target {
  bool allow_tf32 = false;
  bool deterministic = false;  // The same bits on every run.
  bool unrolls = true;         // Tests turn this off to reach the kernels for large tensors.
  // With other entries, so that their layout may not follow the batch size.
  bool shares_weights = false;
};

}  // namespace graphcc::gpu
