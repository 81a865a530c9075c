// The passes over HLO, under the names that graphcc-opt and the pipeline know them by.

#pragma once

#include "backends/cpu/target.h"
#include "backends/gpu/target.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/LLVM.h"

namespace graphcc {

// A pass heeds at most one of these.
struct Targets {
  cpu::Target cpu = {};
  gpu::Target gpu = {};
};

struct Pass {
  llvm::StringLiteral name;
  llvm::StringLiteral summary;
  mlir::LogicalResult (*run)(mlir::ModuleOp, const Targets&);
};

llvm::ArrayRef<Pass> AllPasses();

// `name` must be in the table.
const Pass& FindPass(llvm::StringRef name);

}  // namespace graphcc
