#pragma once

#include <cstdint>

#include "backends/common/cost.h"
#include "backends/cpu/target.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "mlir/IR/Operation.h"

namespace graphcc::cpu {

// A kernel's call, or a copy.
struct Step {
  codegen::Cost cost;
  int64_t tasks;
};

using Steps = llvm::MapVector<mlir::Operation*, Step>;  // In the order of the program.

// Those of `steps` that more threads would make faster.
llvm::DenseSet<mlir::Operation*> ChooseParallelSteps(const Steps& steps, const Target& target);

}  // namespace graphcc::cpu
