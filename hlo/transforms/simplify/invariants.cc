// Exporters pass everything that a loop reads through its state, weights included. As captures
// those values need no buffer of their own, and what is computed from them can be computed once.
//
//   while (%x = %x0, %v = %w) { %t = transpose %v; return f(%x, %t), %v }
// becomes
//   %t = transpose %w
//   while (%x = %x0) { return f(%x, %t) }
//
// Broadcasts, iotas and formulas of them stay inside: there they fuse into their users, whereas
// outside they would have to be written to memory.

#include "hlo/transforms/simplify/invariants.h"

#include <vector>

#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "hlo/transforms/simplify/match.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace graphcc::hlo::simplify {
namespace {

using mlir::Operation;
using mlir::Value;

bool AreEqual(Value x, Value y) { return x == y || (AsSplat(x) && AsSplat(x) == AsSplat(y)); }

// Returns whether `from` had any uses.
bool Redirect(Value from, Value to) {
  const bool was_used = !from.use_empty();
  from.replaceAllUsesWith(to);
  return was_used;
}

bool CaptureUnchangedState(WhileOp loop) {
  bool changed = false;
  for (auto [initial, in_condition, in_body, next, result] : llvm::zip_equal(
           loop->getOperands(), loop.getCond().getArguments(), loop.getBody().getArguments(),
           Returned(loop.getBody()), loop.getResults())) {
    if (next != in_body && !AreEqual(next, initial)) continue;
    changed |= Redirect(in_condition, initial);
    changed |= Redirect(in_body, initial);
    changed |= Redirect(result, initial);
  }
  return changed;
}

// A result for which every branch returns one value from outside is that value.
bool ForwardCommonResults(CaseOp op) {
  bool changed = false;
  for (const mlir::OpResult result : op.getResults()) {
    const auto returned = [&](mlir::Region& branch) {
      return branch.front().getTerminator()->getOperand(result.getResultNumber());
    };
    Value first = returned(op.getBranches().front());
    if (first.getParentRegion()->getParentOp() == op) continue;
    if (llvm::all_equal(llvm::map_range(op.getBranches(), returned))) {
      changed |= Redirect(result, first);
    }
  }
  return changed;
}

// Hoists from one region of a loop. Invariant ops move in front of the loop. A generated tensor is
// copied instead, so that users on both sides can fuse it.
class Hoister {
 public:
  explicit Hoister(mlir::Region& region) : region_(region), builder_(region.getParentOp()) {}

  bool Run() {
    bool changed = false;
    std::vector<Operation*> spare_copies;
    for (Operation& op : llvm::make_early_inc_range(region_.front().without_terminator())) {
      if (!IsInvariant(op)) continue;
      if (IsGenerated(op)) {
        spare_copies.push_back(builder_.clone(op, generated_));
        continue;
      }
      MoveOut(op);
      changed = true;
    }
    for (Operation* copy : llvm::reverse(spare_copies)) {
      if (copy->use_empty()) copy->erase();
    }
    return changed;
  }

 private:
  bool IsInvariant(Operation& op) const {
    const auto is_invariant = [&](Value x) {
      return x.getParentRegion() != &region_ || generated_.contains(x);
    };
    // The operands settle most ops, without a walk over their regions.
    return llvm::all_of(op.getOperands(), is_invariant) && mlir::isPure(&op) &&
           llvm::all_of(ValuesReadBy(&op), is_invariant);
  }

  static bool IsGenerator(Operation* op) {
    return mlir::isa_and_present<BroadcastInDimOp, IotaOp>(op) ||
           (mlir::isa_and_present<ConstantOp>(op) && AsSplat(op->getResult(0)));
  }

  // Whether `op` makes a tensor from its indices and from much smaller ones.
  bool IsGenerated(Operation& op) const {
    if (IsGenerator(&op)) return true;
    const bool fuses = IsElementwise(&op) || mlir::isa<ReshapeOp, TransposeOp, ReverseOp>(op);
    return fuses && RankOf(op.getResult(0)) > 0 && llvm::all_of(op.getOperands(), [&](Value x) {
             return generated_.contains(x) || IsGenerator(x.getDefiningOp()) || RankOf(x) == 0;
           });
  }

  void MoveOut(Operation& op) {
    op.moveBefore(region_.getParentOp());
    op.walk([&](Operation* user) {
      for (mlir::OpOperand& use : user->getOpOperands()) {
        use.set(generated_.lookupOrDefault(use.get()));
      }
    });
  }

  mlir::Region& region_;
  mlir::OpBuilder builder_;
  mlir::IRMapping generated_;  // From invariant values that stay inside to their copies.
};

}  // namespace

bool ExtractInvariants(mlir::func::FuncOp function) {
  bool changed = false;
  // Inner ops come first, so a value leaves a whole nest in one walk.
  function.walk([&](Operation* op) {
    if (!mlir::isa<CaseOp, WhileOp>(op) || !HasStaticShapes(op)) return;
    if (auto loop = mlir::dyn_cast<WhileOp>(op)) {
      changed |= CaptureUnchangedState(loop);
      for (mlir::Region& region : op->getRegions()) changed |= Hoister(region).Run();
    } else {
      changed |= ForwardCommonResults(mlir::cast<CaseOp>(op));
    }
  });
  return changed;
}

}  // namespace graphcc::hlo::simplify
