#pragma once

#include <limits>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "hlo/evaluator/lifetimes.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Operation.h"
#include "mlir/IR/SymbolTable.h"

namespace graphcc::hlo::eval {

// The tensors of a list of values, in order. A tuple stands for its tensors and a token for none,
// so most ops on tuples and tokens have nothing to do.
using Literals = std::vector<Literal>;
using LiteralsRef = llvm::ArrayRef<Literal>;

// The tensor types in `types`, flattened in the same way.
llvm::SmallVector<mlir::RankedTensorType> TensorsIn(mlir::TypeRange types);

// Whether the interpreter knows what `op` does.
bool IsCoreOp(mlir::Operation* op);

// Computes a custom call, or says why it cannot.
using CallHandler = llvm::function_ref<llvm::Expected<Literals>(mlir::Operation*, LiteralsRef)>;

// Runs ops, and remembers the values that they gave. It emits no diagnostics, because failing is
// routine for the constant folder. After a failure it runs nothing more.
class Interpreter {
 public:
  struct Obstacle {
    mlir::Operation* op;
    std::string reason;
  };

  // Fails rather than exceed `work_budget`, in the units of EstimateWork.
  explicit Interpreter(mlir::SymbolTableCollection& symbols,
                       double work_budget = std::numeric_limits<double>::infinity())
      : symbols_(symbols), work_left_(work_budget) {}

  // Without a handler, no op with a side effect can run.
  void HandleCustomCalls(CallHandler handler) { call_handler_ = handler; }

  // Fails if a result is too large. Run asks this too, but only when it comes to `op`.
  mlir::LogicalResult CheckResultSizes(mlir::Operation* op);

  // Gives values to the results of `op`. Every value that it uses must have one.
  mlir::LogicalResult Run(mlir::Operation* op);

  // Runs a region of the current function, and gives what it returns.
  mlir::FailureOr<Literals> Run(mlir::Region& region, LiteralsRef arguments);

  mlir::FailureOr<Literals> Call(mlir::func::FuncOp function, LiteralsRef arguments);

  Literals Lookup(mlir::ValueRange values) const;

  // The function that `caller` means by `name`.
  mlir::func::FuncOp FindFunction(mlir::Operation* caller, mlir::SymbolRefAttr name) {
    return symbols_.lookupNearestSymbolFrom<mlir::func::FuncOp>(caller, name);
  }

  // What the first failure was.
  const std::optional<Obstacle>& obstacle() const { return obstacle_; }

  mlir::LogicalResult Fail(mlir::Operation* op, std::string reason);

 private:
  using Frame = llvm::DenseMap<mlir::Value, llvm::SmallVector<Literal, 1>>;

  mlir::LogicalResult RunCustomCall(mlir::Operation* op);
  void Bind(mlir::ValueRange values, LiteralsRef literals);

  mlir::SymbolTableCollection& symbols_;
  double work_left_;
  CallHandler call_handler_;
  Frame frame_;
  std::unordered_map<mlir::Block*, LastUses> last_uses_;  // Its entries never move.
  int call_depth_ = 0;
  std::optional<Obstacle> obstacle_;
};

}  // namespace graphcc::hlo::eval
