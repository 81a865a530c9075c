// Programs over pairs of particles broadcast positions to [n, n, 3], compute, and reduce. With one
// tensor for each of the three components, all of that is a single loop nest that stores no pair.
//
//   %d = broadcast(%x) - broadcast(%x) : f32[n,n,3]
//   %force = sum(%d * broadcast(f(sum(%d * %d, [2]))), [1])
// becomes
//   %dx, %dy, %dz : f32[n,n]
//   %pull = f(%dx * %dx + %dy * %dy + %dz * %dz)
//   %force = concatenate(reduce(%dx * %pull, %dy * %pull, %dz * %pull, [1]))
//
// A formula is split only if it starts from broadcasts and ends in reductions and components, so
// that none of its tensors is ever needed whole.

#include "hlo/transforms/layout/split_components.h"

#include <optional>
#include <vector>

#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/ops.h"
#include "hlo/literal/constants.h"
#include "hlo/transforms/expand/regions/scalar_regions.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::hlo {
namespace {

using mlir::Operation;
using mlir::Value;
using Values = HloBuilder::Values;

constexpr int64_t kMaxComponents = 4;
constexpr int64_t kMinElements = 1024;
// A broadcast that repeats its components less often is as good as a stored tensor.
constexpr int64_t kMinRepeats = 8;

// The last short dimension of a large tensor.
std::optional<int64_t> ComponentAxis(Value x) {
  if (CountElements(x) < kMinElements) return std::nullopt;
  for (int64_t d = RankOf(x) - 1; d >= 0; --d) {
    if (ShapeOf(x)[d] > 1 && ShapeOf(x)[d] <= kMaxComponents) return d;
  }
  return std::nullopt;
}

bool IsSource(Value x, int64_t axis) {
  if (RankOf(x) == 0 || SplatValue(x)) return true;
  auto broadcast = x.getDefiningOp<BroadcastInDimOp>();
  if (!broadcast) return false;
  const llvm::ArrayRef<int64_t> shape = ShapeOf(broadcast.getOperand());
  for (auto [place, size] : llvm::zip_equal(broadcast.getBroadcastDimensions(), shape)) {
    if (place == axis && size > 1) return Product(shape) * kMinRepeats <= CountElements(x);
  }
  return true;
}

bool IsSink(Operation* op, int64_t axis) {
  if (auto slice = mlir::dyn_cast<SliceOp>(op)) {
    Dims shape(ShapeOf(slice.getOperand()));
    shape[axis] = 1;
    return ShapeOf(slice) == llvm::ArrayRef(shape);
  }
  auto reduce = mlir::dyn_cast<ReduceOp>(op);
  Operation* reducer = reduce ? MatchSimpleReducer(reduce.getBody()) : nullptr;
  return mlir::isa_and_present<AddOp, MaxOp, MinOp>(reducer) &&
         ElementTypeOf(op->getOperand(0)) == ElementTypeOf(op->getResult(0));
}

// The element-wise ops that are connected to `last`, and their other users, in order. None if they
// cannot be split.
std::vector<Operation*> FindFormula(Operation* last, int64_t axis,
                                    llvm::DenseSet<Operation*>& seen) {
  std::vector<Operation*> ops;
  bool can_split = true;
  const auto add = [&](Operation* op, bool may_end) {
    if (op == nullptr || op->getBlock() != last->getBlock() ||
        !(IsElementwise(op) || (may_end && IsSink(op, axis)))) {
      can_split = false;
    } else if (seen.insert(op).second) {
      ops.push_back(op);
    }
  };
  add(last, /*may_end=*/false);
  for (size_t visited = 0; visited < ops.size();) {  // The list grows meanwhile.
    Operation* op = ops[visited++];
    if (!IsElementwise(op)) continue;
    for (const Value operand : op->getOperands()) {
      if (!IsSource(operand, axis)) add(operand.getDefiningOp(), /*may_end=*/false);
    }
    for (Operation* user : op->getUsers()) add(user, /*may_end=*/true);
  }
  if (!can_split) return {};
  llvm::sort(ops, [](Operation* a, Operation* b) { return a->isBeforeInBlock(b); });
  return ops;
}

class Splitter {
 public:
  Splitter(llvm::ArrayRef<int64_t> shape, int64_t axis)
      : axis_(axis),
        count_(shape[axis]),
        shape_(SelectDimensions(shape, DimensionsExcept(std::ssize(shape), axis))) {}

  void Split(Operation* op) {
    HloBuilder b(op);
    if (auto reduce = mlir::dyn_cast<ReduceOp>(op)) {
      op->getResult(0).replaceAllUsesWith(Reduce(b, reduce));
    } else if (auto slice = mlir::dyn_cast<SliceOp>(op)) {
      const Value component = components_.at(slice.getOperand())[slice.getStartIndices()[axis_]];
      slice.replaceAllUsesWith(b.Reshape(component, ShapeOf(slice)));
    } else {
      Values components;
      for (int64_t i = 0; i < count_; ++i) {
        const auto component = [&](Value x) { return Component(b, x, i); };
        components.push_back(
            CopyWithShape(b, op, llvm::map_to_vector(op->getOperands(), component), shape_));
      }
      components_[op->getResult(0)] = components;
    }
  }

 private:
  Value Component(HloBuilder& b, Value x, int64_t i) {
    if (RankOf(x) == 0) return x;
    if (const auto found = components_.find(x); found != components_.end()) return found->second[i];
    return b.Reshape(b.SliceInDim(x, axis_, i, i + 1), shape_);
  }

  Value Reduce(HloBuilder& b, ReduceOp op) {
    Operation* reducer = MatchSimpleReducer(op.getBody());
    const auto combine = [&](Value x, Value y) {
      return CopyWithShape(b, reducer, {x, y}, ShapeOf(x));
    };
    Values inputs = components_.at(op.getInputs().front());
    Dims dimensions;
    for (const int64_t d : op.getDimensions()) {
      if (d != axis_) dimensions.push_back(d > axis_ ? d - 1 : d);
    }
    const bool keeps_axis = dimensions.size() == op.getDimensions().size();
    if (!keeps_axis) {
      inputs = {std::accumulate(inputs.begin() + 1, inputs.end(), inputs.front(), combine)};
    }
    Values results = b.Reduce(inputs, Values(inputs.size(), op.getInitValues().front()), dimensions,
                              [&](mlir::ValueRange totals, mlir::ValueRange terms) {
                                Values next;
                                for (auto [total, term] : llvm::zip_equal(totals, terms)) {
                                  next.push_back(combine(total, term));
                                }
                                return next;
                              });
    if (!keeps_axis) return results.front();
    const int64_t axis = axis_ - llvm::count_if(dimensions, [&](int64_t d) { return d < axis_; });
    Dims piece(ShapeOf(op.getResult(0)));
    piece[axis] = 1;
    for (Value& result : results) result = b.Reshape(result, piece);
    return b.Concatenate(results, axis);
  }

  const int64_t axis_;
  const int64_t count_;
  const Dims shape_;  // Of a component.
  llvm::DenseMap<Value, Values> components_;
};

}  // namespace

mlir::LogicalResult SplitComponents(mlir::ModuleOp module) {
  std::vector<ReduceOp> reductions;
  module.walk([&](ReduceOp op) { reductions.push_back(op); });
  llvm::DenseSet<Operation*> seen;
  std::vector<Operation*> replaced;
  for (ReduceOp reduce : reductions) {
    const Value x = reduce.getInputs().front();
    const std::optional<int64_t> axis = ComponentAxis(x);
    if (!axis || x.getDefiningOp() == nullptr) continue;
    const std::vector<Operation*> formula = FindFormula(x.getDefiningOp(), *axis, seen);
    Splitter splitter(ShapeOf(x), *axis);
    for (Operation* op : formula) splitter.Split(op);
    llvm::append_range(replaced, llvm::reverse(formula));
  }
  for (Operation* op : replaced) op->erase();
  return mlir::success();
}

}  // namespace graphcc::hlo
