// What a backend makes of a model, before LLVM sees it.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "backends/common/profiled_step.h"
#include "llvm/ADT/StringRef.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace graphcc::codegen {

// Of the workspace and of the weights.
inline constexpr int64_t kBufferAlignment = 64;

// void(const void* const* inputs, void* const* outputs, void* workspace, const void* weights,
//      void* thread_pool, runtime::KernelHost* host)
inline constexpr llvm::StringLiteral kEntryName = "graphcc.entry";

// The runtime::KernelCaller for a hlo::KernelCall. A program only declares it.
inline std::string KernelCallerName(int64_t number) {
  return "graphcc.call." + std::to_string(number);
}

struct Program {
  // The entry function and its kernels, in the scf, arith, math, vector and llvm dialects.
  mlir::OwningOpRef<mlir::ModuleOp> module;
  int64_t workspace_bytes = 0;  // It ends with the scratch of one worker.
  int64_t scratch_bytes = 0;
  bool is_parallel = false;
  std::vector<ProfiledStep> steps;  // Only for profiling.
};

}  // namespace graphcc::codegen
