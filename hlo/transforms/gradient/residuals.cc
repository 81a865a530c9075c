#include "hlo/transforms/gradient/residuals.h"

#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "hlo/transforms/gradient/trip_count.h"
#include "llvm/ADT/DenseSet.h"
#include "mlir/IR/IRMapping.h"

namespace graphcc::hlo::gradient {
namespace {

using mlir::Operation;
using mlir::Region;
using mlir::Value;
using mlir::ValueRange;
using Values = HloBuilder::Values;

// Such an op's operands take no more room than its result.
bool Expands(Operation* op) {
  return mlir::isa<BroadcastInDimOp, ConcatenateOp, ConstantOp, IotaOp, ReshapeOp, ReverseOp>(op);
}

// Costs about as much as reading a stored copy.
bool IsCheap(Operation* op) {
  return Expands(op) || mlir::isa<AbsOp, AddOp, AndOp, ClampOp, CompareOp, ConvertOp,
                                  DynamicSliceOp, GatherOp, MaxOp, MinOp, MulOp, NegOp, NotOp, OrOp,
                                  PadOp, SelectOp, SliceOp, SubtractOp, TransposeOp>(op);
}

// Splits what a backward region needs of a forward one into what is stored and what is recomputed.
class Residuals {
 public:
  // The caller supplies `counters` itself.
  Residuals(Region& forward, Region& backward, ValueRange counters = {})
      : forward_(forward), backward_(backward), at_hand_(counters.begin(), counters.end()) {
    llvm::DenseSet<Value> needed;
    backward.walk([&](Operation* op) { needed.insert_range(op->getOperands()); });
    for (Operation& op : llvm::reverse(forward.front())) {
      if (Expands(&op) && needed.contains(op.getResult(0))) needed.insert_range(op.getOperands());
    }
    const auto store_if_needed = [&](Value x) {
      if (needed.contains(x) && at_hand_.insert(x).second) stored_.push_back(x);
    };
    llvm::for_each(forward.getArguments(), store_if_needed);
    for (Operation& op : forward.front()) {
      if (IsCheap(&op) && llvm::all_of(op.getOperands(), [&](Value x) { return IsAtHand(x); })) {
        at_hand_.insert(op.getResult(0));
        recomputed_.push_back(&op);
      }
      llvm::for_each(op.getResults(), store_if_needed);
    }
  }

  const Values& stored() const { return stored_; }

  // `copies` has the counters and the stored values. Unused recomputations are left to be removed.
  void Deliver(HloBuilder& b, mlir::IRMapping& copies) const {
    for (Operation* op : recomputed_) b.clone(*op, copies);
    backward_.walk([&](Operation* op) {
      for (mlir::OpOperand& use : op->getOpOperands()) use.set(copies.lookupOrDefault(use.get()));
    });
  }

 private:
  bool IsAtHand(Value x) const { return x.getParentRegion() != &forward_ || at_hand_.contains(x); }

  Region& forward_;
  Region& backward_;
  llvm::DenseSet<Value> at_hand_;
  Values stored_;
  llvm::SmallVector<Operation*> recomputed_;
};

void AlsoReturn(Region& region, ValueRange values) {
  Operation* end = region.front().getTerminator();
  end->insertOperands(end->getNumOperands(), values);
}

// Replaces `op` with one that returns all that its last region does, and gives the new results.
ValueRange Widen(Operation* op, ValueRange more_operands) {
  mlir::OperationState state(op->getLoc(), op->getName(), op->getOperands(),
                             Returned(op->getRegions().back()).getTypes(), op->getAttrs());
  state.addOperands(more_operands);
  for (Region& region : op->getRegions()) state.addRegion()->takeBody(region);
  const ValueRange results = mlir::OpBuilder(op).create(state)->getResults();
  const unsigned count = op->getNumResults();
  op->replaceAllUsesWith(results.take_front(count));
  op->erase();
  return results.drop_front(count);
}

// The other branches return zeros in the place of a branch's residuals.
void PassFromBranches(CaseOp forward, CaseOp backward) {
  llvm::SmallVector<Residuals, 2> branches;
  Values stored;
  for (auto [from, to] : llvm::zip_equal(forward.getBranches(), backward.getBranches())) {
    EraseUnusedOps(to);
    stored.append(branches.emplace_back(from, to).stored());
  }
  // The twin is served first, with the forward op's stored values standing in for its new results.
  for (auto [residuals, to] : llvm::zip_equal(branches, backward.getBranches())) {
    HloBuilder b(&to.front().front());
    mlir::IRMapping copies;
    residuals.Deliver(b, copies);
    EraseUnusedOps(to);
  }
  for (Region& branch : forward.getBranches()) {
    HloBuilder b(branch.front().getTerminator());
    for (Value x : stored) AlsoReturn(branch, x.getParentRegion() == &branch ? x : b.ZerosLike(x));
  }
  for (auto [x, result] : llvm::zip_equal(stored, Widen(forward, {}))) {
    x.replaceUsesWithIf(result,
                        [&](mlir::OpOperand& use) { return backward->isAncestor(use.getOwner()); });
  }
}

// Adds state to a loop's regions. The op itself must be widened afterwards.
Value AddState(WhileOp loop, mlir::Type type) {
  loop.getCond().addArgument(type, loop.getLoc());
  return loop.getBody().addArgument(type, loop.getLoc());
}

// Gives a stack for each of `values`, whose rows hold what it was in each step.
ValueRange Stack(WhileOp loop, int64_t steps, Value counter, ValueRange values) {
  HloBuilder before(loop);
  HloBuilder b(loop.getBody().front().getTerminator());
  Values initial;
  if (!counter) {
    initial.push_back(before.I64(0));
    counter = AddState(loop, initial.back().getType());
    AlsoReturn(loop.getBody(), b.Add(counter, b.I64(1)));
  }
  for (const Value x : values) {
    initial.push_back(before.Splat(TensorTypeOf(x).clone(Join(Dims{steps}, ShapeOf(x))), 0));
    const Value stack = AddState(loop, initial.back().getType());
    const Value row = b.Reshape(x, Join(Dims{1}, ShapeOf(x)));
    AlsoReturn(loop.getBody(), b.DynamicUpdateSliceInDim(stack, row, 0, counter));
  }
  return Widen(loop, initial).take_back(values.size());
}

void PassFromSteps(WhileOp forward, WhileOp backward, int64_t steps) {
  Region& body = backward.getBody();
  EraseUnusedOps(body);
  Values counters;
  for (const Value state : forward.getBody().getArguments()) {
    if (CountsSteps(forward, state, steps)) counters.push_back(state);
  }
  const Residuals residuals(forward.getBody(), body, counters);
  const ValueRange stacks =
      Stack(forward, steps, counters.empty() ? nullptr : counters.front(), residuals.stored());

  HloBuilder b(&body.front().front());
  const Value step = b.Sub(b.IntLike(body.getArgument(0), steps - 1), body.getArgument(0));
  mlir::IRMapping copies;
  for (const Value counter : counters) copies.map(counter, b.Convert(step, ElementTypeOf(counter)));
  for (auto [x, stack] : llvm::zip_equal(residuals.stored(), stacks)) {
    copies.map(x, b.Reshape(b.DynamicSliceInDim(stack, 0, step, 1), ShapeOf(x)));
  }
  residuals.Deliver(b, copies);
  EraseUnusedOps(body);
}

}  // namespace

// Twins are kept free of unused ops, whose operands an outer twin would store.
void PassResiduals(const Twins& twins) {
  if (auto loop = mlir::dyn_cast<WhileOp>(twins.forward)) {
    PassFromSteps(loop, mlir::cast<WhileOp>(twins.backward), twins.steps);
  } else {
    PassFromBranches(mlir::cast<CaseOp>(twins.forward), mlir::cast<CaseOp>(twins.backward));
  }
}

}  // namespace graphcc::hlo::gradient
