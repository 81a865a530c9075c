// The element-wise ops that a scalar graph applies. Equal ones are one object.

#pragma once

#include <cstdint>
#include <deque>
#include <tuple>

#include "hlo/builder/builder.h"
#include "hlo/evaluator/formulas.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir/IR/Block.h"

namespace graphcc::codegen {

struct ScalarFunction {
  mlir::Type result() const { return hlo::ElementTypeOf(op->getResult(0)); }

  mlir::Operation* op;  // Any op that applies this function. Its shape does not matter.
  // If set, the function is op(x, product(y, z)).
  const ScalarFunction* product;
  hlo::eval::ScalarFunction fold;
  int64_t instructions;
};

// Roughly what an element-wise op takes, on a scalar or on one register.
int64_t CountInstructions(mlir::Operation* op);

class ScalarFunctions {
 public:
  explicit ScalarFunctions(mlir::Location loc) : builder_(loc) {}

  const ScalarFunction& Of(mlir::Operation* op);

  template <typename Op>
  const ScalarFunction& Binary(mlir::Type element) {
    return Of(Builder().Binary<Op>(Example(element), Example(element)).getDefiningOp());
  }
  const ScalarFunction& Convert(mlir::Type from, mlir::Type to);
  const ScalarFunction& Equal(mlir::Type element);
  const ScalarFunction& Select(mlir::Type element);
  const ScalarFunction& AddProduct(mlir::Type element);

 private:
  using Key = std::tuple<mlir::OperationName, mlir::Attribute, mlir::Type, mlir::Type>;

  hlo::HloBuilder& Builder();
  mlir::Value Example(mlir::Type element);

  mlir::Block examples_;  // Holds the ops that the model lacks.
  hlo::HloBuilder builder_;
  std::deque<ScalarFunction> functions_;
  llvm::DenseMap<Key, const ScalarFunction*> by_op_;
  llvm::DenseMap<mlir::Type, const ScalarFunction*> products_;
};

}  // namespace graphcc::codegen
