// Groups ops into kernels, so that values between them never reach memory.
//
//   %b = stablehlo.broadcast_in_dim %bias, dims = [1]
//   %y = stablehlo.add %x, %b
// becomes
//   %y = hlo.fusion(%bias, %x) { ^bb0(%bias, %x): ... the same two ops ... hlo.yield %y }
//
// fusion_plan.cc chooses the groups; this file only rewrites.

#include "backends/common/planning/fuse.h"

#include "backends/common/planning/fusion_body.h"
#include "backends/common/planning/views.h"
#include "hlo/ir/plan_ops.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

namespace graphcc::codegen {
namespace {

// The operands that must be buffers even if the group can also compute their elements.
llvm::MutableArrayRef<mlir::OpOperand> StoredOperands(mlir::Operation* op) {
  return op->getOpOperands().take_front(hlo::CountDestinations(op));
}

class Outliner {
 public:
  explicit Outliner(const FusionGroup& group) : group_(group), root_(group.root()) {}

  void Run() {
    // Destinations come first, and each has an argument to itself.
    for (mlir::Operation* op : group_.ops) {
      for (mlir::OpOperand& operand : StoredOperands(op)) {
        stored_[&operand] = body_.AddInput(operand.get());
      }
    }
    mlir::OpBuilder builder(root_->getContext());
    builder.setInsertionPointToStart(body_.block());
    for (mlir::Operation* op : llvm::reverse(group_.ops)) Clone(op, builder);

    llvm::SmallVector<mlir::Value> results;
    for (const mlir::Value result : root_->getResults()) {
      if (!result.use_empty() || !mlir::isa<hlo::ReduceOp>(root_)) results.push_back(result);
    }
    llvm::append_range(results, group_.side_results);
    const auto yielded =
        llvm::map_to_vector(results, [&](mlir::Value v) { return inside_.lookup(v); });
    const auto scratch =
        mlir::isa<hlo::SortOp>(root_) ? mlir::TypeRange(root_->getResults()) : mlir::TypeRange();
    hlo::FusionOp fusion = body_.Finish(root_, root_->getLoc(), yielded, scratch);
    for (auto [result, fused] : llvm::zip(results, fusion.getResults())) {
      ReplaceWithLaterValue(result, fused);
    }
  }

 private:
  void Clone(mlir::Operation* op, mlir::OpBuilder& builder) {
    const auto import = [&](mlir::OpOperand* operand) {
      const mlir::Value value = operand->get();
      if (!stored_.contains(operand) && !inside_.contains(value)) {
        inside_.map(value, body_.AddInput(value));
      }
    };
    for (mlir::OpOperand& operand : op->getOpOperands()) import(&operand);
    mlir::visitUsedValuesDefinedAbove(op->getRegions(), import);

    mlir::Operation* clone = builder.clone(*op, inside_);
    for (mlir::OpOperand& operand : StoredOperands(op)) {
      clone->setOperand(operand.getOperandNumber(), stored_[&operand]);
    }
  }

  const FusionGroup& group_;
  mlir::Operation* root_;
  FusionBody body_;
  llvm::DenseMap<mlir::OpOperand*, mlir::Value> stored_;
  mlir::IRMapping inside_;
};

}  // namespace

mlir::LogicalResult Fuse(mlir::ModuleOp module, const FusionLimits& limits) {
  for (auto function : module.getOps<mlir::func::FuncOp>()) {
    EraseUnusedOps(function.front());
    const mlir::FailureOr<std::vector<FusionGroup>> groups = PlanFusions(function, limits);
    if (failed(groups)) return mlir::failure();
    for (const FusionGroup& group : *groups) Outliner(group).Run();
    EraseUnusedOps(function.front());
  }
  return mlir::success();
}

}  // namespace graphcc::codegen
