// Finds the active values: those that vary with the inputs, and with which the outputs vary. Only
// they get a cotangent, so only their ops need a rule.

#pragma once

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/Operation.h"
#include "mlir/IR/ValueRange.h"

namespace graphcc::hlo::gradient {

class Activity {
 public:
  Activity(mlir::ValueRange inputs, mlir::ValueRange outputs);

  bool IsActive(mlir::Value value) const { return active_.contains(value); }

 private:
  llvm::DenseSet<mlir::Value> active_;
};

}  // namespace graphcc::hlo::gradient
