// The reference interpreter. It follows the StableHLO specification op by op, on the graph as it
// was imported, so that it can judge what passes and backends make of that graph.
//
// Every op rounds its result to its own type. Dots, convolutions, and reductions that only add or
// multiply floats accumulate in f64 and round once. Where the specification leaves a choice, the
// result is XLA's.

#pragma once

#include <vector>

#include "hlo/literal/literal.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Support/LLVM.h"

namespace graphcc::hlo {

// Whether Evaluate can run ops of this kind.
bool CanEvaluate(mlir::Operation* op);

// Gives the results of a custom call, from its operands.
using CustomCallHandler = llvm::function_ref<llvm::Expected<std::vector<Literal>>(
    mlir::Operation*, llvm::ArrayRef<Literal>)>;

// Runs a verified function with static shapes. Tuples are flattened, in the arguments and in the
// results, and tokens are left out. Reports the first op that it cannot run.
mlir::FailureOr<std::vector<Literal>> Evaluate(mlir::func::FuncOp function,
                                               llvm::ArrayRef<Literal> arguments,
                                               CustomCallHandler custom_calls = nullptr);

}  // namespace graphcc::hlo
