// NumPy cuts a signal into frames by indexing it with a sum of ranges. Taken at its word, that
// reads one element at a time.
//
//   %frames = stablehlo.gather %x, (128 * iota[F, 1] + iota[1, 512])
// becomes
//   %frames = hlo.unfold %x dims [0] strides [128] dilations [1]
//
// The indices must ascend, stay in bounds, and pick from one dimension. With the slices, they may
// vary in at most two directions.

#include "hlo/transforms/unfold_gathers.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/plan_ops.h"
#include "hlo/literal/constants.h"
#include "hlo/literal/scalar.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/TypeSwitch.h"

namespace graphcc::hlo {
namespace {

using mlir::Value;

constexpr int kMaxDepth = 16;

// Element [i, j, ...] is `first + i * steps[0] + j * steps[1] + ...`, and no term is negative.
struct Ramp {
  bool IsLevel() const { return AllAre(steps, 0); }
  double Last(llvm::ArrayRef<int64_t> shape) const {
    auto last = static_cast<double>(first);
    for (auto [size, step] : llvm::zip_equal(shape, steps)) {
      last += static_cast<double>(size - 1) * static_cast<double>(step);
    }
    return last;
  }

  int64_t first;
  Dims steps;  // Zero for a dimension of size 1.
};

using MaybeRamp = std::optional<Ramp>;

MaybeRamp RampOfConstant(ConstantOp op) {
  const Literal literal = IsSplat(op) ? ReadSplat(op) : ReadConstant(op);
  const ScalarType type(literal.element_type());
  const auto element = [&](int64_t i) { return type.ToInteger(type.Load(literal.bytes(), i)); };
  const llvm::ArrayRef<int64_t> shape = ShapeOf(op);
  Ramp ramp = {static_cast<int64_t>(element(0)), Dims(shape.size())};
  if (IsSplat(op)) return ramp;
  int64_t stride = 1;
  for (auto [size, step] : llvm::reverse(llvm::zip_equal(shape, ramp.steps))) {
    if (size > 1) step = static_cast<int64_t>(element(stride) - element(0));
    for (int64_t i = stride; i < stride * size; ++i) {
      if (element(i) != element(i - stride) + step) return std::nullopt;
    }
    stride *= size;
  }
  return ramp;
}

class RampFinder {
 public:
  // Ramps stay below 2^31 and within their type, so neither they nor their analysis overflow.
  MaybeRamp Find(Value value, int depth = 0) {
    if (const auto known = ramps_.find(value); known != ramps_.end()) return known->second;
    const mlir::Type element = ElementTypeOf(value);
    if (depth == kMaxDepth || !value.getDefiningOp() || !IsInteger(element)) return std::nullopt;
    MaybeRamp ramp = Derive(value, [&](Value operand) { return Find(operand, depth + 1); });
    const auto largest =
        static_cast<double>(llvm::maxIntN(std::min<int64_t>(BitWidth(element), 32)));
    if (ramp && (ramp->first < 0 || ramp->Last(ShapeOf(value)) > largest ||
                 llvm::any_of(ramp->steps, [](int64_t step) { return step < 0; }))) {
      ramp.reset();
    }
    return ramps_[value] = ramp;
  }

 private:
  using Finder = llvm::function_ref<MaybeRamp(Value)>;

  static MaybeRamp Derive(Value value, Finder find) {
    const llvm::ArrayRef<int64_t> shape = ShapeOf(value);
    Ramp ramp = {0, Dims(shape.size())};
    return llvm::TypeSwitch<mlir::Operation*, MaybeRamp>(value.getDefiningOp())
        .Case([](ConstantOp op) { return RampOfConstant(op); })
        .Case([&](IotaOp op) {
          ramp.steps[op.getIotaDimension()] = shape[op.getIotaDimension()] > 1 ? 1 : 0;
          return ramp;
        })
        .Case([&](ConvertOp op) { return find(op.getOperand()); })
        .Case([&](BroadcastInDimOp op) {
          return Move(find(op.getOperand()), op.getBroadcastDimensions(), ramp);
        })
        .Case([&](ReshapeOp op) { return Reshape(find(op.getOperand()), op); })
        .Case<AddOp, MulOp>(
            [&](auto op) { return Combine(op, find(op.getLhs()), find(op.getRhs())); })
        .Case([&](SelectOp op) -> MaybeRamp {
          // Negative indices are wrapped around like this, and a ramp has none.
          auto test = op.getPred().getDefiningOp<CompareOp>();
          if (!test || test.getComparisonDirection() != ComparisonDirection::LT) return {};
          const MaybeRamp bound = find(test.getRhs());
          if (!bound || bound->first != 0 || !bound->IsLevel() || !find(test.getLhs())) return {};
          return find(op.getOnFalse());
        })
        .Default([](auto) { return std::nullopt; });
  }

  static MaybeRamp Move(const MaybeRamp& from, llvm::ArrayRef<int64_t> dimensions, Ramp to) {
    if (!from) return std::nullopt;
    to.first = from->first;
    for (auto [step, d] : llvm::zip_equal(from->steps, dimensions)) to.steps[d] = step;
    return to;
  }

  // Only dimensions of size 1 may come and go.
  static MaybeRamp Reshape(const MaybeRamp& from, ReshapeOp op) {
    if (!from) return std::nullopt;
    Ramp to = {from->first, Dims(RankOf(op))};
    int64_t d = 0;
    for (auto [size, step] : llvm::zip_equal(ShapeOf(op.getOperand()), from->steps)) {
      if (size == 1) continue;
      while (ShapeOf(op)[d] == 1) ++d;
      if (ShapeOf(op)[d] != size) return std::nullopt;
      to.steps[d++] = step;
    }
    return to;
  }

  static MaybeRamp Combine(mlir::Operation* op, MaybeRamp x, MaybeRamp y) {
    if (!x || !y) return std::nullopt;
    const bool is_sum = mlir::isa<AddOp>(op);
    if (x->IsLevel()) std::swap(x, y);
    if (!is_sum && !y->IsLevel()) return std::nullopt;
    x->first = is_sum ? x->first + y->first : x->first * y->first;
    for (auto [step, other] : llvm::zip_equal(x->steps, y->steps)) {
      step = is_sum ? step + other : step * y->first;
    }
    return x;
  }

  llvm::DenseMap<Value, MaybeRamp> ramps_;
};

// Null if the gather needs more than `hlo.unfold` can do.
Value Unfold(GatherOp op, const Ramp& ramp) {
  const GatherDimensionNumbersAttr numbers = op.getDimensionNumbers();
  const int64_t along = numbers.getStartIndexMap().front();
  const int64_t rank = RankOf(op.getOperand());
  const llvm::ArrayRef<int64_t> shape = ShapeOf(op);

  // For each dimension of the result, the operand's dimension that it walks, and by what step.
  Dims sources(shape.size(), along);
  Dims steps(shape.size(), 1);
  for (auto [to, from] : llvm::zip_equal(numbers.getOffsetDims(),
                                         DimensionsExcept(rank, numbers.getCollapsedSliceDims()))) {
    sources[to] = from;
  }
  for (auto [to, from] :
       llvm::zip_equal(DimensionsExcept(std::ssize(shape), numbers.getOffsetDims()),
                       DimensionsExcept(std::ssize(ramp.steps), numbers.getIndexVectorDim()))) {
    steps[to] = ramp.steps[from];
  }

  Dims sizes = Join(op.getSliceSizes(), Dims{1});
  Dims walk;   // The steps from window to window, and within one.
  Dims order;  // Of the dimensions of the windows, as the result has them.
  for (auto [size, source, step] : llvm::zip_equal(shape, sources, steps)) {
    if (size == 1) continue;
    if (source == along && (walk.size() == 2 || step == 0)) return nullptr;
    order.push_back(source == along && !walk.empty() ? rank : source);
    sizes[order.back()] = size;
    if (source == along) walk.push_back(step);
  }
  walk.resize(2, 1);

  HloBuilder b(op);
  Dims starts(rank, 0);
  Dims limits(op.getSliceSizes());
  starts[along] = ramp.first;
  limits[along] = ShapeOf(op.getOperand())[along];
  const Value windows =
      b.create<UnfoldOp>(op.getType().clone(sizes), b.Slice(op.getOperand(), starts, limits),
                         Dims{along}, Dims{walk[0]}, Dims{walk[1]});
  return b.Reshape(b.Transpose(windows, Join(order, DimensionsExcept(rank + 1, order))), shape);
}

}  // namespace

mlir::LogicalResult UnfoldGathers(mlir::ModuleOp module) {
  module.getContext()->loadDialect<PlanDialect>();
  module.walk([](GatherOp op) {
    const llvm::ArrayRef<int64_t> started = op.getDimensionNumbers().getStartIndexMap();
    if (started.size() != 1 || !op.getDimensionNumbers().getOperandBatchingDims().empty() ||
        CountElements(op) == 0 || op.getSliceSizes()[started[0]] == 0) {
      return;
    }
    const MaybeRamp ramp = RampFinder().Find(op.getStartIndices());
    const int64_t limit = ShapeOf(op.getOperand())[started[0]] - op.getSliceSizes()[started[0]];
    if (!ramp || ramp->Last(ShapeOf(op.getStartIndices())) > static_cast<double>(limit)) return;
    if (const Value view = Unfold(op, *ramp)) {
      op.replaceAllUsesWith(view);
      op.erase();
    }
  });
  return mlir::success();
}

}  // namespace graphcc::hlo
