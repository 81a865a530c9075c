// The backward walk over the ops, and what it shows to each op's rule.

#pragma once

#include <utility>
#include <vector>

#include "hlo/transforms/expand/expr/expr.h"
#include "hlo/transforms/gradient/activity.h"
#include "hlo/transforms/gradient/cotangents.h"
#include "hlo/transforms/gradient/residuals.h"

namespace graphcc::hlo::gradient {

struct Rule;

class Sweep {
 public:
  // Backward ops are built in front of `end`.
  Sweep(mlir::Operation* end, Activity activity);

  HloBuilder& builder() { return b_; }
  bool IsActive(Value value) const { return activity_.IsActive(value); }

  // Turns the cotangents of what `block` computes into those of its arguments and captures.
  mlir::LogicalResult Run(mlir::Block& block, Cotangents& cotangents);

  // Inner ones come first.
  std::vector<Twins>& twins() { return twins_; }

 private:
  mlir::LogicalResult Visit(mlir::Operation* op, Cotangents& cotangents);

  HloBuilder b_;
  Activity activity_;
  llvm::StringMap<const Rule*> rules_;
  std::vector<Twins> twins_;
};

// One op that has an active result. A complex cotangent is multiplied by the derivative, not by its
// conjugate, so one formula serves real and complex numbers.
struct Site {
  Expr Wrap(Value value) const { return {b, value}; }
  // The cotangent of a result.
  Expr Incoming(unsigned result = 0) const;

  bool Wants(Value operand) const { return sweep.IsActive(operand); }
  // Adds to the cotangent of `operand`, if it wants one. The term is converted to its element type,
  // and summed if it is a scalar.
  void Give(Value operand, llvm::function_ref<Expr()> term, bool is_masked = false) const;

  // Reports that the op cannot be differentiated, and the way round.
  mlir::LogicalResult Refuse(const llvm::Twine& reason,
                             llvm::StringRef advice = kGeneralAdvice) const;

  static constexpr llvm::StringLiteral kGeneralAdvice =
      "give the node a custom gradient, put a StopGradient after it, or leave the inputs that it "
      "depends on out of --grad";

  mlir::Operation* op;
  HloBuilder& b;
  Sweep& sweep;
  Cotangents& cotangents;
  Values incoming;  // Null for zeros.
  bool is_masked;   // See Cotangents::Add.
};

}  // namespace graphcc::hlo::gradient
