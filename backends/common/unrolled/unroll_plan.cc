// Each block is read once, in order. Small ops join an open group, which ends when another op needs
// one of its values. A loop that stays a loop is a group of its own, and if it is too large, its
// blocks are planned in turn.

#include "backends/common/unrolled/unroll_plan.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "backends/common/unrolled/size_estimator.h"
#include "hlo/analysis/index_maps.h"
#include "hlo/ir/plan_ops.h"
#include "llvm/ADT/DenseSet.h"

namespace graphcc::codegen {
namespace {

using mlir::Value;

// Over this many vectors, a loop costs next to nothing.
constexpr int64_t kVectorsOfLoop = 16;

class Planner {
 public:
  Planner(const UnrollLimits& limits, bool takes_all_dots)
      : limits_(limits),
        takes_all_dots_(takes_all_dots),
        estimator_(limits),
        budget_(limits.program_size) {}

  UnrollPlan Run(mlir::func::FuncOp function) && {
    PlanBlock(function.front());
    return {std::move(groups_), estimator_.unrolled_steps()};
  }

 private:
  struct OpenGroup {
    std::vector<mlir::Operation*> ops;
    llvm::DenseSet<Value> results;
    llvm::DenseSet<Value> reads;
    int64_t size = 0;
  };

  void PlanBlock(mlir::Block& block) {
    OpenGroup open;
    for (mlir::Operation& op : block.without_terminator()) {
      if (const std::optional<int64_t> size = SizeInGroup(&op, open)) {
        if (open.size + *size > limits_.kernel_size / 2) Close(open);
        Add(open, &op, *size);
        continue;
      }
      if (MustPrecede(open, &op)) Close(open);
      if (auto loop = mlir::dyn_cast<hlo::WhileOp>(op); loop && PlanKernel(loop)) continue;
      if (mlir::isa<hlo::CaseOp, hlo::WhileOp>(op)) {
        for (mlir::Region& region : op.getRegions()) PlanBlock(region.front());
      }
    }
    Close(open);
  }

  std::optional<int64_t> SizeInGroup(mlir::Operation* op, const OpenGroup& open) {
    if (takes_all_dots_ && mlir::isa<hlo::DotGeneralOp>(op)) {
      return std::min(estimator_.SizeOf(op), limits_.op_size);
    }
    if (budget_ <= 0) return std::nullopt;
    // These cost other kernels nothing, and so stay where they are unless they follow the group.
    if (IsCopiedIntoKernels(op, limits_) && !MustPrecede(open, op)) return std::nullopt;
    // Unless a whole loop depends on it, a large operand is better read by a loop.
    if (mlir::isa<hlo::DotGeneralOp, hlo::ReduceOp>(op) &&
        llvm::any_of(op->getOperands(),
                     [&](Value x) { return hlo::CountElements(x) > limits_.tensor_elements; })) {
      return std::nullopt;
    }
    auto loop = mlir::dyn_cast<hlo::WhileOp>(op);
    if (loop && !estimator_.ShouldUnroll(loop)) return std::nullopt;
    const int64_t size = estimator_.SizeOf(op);
    if (loop && !estimator_.unrolled_steps().contains(loop)) return std::nullopt;
    const int64_t limit = hlo::IsElementwise(op) ? limits_.lone_op_size : limits_.kernel_size;
    return size <= limit ? std::optional(size) : std::nullopt;
  }

  bool PlanKernel(hlo::WhileOp loop) {
    UnrolledGroup group = {{loop}};
    const int64_t size = estimator_.SizeOfKernel(loop, group.in_place);
    if (size > std::min(limits_.kernel_size, budget_) || loop->getNumResults() == 0) return false;
    budget_ -= size;
    groups_.push_back(std::move(group));
    return true;
  }

  static void Add(OpenGroup& open, mlir::Operation* op, int64_t size) {
    open.ops.push_back(op);
    open.results.insert_range(op->getResults());
    for (const Value operand : op->getOperands()) open.reads.insert(hlo::SkipViews(operand));
    open.size += size;
  }

  // Whether `op` needs a value of the group, or overwrites one that the group reads.
  static bool MustPrecede(const OpenGroup& open, mlir::Operation* op) {
    if (open.ops.empty()) return false;
    if (mlir::isa<hlo::WhileOp>(op)) return true;
    if (hlo::CountDestinations(op) > 0 && open.reads.contains(hlo::SkipViews(op->getOperand(0)))) {
      return true;
    }
    return op
        ->walk([&](mlir::Operation* inner) {
          const bool reads = llvm::any_of(
              inner->getOperands(), [&](Value value) { return open.results.contains(value); });
          return reads ? mlir::WalkResult::interrupt() : mlir::WalkResult::advance();
        })
        .wasInterrupted();
  }

  // Whether the group is arithmetic in one shape, which unrolling would only repeat many times.
  bool IsOneLongLoop(const OpenGroup& open) const {
    Value first;
    for (mlir::Operation* op : open.ops) {
      if (hlo::IsRearrangement(op) || IsCopiedIntoKernels(op, limits_)) continue;
      if (!hlo::IsElementwise(op)) return false;
      if (!first) first = op->getResult(0);
      if (hlo::ShapeOf(op->getResult(0)) != hlo::ShapeOf(first)) return false;
    }
    return first && estimator_.CountVectors(first) >= kVectorsOfLoop;
  }

  // Other kernels do as well with one element-wise expression or one hero, and fuse with more.
  bool IsWorthwhile(const OpenGroup& open) const {
    if (IsOneLongLoop(open)) return false;
    int64_t heroes = 0;
    int64_t shared = 0;
    for (mlir::Operation* op : open.ops) {
      if (mlir::isa<hlo::CaseOp, hlo::DotGeneralOp, hlo::WhileOp>(op)) return true;
      heroes += hlo::IsHero(op) ? 1 : 0;
      shared += !op->hasOneUse() && !hlo::IsRearrangement(op) ? 1 : 0;
    }
    return heroes > 1 || heroes + shared > 3;
  }

  void Close(OpenGroup& open) {
    if (IsWorthwhile(open)) {
      budget_ -= open.size;
      groups_.push_back({std::move(open.ops)});
    }
    open = {};
  }

  const UnrollLimits& limits_;
  const bool takes_all_dots_;
  std::vector<UnrolledGroup> groups_;
  SizeEstimator estimator_;
  int64_t budget_;
};

}  // namespace

UnrollPlan PlanUnrolling(mlir::func::FuncOp function, const UnrollLimits& limits,
                         bool takes_all_dots) {
  return Planner(limits, takes_all_dots).Run(function);
}

bool IsCopiedIntoKernels(mlir::Operation* op, const UnrollLimits& limits) {
  return mlir::isa_and_present<hlo::BroadcastInDimOp, hlo::ConstantOp, hlo::IotaOp, hlo::ReshapeOp>(
             op) &&
         IsPlainTensor(op->getResult(0)) &&
         hlo::CountElements(op->getResult(0)) <= limits.tensor_elements;
}

}  // namespace graphcc::codegen
