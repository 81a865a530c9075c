// The table of rules. A rule turns the cotangents of an op's results into those of its operands.

#pragma once

#include <type_traits>

#include "hlo/transforms/gradient/sweep.h"

namespace graphcc::hlo::gradient {

struct Rule {
  llvm::StringLiteral op;
  mlir::LogicalResult (*apply)(const Site&);
};

// The row for a function of a Site and an Op. One that cannot fail returns nothing.
template <typename Op, auto kFunction>
constexpr Rule kRule = {Op::getOperationName(), [](const Site& site) {
                          const auto op = mlir::cast<Op>(site.op);
                          if constexpr (std::is_void_v<decltype(kFunction(site, op))>) {
                            kFunction(site, op);
                            return mlir::success();
                          } else {
                            return kFunction(site, op);
                          }
                        }};

llvm::ArrayRef<Rule> ContractionRules();
llvm::ArrayRef<Rule> ControlRules();
llvm::ArrayRef<Rule> ElementwiseRules();
llvm::ArrayRef<Rule> IndexingRules();
llvm::ArrayRef<Rule> NumericRules();
llvm::ArrayRef<Rule> ReductionRules();
llvm::ArrayRef<Rule> ShapeRules();

inline auto AllRules() {
  return llvm::concat<const Rule>(ContractionRules(), ControlRules(), ElementwiseRules(),
                                  IndexingRules(), NumericRules(), ReductionRules(), ShapeRules());
}

// The window that carries the cotangent of a sliding sum's result back to its operand. The shapes
// have one size for each dimension of `window`.
Window TransposeWindow(const Window& window, llvm::ArrayRef<int64_t> operand,
                       llvm::ArrayRef<int64_t> result);

// A scatter of one tensor, whose region applies `combine` to an element and its update.
Expr Scatter(Expr into, Value indices, Expr updates, ScatterDimensionNumbersAttr dimensions,
             llvm::function_ref<Expr(Expr, Expr)> combine = std::plus<>());

}  // namespace graphcc::hlo::gradient
