// Each block is read once, in order. Small ops join an open group, which ends when another op needs
// one of its values. A loop that stays a loop is a group of its own, and if it is too large, its
// blocks are planned in turn.

#include "backends/common/unrolled/unroll_plan.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "backends/common/elementwise/elementwise_emitter.h"
#include "backends/common/unrolled/loop_plan.h"
#include "backends/common/unrolled/scalar_functions.h"
#include "hlo/analysis/index_maps.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/plan_ops.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::codegen {
namespace {

using mlir::Value;

// Larger than any limit, but safe to add and to multiply by a number of steps.
constexpr int64_t kTooLarge = int64_t{1} << 32;
constexpr int64_t kMaxUnrolledSteps = 32;
// Over this many vectors, a loop costs next to nothing.
constexpr int64_t kVectorsOfLoop = 16;

int64_t CountElements(Value value) { return hlo::TensorTypeOf(value).getNumElements(); }

bool IsPlainTensor(Value value) {
  return mlir::isa<mlir::RankedTensorType>(value.getType()) && CountElements(value) > 0 &&
         !hlo::IsComplex(hlo::ElementTypeOf(value));
}

// Estimates the code for ops, and decides on the way how their loops are to be emitted.
class Estimator {
 public:
  Estimator(const UnrollLimits& limits, UnrollPlan& plan) : limits_(limits), plan_(plan) {}

  int64_t SizeOf(mlir::Operation* op) {
    if (!llvm::all_of(op->getOperands(), IsPlainTensor) ||
        !llvm::all_of(op->getResults(), [&](Value result) { return Fits(result); })) {
      return kTooLarge;
    }
    if (auto loop = mlir::dyn_cast<hlo::WhileOp>(op)) return SizeOfLoop(loop);
    if (mlir::isa<hlo::CaseOp>(op)) return SizeOfRegions(op);
    const int64_t size = SizeOfComputation(op);
    return size > limits_.op_size ? kTooLarge : size;
  }

  // As a loop that is a kernel of its own, and so can leave state in memory.
  int64_t SizeOfKernel(hlo::WhileOp loop, llvm::SmallVector<unsigned>& in_place) {
    if (!llvm::all_of(loop->getOperands(), IsPlainTensor)) return kTooLarge;
    for (unsigned i = 0; i < loop->getNumOperands(); ++i) {
      if (CanUpdateInPlace(loop, i, in_memory_)) in_place.push_back(i);
    }
    const bool fits = llvm::all_of(loop->getResults(), [&](Value result) { return Fits(result); });
    const int64_t size = fits ? SizeOfRegions(loop) : kTooLarge;
    plan_.unrolled_steps.erase(loop);
    in_memory_.clear();
    return size;
  }

  // Whether an outermost loop should vanish into the code around it.
  bool ShouldUnroll(hlo::WhileOp loop) {
    const std::optional<Counter> counter = FindCounter(loop);
    if (!counter || counter->steps > kMaxUnrolledSteps) return false;
    llvm::DenseSet<Value> stored;
    for (unsigned i = 0; i < loop->getNumOperands(); ++i) CanUpdateInPlace(loop, i, stored);
    return GainsFromUnrolling(*counter, [&](Value value) {
      return stored.contains(value) ||
             !loop->isAncestor(hlo::SkipViews(value).getParentRegion()->getParentOp());
    });
  }

  int64_t CountVectors(Value value) const {
    const int64_t bits = RegisterType(hlo::ElementTypeOf(value)).getIntOrFloatBitWidth();
    const int64_t lanes = limits_.vector_bytes * 8 / std::max<int64_t>(bits, 32);
    int64_t fewest = CountElements(value);
    for (const int64_t length : hlo::ShapeOf(value)) {
      fewest =
          std::min(fewest, CountElements(value) / length * llvm::divideCeilSigned(length, lanes));
    }
    return std::min(fewest, kTooLarge);
  }

 private:
  bool Fits(Value value) const {
    return IsPlainTensor(value) &&
           (CountElements(value) <= limits_.tensor_elements || in_memory_.contains(value));
  }

  int64_t SizeOfRegions(mlir::Operation* op) {
    int64_t size = 1;
    for (mlir::Region& region : op->getRegions()) {
      for (mlir::Operation& inner : region.front().without_terminator()) {
        size += SizeOf(&inner);
        if (size > limits_.kernel_size) return kTooLarge;
      }
    }
    return size;
  }

  int64_t SizeOfLoop(hlo::WhileOp loop) {
    const int64_t size = SizeOfRegions(loop);
    const std::optional<Counter> counter = FindCounter(loop);
    plan_.unrolled_steps.erase(loop);
    if (!counter || counter->steps > kMaxUnrolledSteps) return size;
    // Masks, and the work that they turn off, vanish.
    const int64_t unrolled = counter->steps * size / 3;
    if (unrolled > limits_.kernel_size / 3 || !GainsFromUnrolling(*counter, [&](Value value) {
          return !Fits(value) || in_memory_.contains(value);
        })) {
      return size;
    }
    plan_.unrolled_steps[loop] = counter->steps;
    return unrolled;
  }

  static int64_t SizeOfScalarRegion(mlir::Region& region) {
    int64_t size = 0;
    for (mlir::Operation& op : region.front().without_terminator()) {
      if (op.getNumResults() != 1 || hlo::RankOf(op.getResult(0)) != 0) return kTooLarge;
      if (mlir::isa<hlo::ConstantOp>(op) && IsPlainTensor(op.getResult(0))) continue;
      if (!CanEmitElementwise(&op)) return kTooLarge;
      size += CountInstructions(&op);
    }
    return std::max<int64_t>(size, 1);
  }

  int64_t SizeOfComputation(mlir::Operation* op) const {
    if (op->getNumResults() == 0) return kTooLarge;
    const Value result = op->getResult(0);
    const auto product = [](int64_t a, int64_t b) {
      return std::min(llvm::SaturatingMultiply<uint64_t>(a, b), uint64_t{kTooLarge});
    };
    if (CanEmitElementwise(op)) return product(CountVectors(result), CountInstructions(op));
    if (hlo::IsRearrangement(op)) return 0;
    return llvm::TypeSwitch<mlir::Operation*, int64_t>(op)
        .Case<hlo::ConstantOp, hlo::IotaOp>([](auto) { return 0; })
        .Case(
            [&](hlo::PadOp pad) { return Fits(pad.getOperand()) ? CountVectors(pad) : kTooLarge; })
        .Case<hlo::ConcatenateOp, hlo::DynamicSliceOp>([&](auto) { return CountVectors(result); })
        .Case([&](hlo::GatherOp gather) {
          return CountVectors(result) + CountElements(gather.getStartIndices());
        })
        .Case([&](hlo::DynamicUpdateSliceOp update) { return CountVectors(update.getUpdate()); })
        .Case([&](hlo::ScatterOp scatter) -> int64_t {
          if (scatter.getNumResults() > 1) return kTooLarge;
          const int64_t size =
              CountVectors(scatter.getUpdates()[0]) + CountElements(scatter.getScatterIndices());
          return product(size, SizeOfScalarRegion(scatter.getUpdateComputation()));
        })
        .Case([&](hlo::ReduceOp reduce) {
          return product(CountVectors(reduce.getInputs()[0]), SizeOfScalarRegion(reduce.getBody()));
        })
        .Case([&](hlo::DotGeneralOp dot) {
          const hlo::Dims contracted =
              hlo::SelectDimensions(hlo::ShapeOf(dot.getLhs()),
                                    dot.getDotDimensionNumbers().getLhsContractingDimensions());
          return product(CountVectors(result), hlo::Product(contracted));
        })
        .Default(kTooLarge);
  }

  const UnrollLimits& limits_;
  UnrollPlan& plan_;
  llvm::DenseSet<Value> in_memory_;
};

class Planner {
 public:
  Planner(const UnrollLimits& limits, bool takes_all_dots)
      : limits_(limits),
        takes_all_dots_(takes_all_dots),
        estimator_(limits, plan_),
        budget_(limits.program_size) {}

  UnrollPlan Run(mlir::func::FuncOp function) && {
    PlanBlock(function.front());
    return std::move(plan_);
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
                     [&](Value x) { return CountElements(x) > limits_.tensor_elements; })) {
      return std::nullopt;
    }
    auto loop = mlir::dyn_cast<hlo::WhileOp>(op);
    if (loop && !estimator_.ShouldUnroll(loop)) return std::nullopt;
    const int64_t size = estimator_.SizeOf(op);
    if (loop && !plan_.unrolled_steps.contains(loop)) return std::nullopt;
    const int64_t limit = hlo::IsElementwise(op) ? limits_.lone_op_size : limits_.kernel_size;
    return size <= limit ? std::optional(size) : std::nullopt;
  }

  bool PlanKernel(hlo::WhileOp loop) {
    UnrolledGroup group = {{loop}};
    const int64_t size = estimator_.SizeOfKernel(loop, group.in_place);
    if (size > std::min(limits_.kernel_size, budget_) || loop->getNumResults() == 0) return false;
    budget_ -= size;
    plan_.groups.push_back(std::move(group));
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
      plan_.groups.push_back({std::move(open.ops)});
    }
    open = {};
  }

  const UnrollLimits& limits_;
  const bool takes_all_dots_;
  UnrollPlan plan_;
  Estimator estimator_;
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
         CountElements(op->getResult(0)) <= limits.tensor_elements;
}

}  // namespace graphcc::codegen
