#include "hlo/evaluator/evaluator.h"

#include <utility>
#include <vector>

#include "hlo/evaluator/host_memory.h"
#include "hlo/evaluator/interpreter.h"
#include "hlo/evaluator/lifetimes.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/SymbolTable.h"

namespace graphcc::hlo {
namespace {

mlir::LogicalResult CheckArguments(mlir::func::FuncOp function, llvm::ArrayRef<Literal> arguments) {
  const auto types = eval::TensorsIn(function.getArgumentTypes());
  if (types.size() != arguments.size()) {
    return mlir::emitError(function.getLoc())
           << "@" << function.getName() << " takes " << types.size() << " tensors, but was given "
           << arguments.size();
  }
  for (auto [index, type, argument] : llvm::enumerate(types, arguments)) {
    if (type == argument.type()) continue;
    return mlir::emitError(function.getLoc())
           << "argument " << index << " of @" << function.getName() << " is " << FormatType(type)
           << ", but was given " << FormatType(argument.type());
  }
  return mlir::success();
}

// Refuses at once what would otherwise fail, or be killed, after much work.
mlir::LogicalResult CheckMemory(mlir::func::FuncOp function, eval::Interpreter& interpreter) {
  const mlir::WalkResult sizes = function.walk(
      [&](mlir::Operation* op) -> mlir::WalkResult { return interpreter.CheckResultSizes(op); });
  if (sizes.wasInterrupted()) return mlir::failure();
  if (function.isExternal()) return mlir::success();
  llvm::Error error = CheckFitsInMemory(eval::PeakBytes(function.front()));
  return error ? interpreter.Fail(function, llvm::toString(std::move(error))) : mlir::success();
}

}  // namespace

bool CanEvaluate(mlir::Operation* op) { return eval::IsCoreOp(op); }

mlir::FailureOr<std::vector<Literal>> Evaluate(mlir::func::FuncOp function,
                                               llvm::ArrayRef<Literal> arguments,
                                               CustomCallHandler custom_calls) {
  if (mlir::failed(CheckArguments(function, arguments))) return mlir::failure();
  mlir::SymbolTableCollection symbols;
  eval::Interpreter interpreter(symbols);
  interpreter.HandleCustomCalls(custom_calls);
  mlir::FailureOr<std::vector<Literal>> results;
  if (mlir::succeeded(CheckMemory(function, interpreter))) {
    results = interpreter.Call(function, arguments);
  }
  if (const auto& obstacle = interpreter.obstacle()) {
    if (obstacle->op == function) {
      return mlir::emitError(function.getLoc())
             << "the interpreter cannot run the model: " << obstacle->reason;
    }
    if (custom_calls && mlir::isa<CustomCallOp>(obstacle->op)) {
      return mlir::emitError(obstacle->op->getLoc()) << obstacle->reason;
    }
    return mlir::emitError(obstacle->op->getLoc())
           << "the interpreter cannot run '" << obstacle->op->getName()
           << "': " << obstacle->reason;
  }
  return results;
}

}  // namespace graphcc::hlo
