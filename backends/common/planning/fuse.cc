// Groups ops into kernels, so that values between them never reach memory.
//
//   %b = stablehlo.broadcast_in_dim %bias, dims = [1]
//   %y = stablehlo.add %x, %b
// becomes
//   %y = hlo.fusion(%bias, %x) { ^bb0(%bias, %x): ... the same two ops ... hlo.yield %y }
//
// fusion_plan.cc chooses the groups; this file only rewrites.

#include "backends/common/planning/fuse.h"

#include "backends/common/planning/views.h"
#include "hlo/ir/plan_ops.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

namespace graphcc::codegen {
namespace {

// The operands that must be buffers even if the group can also compute their elements.
llvm::SmallVector<mlir::OpOperand*> StoredOperands(mlir::Operation* op) {
  return llvm::to_vector(
      llvm::make_pointer_range(op->getOpOperands().take_front(hlo::CountDestinations(op))));
}

class Outliner {
 public:
  explicit Outliner(const FusionGroup& group) : group_(group), root_(group.root()) {}

  void Run() {
    auto body = std::make_unique<mlir::Block>();
    body_ = body.get();
    // Destinations come first, and each has an argument to itself.
    for (mlir::Operation* op : group_.ops) {
      for (mlir::OpOperand* operand : StoredOperands(op))
        stored_[operand] = AddInput(operand->get());
    }
    mlir::OpBuilder builder(root_->getContext());
    builder.setInsertionPointToStart(body_);
    for (mlir::Operation* op : llvm::reverse(group_.ops)) Clone(op, builder);

    llvm::SmallVector<mlir::Value> results;
    for (const mlir::Value result : root_->getResults()) {
      if (!result.use_empty() || !mlir::isa<hlo::ReduceOp>(root_)) results.push_back(result);
    }
    llvm::append_range(results, group_.side_results);
    builder.create<hlo::YieldOp>(root_->getLoc(), llvm::map_to_vector(results, [&](mlir::Value v) {
                                   return inside_.lookup(v);
                                 }));

    llvm::SmallVector<mlir::Type> types(mlir::ValueRange(results).getTypes());
    if (mlir::isa<hlo::SortOp>(root_))
      llvm::append_range(types, root_->getResultTypes());  // Scratch.
    builder.setInsertionPoint(root_);
    auto fusion = builder.create<hlo::FusionOp>(root_->getLoc(), types, inputs_);
    fusion.getComputation().push_back(body.release());
    for (auto [result, fused] : llvm::zip(results, fusion.getResults())) {
      ReplaceWithLaterValue(result, fused);
    }
  }

 private:
  mlir::Value AddInput(mlir::Value value) {
    inputs_.push_back(value);
    return body_->addArgument(value.getType(), value.getLoc());
  }

  void Clone(mlir::Operation* op, mlir::OpBuilder& builder) {
    const auto import = [&](mlir::OpOperand* operand) {
      const mlir::Value value = operand->get();
      if (!stored_.contains(operand) && !inside_.contains(value))
        inside_.map(value, AddInput(value));
    };
    for (mlir::OpOperand& operand : op->getOpOperands()) import(&operand);
    mlir::visitUsedValuesDefinedAbove(op->getRegions(), import);

    mlir::Operation* clone = builder.clone(*op, inside_);
    for (mlir::OpOperand* operand : StoredOperands(op)) {
      clone->setOperand(operand->getOperandNumber(), stored_[operand]);
    }
  }

  const FusionGroup& group_;
  mlir::Operation* root_;
  mlir::Block* body_ = nullptr;
  llvm::SmallVector<mlir::Value> inputs_;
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
