// Algebraic simplification. Exporters emit ops one source expression at a time, which leaves
// identities, chains of shape ops, and loops that carry every value that their body reads.
//
//   %a = stablehlo.broadcast_in_dim %x, dims = [0] : (tensor<4xf32>) -> tensor<4x1xf32>
//   %b = stablehlo.broadcast_in_dim %a, dims = [0, 1] : (tensor<4x1xf32>) -> tensor<4x8xf32>
//   %c = stablehlo.rsqrt %b
//   %d = stablehlo.multiply %ones, %c
// becomes
//   %r = stablehlo.rsqrt %x
//   %d = stablehlo.broadcast_in_dim %r, dims = [0] : (tensor<4xf32>) -> tensor<4x8xf32>
//
// Every rule holds for NaN, infinities and signed zeros, so floats are never reassociated. Ops with
// dynamic shapes stay as they are. Computing on constants is left to FoldConstants.

#include "hlo/transforms/simplify/simplify.h"

#include <utility>

#include "hlo/transforms/simplify/dead_values.h"
#include "hlo/transforms/simplify/invariants.h"
#include "hlo/transforms/simplify/rules.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace graphcc::hlo {
namespace {

mlir::FrozenRewritePatternSet AllRules(mlir::MLIRContext* context) {
  simplify::Rules rules(context);
  simplify::AddEmptyTensorRules(rules);  // First, so that the others never meet an empty tensor.
  simplify::AddArithmeticRules(rules);
  simplify::AddElementwiseRules(rules);
  simplify::AddReshapeRules(rules);
  simplify::AddBroadcastRules(rules);
  simplify::AddSliceRules(rules);
  simplify::AddContractionRules(rules);
  simplify::AddWindowRules(rules);
  simplify::AddBranchRules(rules);
  simplify::AddForwardingRules(rules);
  return std::move(rules).Finish();
}

mlir::LogicalResult SimplifyFunction(mlir::func::FuncOp function,
                                     const mlir::FrozenRewritePatternSet& rules) {
  const auto config = mlir::GreedyRewriteConfig()
                          .setUseTopDownTraversal()
                          .setMaxIterations(mlir::GreedyRewriteConfig::kNoLimit)
                          .setRegionSimplificationLevel(mlir::GreedySimplifyRegionLevel::Disabled)
                          .enableFolding(false)
                          .enableConstantCSE(false);
  // The driver revisits a loop after each change in its body, so rewrites that read whole bodies
  // would take quadratic time as rules. They run between rounds.
  for (bool changed = true; changed;) {
    if (failed(mlir::applyPatternsGreedily(function, rules, config))) return mlir::failure();
    changed = simplify::ExtractInvariants(function);
    changed |= simplify::RemoveDeadValues(function);
  }
  return mlir::success();
}

}  // namespace

mlir::LogicalResult Simplify(mlir::ModuleOp module) {
  const mlir::FrozenRewritePatternSet rules = AllRules(module.getContext());
  for (auto function : module.getOps<mlir::func::FuncOp>()) {
    if (!function.isExternal() && failed(SimplifyFunction(function, rules))) return mlir::failure();
  }
  return mlir::success();
}

}  // namespace graphcc::hlo
