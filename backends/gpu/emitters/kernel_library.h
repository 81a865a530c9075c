// Turns fusions into kernels. Identical fusions share one.

#pragma once

#include <cstdint>
#include <map>

#include "backends/common/kernel/distinct_fusions.h"
#include "backends/gpu/emitters/grid.h"
#include "backends/gpu/program.h"
#include "backends/gpu/target.h"
#include "llvm/ADT/BitVector.h"

namespace graphcc::gpu {

class KernelLibrary {
 public:
  KernelLibrary(mlir::ModuleOp module, const Target& target, int64_t& kernel_count);

  const Target& target() const { return target_; }

  // `places` are those of the operands, and then of the results.
  KernelFunction For(hlo::FusionOp fusion, llvm::ArrayRef<codegen::Place> places);
  KernelFunction Copy(int64_t bytes, llvm::ArrayRef<codegen::Place> places);

  // A new kernel with a pointer for each of `places`. Nothing writes those in `read_only` while it
  // runs.
  KernelFunction Define(llvm::StringRef kind, llvm::ArrayRef<codegen::Place> places,
                        const llvm::BitVector& read_only,
                        llvm::function_ref<void(Grid&, mlir::ValueRange pointers)> body);

 private:
  using Alignments = llvm::SmallVector<int64_t>;

  mlir::ModuleOp module_;
  const Target& target_;
  int64_t& kernel_count_;  // Of the whole object, for their names.
  codegen::DistinctFusions distinct_;
  std::map<std::pair<mlir::Operation*, Alignments>, KernelFunction> fusions_;
  std::map<std::pair<int64_t, Alignments>, KernelFunction> copies_;
};

}  // namespace graphcc::gpu
