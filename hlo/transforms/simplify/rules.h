// A rule is a function from an op to what should replace its results. If it does not apply it
// returns nothing, and must not have built anything:
//
//   Value NegateTwice(HloBuilder&, NegOp op) {
//     auto inner = op.getOperand().getDefiningOp<NegOp>();
//     return inner ? inner.getOperand() : Value();
//   }
//
// Each file of this folder holds the rules of one family of ops.

#pragma once

#include <functional>
#include <optional>
#include <utility>

#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "llvm/ADT/StringRef.h"
#include "mlir/IR/Operation.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/IR/Value.h"

namespace graphcc::hlo::simplify {

using mlir::Operation;
using mlir::Value;
using Values = HloBuilder::Values;

// Rules are tried in the order in which they were added.
class Rules {
 public:
  using Filter = bool (*)(Operation*);

  explicit Rules(mlir::MLIRContext* context) : patterns_(context) {}

  // A rule for one kind of op, which returns a Value or Values. It sees only static shapes.
  template <typename Result, typename Op>
  void Add(Result (*rule)(HloBuilder&, Op)) {
    AddReplacement(Op::getOperationName(), nullptr, [rule](HloBuilder& b, Operation* op) {
      return AsValues(rule(b, mlir::cast<Op>(op)));
    });
  }

  // The same, for every op that passes `filter`.
  template <typename Result>
  void Add(Filter filter, Result (*rule)(HloBuilder&, Operation*)) {
    AddReplacement(std::nullopt, filter,
                   [rule](HloBuilder& b, Operation* op) { return AsValues(rule(b, op)); });
  }

  // A rule that does its own rewriting, and sees any shapes.
  template <typename Op>
  void Add(mlir::LogicalResult (*rule)(Op, mlir::PatternRewriter&)) {
    AddRewrite(Op::getOperationName(), [rule](Operation* op, mlir::PatternRewriter& rewriter) {
      return rule(mlir::cast<Op>(op), rewriter);
    });
  }

  mlir::RewritePatternSet Finish() && { return std::move(patterns_); }

 private:
  class Pattern;
  using Replacement = std::function<Values(HloBuilder&, Operation*)>;
  using Rewrite = std::function<mlir::LogicalResult(Operation*, mlir::PatternRewriter&)>;

  static Values AsValues(Value value) { return value ? Values{value} : Values{}; }
  static Values AsValues(Values values) { return values; }

  void AddReplacement(std::optional<llvm::StringRef> op_name, Filter filter, Replacement rule);
  void AddRewrite(std::optional<llvm::StringRef> op_name, Rewrite rule);

  mlir::RewritePatternSet patterns_;
};

void AddArithmeticRules(Rules& rules);
void AddBranchRules(Rules& rules);
void AddBroadcastRules(Rules& rules);
void AddContractionRules(Rules& rules);
void AddElementwiseRules(Rules& rules);
void AddEmptyTensorRules(Rules& rules);
void AddForwardingRules(Rules& rules);
void AddReshapeRules(Rules& rules);
void AddSliceRules(Rules& rules);
void AddWindowRules(Rules& rules);

}  // namespace graphcc::hlo::simplify
