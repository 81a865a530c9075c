// JAX writes a cumulative sum as a window as long as the data, which is quadratic if taken at its
// word. A running total is linear.
//
//   %y = stablehlo.reduce_window(%x : f32[100,64]) window [100, 1], padding [[99, 0], [0, 0]]
// becomes
//   %y = hlo.accumulate(%x viewed as f32[1,100,64])
//
// A long run is cut into independent blocks. Their totals are then accumulated in the same way, and
// each block gets what precedes it.
// As the specification demands, the reducer is taken to be associative, and one that is not a
// single op to have the initial value as its identity. It need not be commutative.

#include "hlo/transforms/expand/regions/expand_cumulative.h"

#include <cstdint>
#include <optional>

#include "hlo/analysis/reducers.h"
#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/plan_ops.h"
#include "hlo/transforms/expand/regions/scalar_regions.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::hlo {
namespace {

using mlir::Value;
using mlir::ValueRange;
using Values = HloBuilder::Values;

constexpr int64_t kMaxPlainWindow = 16;  // A reduce fuses with the ops that follow.
constexpr int64_t kBlockLength = 1024;
constexpr int64_t kBlockAlignment = 8;
constexpr int64_t kMaxRun = 4096;  // Bounds the rounding error of a running total.

struct Cumulation {
  int64_t dimension;
  bool is_reversed;
};

std::optional<Cumulation> MatchCumulation(ReduceWindowOp op) {
  const Window window = op.getWindow();
  const llvm::ArrayRef<int64_t> shape = ShapeOf(op.getInputs().front());
  if (llvm::is_contained(shape, 0) || !IsScalarized(op.getBody())) return std::nullopt;

  std::optional<Cumulation> found;
  for (int64_t d = 0; d < window.rank(); ++d) {
    const auto [least, most] = std::minmax(window.padding_low[d], window.padding_high[d]);
    if (window.strides[d] != 1 || window.base_dilations[d] != 1 ||
        window.window_dilations[d] != 1 || least != 0 || most != window.sizes[d] - 1) {
      return std::nullopt;
    }
    if (window.sizes[d] == 1) continue;
    if (found || window.sizes[d] < shape[d] || window.sizes[d] <= kMaxPlainWindow) {
      return std::nullopt;
    }
    found = {d, window.padding_low[d] == 0};
  }
  return found;
}

// A length that needs no padding is quicker, if there is one nearby.
int64_t ChooseBlockLength(int64_t length) {
  for (int64_t block = kBlockLength; block > kBlockLength / 4; block -= kBlockAlignment) {
    if (length % block == 0) return block;
  }
  return kBlockLength;
}

// Works on lists of tensors of rank 3, one per input, and accumulates along their middle dimension.
class Accumulator {
 public:
  Accumulator(HloBuilder& b, ReduceWindowOp op, bool is_reversed)
      : b_(b), reducer_(op.getBody()), inits_(op.getInitValues()), is_reversed_(is_reversed) {}

  Values Accumulate(const Values& xs) {
    return ShapeOf(xs[0])[1] <= kMaxRun ? InOneRun(xs) : InBlocks(xs);
  }

 private:
  template <typename Function>
  Values Each(ValueRange xs, Function function) {
    Values results;
    for (auto [x, init] : llvm::zip_equal(xs, inits_)) results.push_back(function(x, init));
    return results;
  }

  Values Combine(ValueRange before, ValueRange after) {
    Values arguments(is_reversed_ ? after : before);
    llvm::append_range(arguments, is_reversed_ ? before : after);
    return ApplyRegion(b_, reducer_, arguments);
  }

  Values InOneRun(const Values& xs) {
    auto op = b_.create<AccumulateOp>(ValueRange(xs).getTypes(), xs, inits_);
    b_.BuildRegion(op.getReducer(), reducer_.getArgumentTypes(), [&](ValueRange arguments) {
      return Combine(arguments.take_front(xs.size()), arguments.drop_front(xs.size()));
    });
    return op.getResults();
  }

  Values InBlocks(const Values& xs) {
    const int64_t outer = ShapeOf(xs[0])[0];
    const int64_t length = ShapeOf(xs[0])[1];
    const int64_t inner = ShapeOf(xs[0])[2];
    const int64_t block = ChooseBlockLength(length);
    const int64_t blocks = llvm::divideCeilSigned(length, block);
    const Dims blocked = {outer * blocks, block, inner};
    const Values partial = InOneRun(Each(xs, [&](Value x, Value init) {
      return b_.Reshape(b_.Pad(x, init, {0, 0, 0}, {0, blocks * block - length, 0}), blocked);
    }));
    const Values preceding = Accumulate(Each(partial, [&](Value y, Value init) {
      const Value totals = b_.SliceInDim(y, 1, block - 1, block);
      return b_.Pad(b_.Reshape(totals, {outer, blocks, inner}), init, {0, 1, 0}, {0, -1, 0});
    }));
    const Values spread = Each(preceding, [&](Value y, Value) {
      return b_.Broadcast(b_.Reshape(y, {outer * blocks, inner}), blocked, {0, 2});
    });
    return Each(Combine(spread, partial), [&](Value y, Value) {
      return b_.SliceInDim(b_.Reshape(y, {outer, blocks * block, inner}), 1, 0, length);
    });
  }

  HloBuilder& b_;
  mlir::Region& reducer_;
  Values inits_;
  bool is_reversed_;
};

// Each block starts from the initial value, which must count only once. So a sum or product starts
// from its identity instead, and takes the initial value in at the end.
void ApplyInitialValueLast(ReduceWindowOp op) {
  mlir::Operation* reducer = MatchSimpleReducer(op.getBody());
  if (!mlir::isa_and_present<AddOp, MulOp, XorOp>(reducer) || MayRepeatInitialValue(op)) return;
  HloBuilder b(op);
  const Value init = op.getInitValues().front();
  op.getInitValuesMutable().assign(b.Like(init, mlir::isa<MulOp>(reducer) ? 1.0 : -0.0));
  b.setInsertionPointAfter(op);
  Value partial = op.getResult(0);
  const Value total = ApplyRegion(b, op.getBody(), {b.BroadcastLike(init, partial), partial})[0];
  partial.replaceAllUsesExcept(total, total.getDefiningOp());
}

void Expand(ReduceWindowOp op, const Cumulation& cumulation) {
  ApplyInitialValueLast(op);
  HloBuilder b(op);
  const llvm::ArrayRef<int64_t> shape = ShapeOf(op.getResult(0));
  const int64_t d = cumulation.dimension;
  const Dims view = {Product(shape.take_front(d)), shape[d], Product(shape.drop_front(d + 1))};
  const auto orient = [&](Value x) { return cumulation.is_reversed ? b.Reverse(x, Dims{1}) : x; };
  const Values totals = Accumulator(b, op, cumulation.is_reversed)
                            .Accumulate(llvm::map_to_vector(op.getInputs(), [&](Value x) {
                              return orient(b.Reshape(x, view));
                            }));
  op->replaceAllUsesWith(
      llvm::map_to_vector(totals, [&](Value y) { return b.Reshape(orient(y), shape); }));
  op.erase();
}

}  // namespace

mlir::LogicalResult ExpandCumulative(mlir::ModuleOp module) {
  module.getContext()->loadDialect<PlanDialect>();
  module.walk([](ReduceWindowOp op) {
    if (const std::optional<Cumulation> cumulation = MatchCumulation(op)) Expand(op, *cumulation);
  });
  return mlir::success();
}

}  // namespace graphcc::hlo
