// On a 3x3 matrix, a kernel spends more on its call and on memory than on arithmetic. So runs of
// such ops, and whole loops of them, become one kernel that keeps every element in a register.
//
//   %x, %ys = stablehlo.while(%x0, %zeros) { ... dot ... dynamic_update_slice %ys ... }
// becomes
//   %ys, %x = hlo.fusion(%zeros, %x0) {unrolled} { ... the same loop ... }
//
// A large tensor stays in memory, and the kernel may only slice it or update it in place. A loop
// that does more with one stays a loop of kernels. unroll_plan.cc chooses; this file only rewrites.

#include "backends/common/unrolled/outline.h"

#include "backends/common/planning/fusion_body.h"
#include "backends/common/unrolled/loop_plan.h"
#include "hlo/ir/plan_ops.h"
#include "llvm/ADT/SetVector.h"
#include "mlir/IR/IRMapping.h"

namespace graphcc::codegen {
namespace {

using mlir::Value;

class Outliner {
 public:
  Outliner(const UnrolledGroup& group, const UnrollLimits& limits)
      : group_(group),
        limits_(limits),
        members_(group.ops.begin(), group.ops.end()),
        block_(group.ops.back()->getBlock()) {}

  void Run() {
    const llvm::SetVector<Value> results = FindResults();
    if (results.empty()) return;
    mlir::Operation* last = group_.ops.back();
    mlir::Operation* next = last->getNextNode();
    for (const unsigned number : group_.in_place) {
      mlir::OpOperand& state = last->getOpOperand(number);
      state.set(body_.AddInput(state.get()));
    }
    for (mlir::Operation* op : group_.ops) op->moveBefore(body_.block(), body_.block()->end());
    for (mlir::Operation* op : group_.ops) {
      op->walk([&](mlir::Operation* user) { ImportOperands(user); });
    }

    hlo::FusionOp fusion = body_.Finish(next, last->getLoc(), results.getArrayRef());
    fusion.setUnrolled(true);
    if (!group_.in_place.empty()) {
      last->setAttr(hlo::kDestinationsAttribute,
                    mlir::Builder(last).getI64IntegerAttr(std::ssize(group_.in_place)));
    }
    for (auto [result, fused] : llvm::zip_equal(results, fusion.getResults())) {
      Value(result).replaceUsesWithIf(
          fused, [&](mlir::OpOperand& use) { return !fusion->isAncestor(use.getOwner()); });
    }
  }

 private:
  llvm::SetVector<Value> FindResults() const {
    llvm::SetVector<Value> results;
    for (const unsigned number : group_.in_place) results.insert(group_.ops[0]->getResult(number));
    const auto is_outside = [&](mlir::Operation* user) {
      return !members_.contains(block_->findAncestorOpInBlock(*user));
    };
    for (mlir::Operation* op : group_.ops) {
      for (const Value result : op->getResults()) {
        if (llvm::any_of(result.getUsers(), is_outside)) results.insert(result);
      }
    }
    return results;
  }

  bool IsInside(Value value) const {
    mlir::Block* block = value.getParentBlock();
    return block == body_.block() ||
           body_.block()->findAncestorOpInBlock(*block->getParentOp()) != nullptr;
  }

  void ImportOperands(mlir::Operation* user) {
    for (mlir::OpOperand& use : user->getOpOperands()) {
      if (IsInside(use.get())) continue;
      const bool is_table =
          use.getOperandNumber() == 0 && mlir::isa<hlo::DynamicSliceOp, hlo::GatherOp>(user);
      use.set(is_table ? Argument(use.get()) : Import(use.get()));
    }
  }

  Value Argument(Value value) {
    if (!arguments_.contains(value)) arguments_.map(value, body_.AddInput(value));
    return arguments_.lookup(value);
  }

  Value Import(Value value) {
    if (!IsCopiedIntoKernels(value.getDefiningOp(), limits_)) return Argument(value);
    if (copies_.contains(value)) return copies_.lookup(value);
    mlir::Operation* copy = value.getDefiningOp()->clone();
    for (mlir::OpOperand& use : copy->getOpOperands()) use.set(Import(use.get()));
    body_.block()->getOperations().insert(group_.ops.front()->getIterator(), copy);
    copies_.map(value, copy->getResult(0));
    return copy->getResult(0);
  }

  const UnrolledGroup& group_;
  const UnrollLimits& limits_;
  llvm::DenseSet<mlir::Operation*> members_;
  mlir::Block* block_;
  FusionBody body_;
  mlir::IRMapping arguments_;
  mlir::IRMapping copies_;
};

}  // namespace

mlir::LogicalResult ReserveSmallDots(mlir::ModuleOp module, const UnrollLimits& limits) {
  const auto mark = [](hlo::DotGeneralOp dot) {
    dot->setAttr(hlo::kReservedAttribute, mlir::UnitAttr::get(dot.getContext()));
  };
  for (auto function : module.getOps<mlir::func::FuncOp>()) {
    const UnrollPlan plan = PlanUnrolling(function, limits, /*takes_all_dots=*/false);
    for (const UnrolledGroup& group : plan.groups) {
      for (mlir::Operation* op : group.ops) op->walk(mark);
    }
  }
  return mlir::success();
}

mlir::LogicalResult OutlineSmallOps(mlir::ModuleOp module, const UnrollLimits& limits) {
  for (auto function : module.getOps<mlir::func::FuncOp>()) {
    const UnrollPlan plan = PlanUnrolling(function, limits, /*takes_all_dots=*/true);
    const auto mark = [&](hlo::WhileOp loop) {
      const auto steps = plan.unrolled_steps.find(loop);
      if (steps != plan.unrolled_steps.end()) SetUnrolledSteps(loop, steps->second);
    };
    for (const UnrolledGroup& group : plan.groups) {
      for (mlir::Operation* op : group.ops) op->walk(mark);
      Outliner(group, limits).Run();
    }
  }
  return mlir::success();
}

}  // namespace graphcc::codegen
