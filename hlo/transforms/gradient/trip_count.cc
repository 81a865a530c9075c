// Frontends spell counted loops in many ways: up or down, with two counters, or with a flag that
// stays true. So the part of the loop that decides is copied out, and run by the interpreter.

#include "hlo/transforms/gradient/trip_count.h"

#include <vector>

#include "hlo/analysis/counters.h"
#include "hlo/builder/builder.h"
#include "hlo/evaluator/interpreter.h"
#include "hlo/transforms/gradient/markers.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Endian.h"
#include "mlir/IR/IRMapping.h"

namespace graphcc::hlo::gradient {
namespace {

using mlir::Value;
using mlir::ValueRange;
using Values = HloBuilder::Values;

constexpr double kWorkBudget = 1e9;  // A few million steps of a counter.

// What the condition depends on, in this step or an earlier one.
struct Decision {
  llvm::SetVector<unsigned> state;
  llvm::DenseSet<mlir::Operation*> ops;
};

std::optional<Decision> FindDecision(WhileOp loop) {
  Decision decision;
  for (Values pending(Returned(loop.getCond())); !pending.empty();) {
    Value value = pending.pop_back_val();
    if (mlir::Operation* op = value.getDefiningOp()) {
      if (decision.ops.insert(op).second) pending.append(ValuesReadBy(op));
      continue;
    }
    if (value.getParentRegion()->getParentOp() != loop) return std::nullopt;
    const unsigned number = mlir::cast<mlir::BlockArgument>(value).getArgNumber();
    if (!decision.state.insert(number)) continue;
    pending.append({loop->getOperand(number), Returned(loop.getBody())[number]});
  }
  return decision;
}

// The ops of the decision outside `loop`, in program order. Their blocks all enclose the loop.
std::vector<mlir::Operation*> OpsBefore(WhileOp loop, const Decision& decision) {
  std::vector<mlir::Operation*> ops(decision.ops.begin(), decision.ops.end());
  llvm::erase_if(ops, [&](mlir::Operation* op) { return loop->isAncestor(op); });
  llvm::sort(ops, [](mlir::Operation* a, mlir::Operation* b) {
    return a->getBlock() == b->getBlock()
               ? a->isBeforeInBlock(b)
               : a->getParentRegion()->isProperAncestor(b->getParentRegion());
  });
  return ops;
}

// Builds a loop of the decision alone, and gives the number of its steps.
Value BuildCount(HloBuilder& b, WhileOp loop, const Decision& decision) {
  mlir::IRMapping copies;
  const auto copy = [&](mlir::Operation* op) {
    if (decision.ops.contains(op)) b.clone(*op, copies);
  };
  const auto copy_region = [&](mlir::Region& region, ValueRange state) {
    for (auto [number, x] : llvm::zip_first(decision.state, state)) {
      copies.map(region.getArgument(number), x);
    }
    llvm::for_each(llvm::make_pointer_range(region.front()), copy);
  };
  const auto state_from = [&](ValueRange originals, Value count) {
    Values state;
    for (const unsigned number : decision.state) state.push_back(copies.lookup(originals[number]));
    state.push_back(count);
    return state;
  };
  llvm::for_each(OpsBefore(loop, decision), copy);
  const auto condition = [&](ValueRange state) {
    copy_region(loop.getCond(), state);
    return copies.lookup(Returned(loop.getCond()).front());
  };
  const auto body = [&](ValueRange state) {
    copy_region(loop.getBody(), state);
    return state_from(Returned(loop.getBody()), b.Add(state.back(), b.I64(1)));
  };
  return b.While(state_from(loop->getOperands(), b.I64(0)), condition, body).back();
}

}  // namespace

std::optional<int64_t> TripCount(WhileOp loop) {
  const std::optional<Decision> decision = FindDecision(loop);
  if (!decision) return std::nullopt;
  HloBuilder b(loop.getLoc());
  mlir::OwningOpRef<mlir::func::FuncOp> function =
      mlir::func::FuncOp::create(loop.getLoc(), "count", b.getFunctionType({}, {}));
  b.BuildRegion(function->getBody(), {},
                [&](ValueRange) { return Values{BuildCount(b, loop, *decision)}; });
  EraseMarkers(*function);
  mlir::SymbolTableCollection symbols;
  const auto count = eval::Interpreter(symbols, kWorkBudget).Run(function->getBody(), {});
  if (failed(count)) return std::nullopt;
  return llvm::support::endian::read<int64_t>(count->front().bytes().data(),
                                              llvm::endianness::native);
}

bool CountsSteps(WhileOp loop, Value value, int64_t steps) {
  return FirstCount(loop, value) == 0 && llvm::isIntN(BitWidth(ElementTypeOf(value)), steps);
}

}  // namespace graphcc::hlo::gradient
