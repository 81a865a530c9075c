// An accumulator that nobody reads still has a use, in its own next iteration, so counting uses
// cannot remove it. This marks what is needed, through any nest of loops and branches, and sweeps
// away the rest.
//
//   %r:2 = while (%i = %zero, %sum = %x) { return %i + 1, %sum + %y }; return %r#0
// becomes
//   %r = while (%i = %zero) { return %i + 1 }; return %r

#include "hlo/transforms/simplify/dead_values.h"

#include "hlo/ir/ops.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/Builders.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace graphcc::hlo::simplify {
namespace {

using mlir::Operation;
using mlir::Value;

// The regions whose terminators' operands become the results of a loop or case.
llvm::MutableArrayRef<mlir::Region> ResultRegions(Operation* op) {
  return op->getRegions().drop_front(mlir::isa<WhileOp>(op) ? 1 : 0);
}

// A value in a loop's state is live exactly if the loop's result for it is.
class Liveness {
 public:
  explicit Liveness(mlir::func::FuncOp function) {
    needed_.insert(function);
    function.getBody().walk([&](Operation* op) {
      if (IsRoot(op)) Need(op);
    });
    while (!pending_.empty()) Propagate(pending_.pop_back_val());
  }

  bool IsNeeded(Operation* op) const { return needed_.contains(op); }
  bool IsLive(Value value) const { return live_.contains(value); }

 private:
  // An op with regions is needed for the effects of the ops inside it, which are roots themselves.
  static bool IsRoot(Operation* op) {
    if (mlir::isa<ReturnOp>(op) || op->hasTrait<mlir::OpTrait::HasRecursiveMemoryEffects>()) {
      return false;
    }
    return !mlir::wouldOpBeTriviallyDead(op);
  }

  void Mark(mlir::ValueRange values) {
    for (const Value value : values) {
      if (live_.insert(value).second) pending_.push_back(value);
    }
  }

  void Need(Operation* op) {
    for (; needed_.insert(op).second; op = op->getParentOp()) {
      if (auto loop = mlir::dyn_cast<WhileOp>(op)) {
        Mark(Returned(loop.getCond()));
        continue;
      }
      Mark(op->getOperands());
      if (mlir::isa<CaseOp>(op)) continue;
      for (mlir::Region& region : op->getRegions()) {
        for (mlir::Block& block : region) Mark(block.getTerminator()->getOperands());
      }
    }
  }

  void Propagate(Value value) {
    if (auto argument = mlir::dyn_cast<mlir::BlockArgument>(value)) {
      auto loop = mlir::dyn_cast<WhileOp>(argument.getOwner()->getParentOp());
      if (loop) Mark(loop.getResult(argument.getArgNumber()));
      return;
    }
    Operation* op = value.getDefiningOp();
    Need(op);
    if (!mlir::isa<WhileOp, CaseOp>(op)) return;
    const unsigned index = mlir::cast<mlir::OpResult>(value).getResultNumber();
    if (mlir::isa<WhileOp>(op)) Mark(op->getOperand(index));
    for (mlir::Region& region : ResultRegions(op)) Mark(Returned(region)[index]);
  }

  llvm::DenseSet<Operation*> needed_;
  llvm::DenseSet<Value> live_;
  llvm::SmallVector<Value> pending_;
};

// Replaces a loop or case with one that lacks the `dead` results. Whatever still uses them is dead
// too, and is about to go.
void DropResults(Operation* op, const llvm::BitVector& dead) {
  for (mlir::Region& region : ResultRegions(op)) {
    region.front().getTerminator()->eraseOperands(dead);
  }
  if (mlir::isa<WhileOp>(op)) {
    op->eraseOperands(dead);
    for (mlir::Region& region : op->getRegions()) {
      for (const unsigned index : dead.set_bits()) region.getArgument(index).dropAllUses();
      region.front().eraseArguments(dead);
    }
  }
  llvm::SmallVector<Value> kept;
  for (const mlir::OpResult result : op->getResults()) {
    if (!dead[result.getResultNumber()]) kept.push_back(result);
  }
  mlir::OperationState state(op->getLoc(), op->getName(), op->getOperands(),
                             mlir::ValueRange(kept).getTypes(), op->getAttrs());
  for (mlir::Region& region : op->getRegions()) state.addRegion()->takeBody(region);
  Operation* smaller = mlir::OpBuilder(op).create(state);
  for (auto [from, to] : llvm::zip_equal(kept, smaller->getResults())) from.replaceAllUsesWith(to);
  op->dropAllUses();
  op->erase();
}

}  // namespace

bool RemoveDeadValues(mlir::func::FuncOp function) {
  const Liveness liveness(function);
  bool changed = false;
  function.walk([&](Operation* op) {
    if (mlir::isa<ReturnOp>(op)) return;
    if (!liveness.IsNeeded(op)) {
      op->dropAllDefinedValueUses();
      op->erase();
      changed = true;
    } else if (mlir::isa<WhileOp, CaseOp>(op)) {
      llvm::BitVector dead;
      for (const Value result : op->getResults()) dead.push_back(!liveness.IsLive(result));
      if (dead.any()) DropResults(op, dead);
      changed |= dead.any();
    }
  });
  return changed;
}

}  // namespace graphcc::hlo::simplify
