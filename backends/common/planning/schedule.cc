// Orders kernels so that buffer assignment has less to do. Among the ops whose operands are ready,
// those that shrink the live memory go first, and those that want to overwrite a value wait for
// its other readers:
//
//   %new = update %cache        %old = slice %cache
//   %old = slice %cache    =>   %new = update %cache    // Now in place.
//
// Otherwise the model's own order stands, as it always does among ops with side effects.

#include "backends/common/planning/schedule.h"

#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "hlo/ir/plan_ops.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace graphcc::codegen {
namespace {

enum class Urgency : uint8_t { kFreesMemory, kNeutral, kWouldForceCopy };

struct Node {
  mlir::Operation* op;
  llvm::SetVector<mlir::Value> reads = {};
  llvm::SmallVector<mlir::Value> overwrites = {};  // Those that may have other readers left.
  llvm::SmallVector<size_t> successors = {};
  int64_t pending_predecessors = 0;
  int64_t growth = 0;  // The bytes of its results, less those of the values that only it awaits.
  Urgency urgency = Urgency::kNeutral;
};

struct Readers {
  int64_t pending = 0;
  llvm::SmallVector<size_t> watchers;  // The nodes whose urgency depends on `pending`.
};

// For each operand of the terminator, the argument whose buffer it should take over, or null.
llvm::SmallVector<mlir::Value> ReplacedArguments(mlir::Block& block) {
  if (auto function = mlir::dyn_cast<mlir::func::FuncOp>(block.getParentOp())) {
    return hlo::DonatedArguments(function);
  }
  auto loop = mlir::dyn_cast<hlo::WhileOp>(block.getParentOp());
  if (loop && block.getParent() == &loop.getBody()) return mlir::ValueRange(block.getArguments());
  return {};
}

class BlockScheduler {
 public:
  explicit BlockScheduler(mlir::Block& block) : block_(block) {
    for (mlir::Operation& op : block) AddNode(&op);
    for (auto [yielded, replaced] :
         llvm::zip(block.getTerminator()->getOperands(), ReplacedArguments(block))) {
      const auto producer = numbers_.find(hlo::SkipViews(yielded).getDefiningOp());
      if (producer == numbers_.end() || !replaced) continue;
      nodes_[producer->second].overwrites.push_back(replaced);
      readers_[replaced].watchers.push_back(producer->second);
    }
    for (Node& node : nodes_) {
      for (const mlir::Value value : node.reads) node.growth -= BytesFreedByReading(value);
    }
    ++nodes_.back().pending_predecessors;  // The terminator stays where it is.
  }

  void Run() {
    for (size_t number = 0; number < nodes_.size(); ++number) {
      if (nodes_[number].pending_predecessors == 0) MakeReady(number);
    }
    while (!ready_.empty()) {
      const Node& node = nodes_[ready_.extract(ready_.begin()).value().second];
      node.op->moveBefore(block_.getTerminator());
      for (const mlir::Value value : node.reads) FinishRead(value);
      for (const size_t successor : node.successors) {
        if (--nodes_[successor].pending_predecessors == 0) MakeReady(successor);
      }
    }
  }

 private:
  void AddNode(mlir::Operation* op) {
    const size_t number = nodes_.size();
    numbers_[op] = number;
    Node& node = nodes_.emplace_back(op);
    for (const mlir::Type type : op->getResultTypes()) node.growth += hlo::ByteSize(type);
    for (const mlir::Value value : hlo::ValuesReadBy(op)) {
      if (const auto producer = numbers_.find(value.getDefiningOp()); producer != numbers_.end()) {
        nodes_[producer->second].successors.push_back(number);
        ++node.pending_predecessors;
      }
      if (!mlir::isa<hlo::ReshapeOp>(op) && node.reads.insert(hlo::SkipViews(value))) {
        Readers& readers = readers_[hlo::SkipViews(value)];
        ++readers.pending;
        readers.watchers.push_back(number);
      }
    }
    if (!mlir::isMemoryEffectFree(op)) {
      if (last_effect_) {
        nodes_[*last_effect_].successors.push_back(number);
        ++node.pending_predecessors;
      }
      last_effect_ = number;
    }
    const unsigned overwritten =
        mlir::isa<hlo::WhileOp>(op) ? op->getNumOperands() : hlo::CountDestinations(op);
    for (const mlir::Value value : op->getOperands().take_front(overwritten)) {
      node.overwrites.push_back(hlo::SkipViews(value));
    }
  }

  Urgency UrgencyOf(Node& node) {
    for (; !node.overwrites.empty(); node.overwrites.pop_back()) {
      const mlir::Value value = node.overwrites.back();
      if (readers_[value].pending > (node.reads.contains(value) ? 1 : 0)) {
        return Urgency::kWouldForceCopy;
      }
    }
    const bool has_no_buffer = mlir::isa<hlo::ConstantOp, hlo::ReshapeOp>(node.op);
    return has_no_buffer || node.growth <= 0 ? Urgency::kFreesMemory : Urgency::kNeutral;
  }

  int64_t BytesFreedByReading(mlir::Value value) {
    const bool is_temporary =
        numbers_.contains(value.getDefiningOp()) && !value.getDefiningOp<hlo::ConstantOp>();
    return is_temporary && readers_[value].pending == 1 ? hlo::ByteSize(value.getType()) : 0;
  }

  void MakeReady(size_t number) {
    nodes_[number].urgency = UrgencyOf(nodes_[number]);
    ready_.emplace(nodes_[number].urgency, number);
  }

  void FinishRead(mlir::Value value) {
    if (--readers_[value].pending > 1) return;
    for (const size_t watcher : llvm::to_vector(readers_[value].watchers)) {
      nodes_[watcher].growth -= BytesFreedByReading(value);
      if (ready_.erase({nodes_[watcher].urgency, watcher}) > 0) MakeReady(watcher);
    }
  }

  mlir::Block& block_;
  std::vector<Node> nodes_;  // In the original order.
  llvm::DenseMap<mlir::Operation*, size_t> numbers_;
  llvm::DenseMap<mlir::Value, Readers> readers_;
  std::set<std::pair<Urgency, size_t>> ready_;
  std::optional<size_t> last_effect_;
};

}  // namespace

mlir::LogicalResult Schedule(mlir::ModuleOp module) {
  module.walk([](mlir::Block* block) {
    if (mlir::isa<mlir::func::FuncOp, hlo::CaseOp, hlo::WhileOp>(block->getParentOp()) &&
        !hlo::IsInsideUnrolled(block->getParentOp())) {
      BlockScheduler(*block).Run();
    }
  });
  return mlir::success();
}

}  // namespace graphcc::codegen
