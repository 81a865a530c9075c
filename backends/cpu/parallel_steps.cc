// Sharing a step between two cores saves half of its time, but its neighbours matter too. A tensor
// that passes between a serial and a parallel step must half cross from one core's cache to the
// other's, and that is several times slower than reading it where it lies:
//
//   serial scatter -> add -> serial scatter    The add takes longer on two cores than on one.
//   parallel -> small add -> parallel          The add is better shared, however small.
//
// So the steps that are large enough start out parallel, and then each in turn takes whichever side
// costs less beside its neighbours as they stand. Only neighbours in one block count, as they run
// equally often.

#include "backends/cpu/parallel_steps.h"

#include <algorithm>

#include "hlo/ir/plan_ops.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

namespace graphcc::cpu {
namespace {

using mlir::Operation;

// To hand out a step, to start on it, and to learn that it is done.
constexpr double kDispatchCycles = 4000;
// To fetch a tensor from the other core: the wait for its first lines, and then the rate.
constexpr double kCrossingCycles = 2000;
constexpr double kCrossingBytesPerCycle = 10;

constexpr int kRounds = 3;

// The op in the same block that wrote `value`, in this turn of a loop or in the last; or null.
Operation* Writer(mlir::Value value, mlir::Block* block) {
  value = hlo::SkipViews(value);
  auto argument = mlir::dyn_cast<mlir::BlockArgument>(value);
  auto loop = mlir::dyn_cast<hlo::WhileOp>(block->getParentOp());
  if (argument && loop && argument.getOwner() == block && block == &loop.getBody().front()) {
    value = hlo::SkipViews(block->getTerminator()->getOperand(argument.getArgNumber()));
  }
  Operation* writer = value.getDefiningOp();
  return writer != nullptr && writer->getBlock() == block ? writer : nullptr;
}

class Chooser {
 public:
  Chooser(const Steps& steps, const Target& target) : steps_(steps), target_(target) {}

  llvm::DenseSet<Operation*> Choose() {
    for (const auto& [op, step] : steps_) {
      for (const mlir::Value operand : op->getOperands()) Connect(operand, op);
      if (step.tasks > 1 && Saving(step) > 0) parallel_.insert(op);
    }
    for (int round = 0; round < kRounds; ++round) {
      for (const auto& [op, step] : steps_) Reconsider(op, step);
      for (const auto& [op, step] : llvm::reverse(steps_)) Reconsider(op, step);
    }
    return std::move(parallel_);
  }

 private:
  struct Neighbor {
    Operation* op;
    double crossing_cycles;
  };

  static double Saving(const Step& step) {
    const int64_t helped = step.tasks / 2;
    return step.cost.cycles * static_cast<double>(helped) / static_cast<double>(step.tasks) -
           kDispatchCycles;
  }

  void Connect(mlir::Value value, Operation* reader) {
    Operation* writer = Writer(value, reader->getBlock());
    if (writer == reader || !steps_.contains(writer)) return;
    // What does not fit in a core's cache comes from further away in any case.
    const double bytes = std::min(
        {static_cast<double>(std::min(hlo::ByteSize(value.getType()), 2 * target_.l2_bytes)),
         steps_.lookup(writer).cost.bytes, steps_.lookup(reader).cost.bytes});
    const double cycles = kCrossingCycles + bytes / kCrossingBytesPerCycle;
    neighbors_[writer].push_back({reader, cycles});
    neighbors_[reader].push_back({writer, cycles});
  }

  void Reconsider(Operation* op, const Step& step) {
    if (step.tasks < 2) return;
    double gain = Saving(step);
    for (const auto [other, cycles] : neighbors_[op]) {
      gain += parallel_.contains(other) ? cycles : -cycles;
    }
    if (gain > 0) {
      parallel_.insert(op);
    } else {
      parallel_.erase(op);
    }
  }

  const Steps& steps_;
  const Target& target_;
  llvm::DenseMap<Operation*, llvm::SmallVector<Neighbor, 4>> neighbors_;
  llvm::DenseSet<Operation*> parallel_;
};

}  // namespace

llvm::DenseSet<Operation*> ChooseParallelSteps(const Steps& steps, const Target& target) {
  return Chooser(steps, target).Choose();
}

}  // namespace graphcc::cpu
