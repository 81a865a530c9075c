// The ops of a planned function that do anything at run time.

#pragma once

#include "hlo/ir/plan_ops.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/TypeSwitch.h"

namespace graphcc::codegen {

// Calls `visit` with `op` in its own type, if it is a step. Gives whether it is.
template <typename Visitor>
bool VisitStep(mlir::Operation* op, Visitor visit) {
  return llvm::TypeSwitch<mlir::Operation*, bool>(op)
      .Case<hlo::CaseOp, hlo::CopyOp, hlo::CustomCallOp, hlo::FusionOp, hlo::WhileOp>(
          [&](auto step) {
            visit(step);
            return true;
          })
      .Default([](mlir::Operation*) { return false; });
}

inline bool IsStep(mlir::Operation* op) {
  return VisitStep(op, [](auto) {});
}

inline llvm::SmallVector<mlir::Operation*> StepsOf(mlir::Block& block) {
  return llvm::filter_to_vector(llvm::make_pointer_range(block), IsStep);
}

// The operands and then the results: the order of a kernel's pointers.
inline llvm::SmallVector<mlir::Value> TensorsOf(mlir::Operation* step) {
  llvm::SmallVector<mlir::Value> tensors(step->getOperands());
  llvm::append_range(tensors, step->getResults());
  return tensors;
}

}  // namespace graphcc::codegen
