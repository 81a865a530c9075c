// A general power costs a logarithm and an exponential, and a quotient several products. Where a
// cheaper formula has the same special values and nearly the same accuracy, this pass uses it.
//
//   %y = stablehlo.power %x, 3.0
//   %z = stablehlo.divide %y, broadcast(sqrt(%v))
// becomes
//   %y = %x * %x * %x
//   %z = %y * broadcast(1 / sqrt(%v))
//
// Most quotients stay. A reciprocal can overflow where the quotient does not, and programs rely on
// 49 / 49 being 1. docs/numerics.md lists the rewrites and their errors.

#include "hlo/transforms/reduce_strength.h"

#include <cmath>
#include <limits>
#include <optional>

#include "hlo/builder/builder.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "hlo/literal/constants.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::hlo {
namespace {

using mlir::Value;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Each further factor would round once more.
constexpr double kExponents[] = {-3, -2, -1.5, -1, -0.5, 0.5, 1.5, 2.5, 3, 4};

// With fewer quotients per divisor, a reciprocal saves too little.
constexpr int64_t kMinQuotientsPerDivisor = 8;

std::optional<double> SplatOf(Value x) {
  auto value = mlir::dyn_cast_if_present<mlir::FloatAttr>(SplatValue(x));
  return value ? std::optional(value.getValueAsDouble()) : std::nullopt;
}

Value Reciprocal(HloBuilder& b, Value x) { return b.Div(b.Like(x, 1), x); }

Value WholePower(HloBuilder& b, Value x, int exponent) {
  if (exponent == 1) return x;
  const Value even = b.Square(WholePower(b, x, exponent / 2));
  return exponent % 2 == 0 ? even : b.Mul(even, x);
}

// A negative power starts from the reciprocal, so no step overflows unless the result does.
Value Cheapen(HloBuilder& b, PowOp op) {
  const std::optional<double> exponent = SplatOf(op.getRhs());
  if (!exponent || !llvm::is_contained(kExponents, *exponent)) return {};
  const int whole = static_cast<int>(*exponent);
  Value x = op.getLhs();
  if (whole == *exponent) return WholePower(b, whole < 0 ? Reciprocal(b, x) : x, std::abs(whole));

  // Unlike a root, a power treats -0 and -inf as positive.
  x = b.Select(b.Eq(x, b.Like(x, -kInfinity)), b.Like(x, kInfinity), b.Add(x, b.ZerosLike(x)));
  if (*exponent < 0) return WholePower(b, b.Rsqrt(x), static_cast<int>(-2 * *exponent));
  return whole == 0 ? b.Sqrt(x) : b.Mul(WholePower(b, x, whole), b.Sqrt(x));
}

Value SkipReshapes(Value x) {
  while (auto reshape = x.getDefiningOp<ReshapeOp>()) x = reshape.getOperand();
  return x;
}

template <typename Reducer>
ReduceOp ReductionBehind(Value spread) {
  auto broadcast = spread.getDefiningOp<BroadcastInDimOp>();
  if (!broadcast) return nullptr;
  auto reduce = SkipReshapes(broadcast.getOperand()).getDefiningOp<ReduceOp>();
  return reduce && mlir::isa_and_present<Reducer>(MatchSimpleReducer(reduce.getBody())) ? reduce
                                                                                        : nullptr;
}

// The denominator of a softmax, which is between 1 and the number of its terms.
bool IsSoftmaxSum(Value spread) {
  ReduceOp sum = ReductionBehind<AddOp>(spread);
  auto exponential = sum ? sum.getInputs().front().getDefiningOp<ExpOp>() : nullptr;
  auto shifted = exponential ? exponential.getOperand().getDefiningOp<SubtractOp>() : nullptr;
  ReduceOp max = shifted ? ReductionBehind<MaxOp>(shifted.getRhs()) : nullptr;
  return max && max.getInputs().front() == shifted.getLhs() &&
         max.getDimensions() == sum.getDimensions() &&
         SplatOf(max.getInitValues().front()) == -kInfinity &&
         SplatOf(sum.getInitValues().front()) == 0;
}

// The deviation of a layer or group norm. The reciprocal of a root is never subnormal or too large.
bool IsDeviation(Value x) {
  auto root = SkipReshapes(x).getDefiningOp<SqrtOp>();
  auto sum = root ? root.getOperand().getDefiningOp<AddOp>() : nullptr;
  return sum && SplatOf(sum.getRhs()) > 0;
}

// These round anyway, and hardly magnify an error in their operand.
bool IsSigmoid(mlir::Operation* op) { return mlir::isa<chlo::ErfOp, LogisticOp, TanhOp>(op); }

Value Cheapen(HloBuilder& b, DivOp op) {
  if (const std::optional<double> divisor = SplatOf(op.getRhs())) {
    if (!std::isnormal(static_cast<float>(1 / *divisor))) return {};
    if (!llvm::all_of(op->getUsers(), IsSigmoid)) return {};
    return b.Mul(op.getLhs(), b.Like(op, 1 / *divisor));
  }
  auto spread = op.getRhs().getDefiningOp<BroadcastInDimOp>();
  if (!spread || (!IsDeviation(spread.getOperand()) && !IsSoftmaxSum(spread))) return {};
  const int64_t divisors = CountElements(spread.getOperand());
  if (CountElements(op) < kMinQuotientsPerDivisor * divisors) return {};
  return b.Mul(op.getLhs(), b.Broadcast(Reciprocal(b, spread.getOperand()), ShapeOf(op),
                                        spread.getBroadcastDimensions()));
}

// Narrower floats round each step too coarsely.
template <typename Op>
void CheapenEach(mlir::ModuleOp module) {
  module.walk([](Op op) {
    if (!ElementTypeOf(op).isF32() && !ElementTypeOf(op).isF64()) return;
    HloBuilder b(op);
    if (const Value cheaper = Cheapen(b, op)) {
      op.replaceAllUsesWith(cheaper);
      op.erase();
    }
  });
}

}  // namespace

mlir::LogicalResult ReduceStrength(mlir::ModuleOp module) {
  CheapenEach<DivOp>(module);
  CheapenEach<PowOp>(module);
  return mlir::success();
}

}  // namespace graphcc::hlo
