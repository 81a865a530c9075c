// Rewrites CHLO's functions as formulas in core ops, which fuse like any others and reach every
// backend.
//
//   %y = chlo.atanh %x : tensor<8xbf16>
// becomes
//   %a = abs(convert(%x)) : tensor<8xf32>
//   %y = convert(copysign(log_plus_one(2 * %a / (1 - %a)) / 2, %x)) : tensor<8xbf16>
//
// A custom call such as @mhlo.atanh first becomes the op that it stands for. erf, erfc and square
// are core ops and stay. top_k, ragged_dot and scan have expanders of their own.

#include "hlo/transforms/expand/chlo/expand_chlo.h"

#include <cmath>
#include <cstdint>
#include <optional>

#include "hlo/ir/ops.h"
#include "hlo/transforms/expand/expr/expand_each.h"
#include "hlo/transforms/expand/math/inverse_functions.h"
#include "hlo/transforms/expand/math/special_functions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/IR/Verifier.h"

namespace graphcc::hlo {
namespace {

using math::ComplexExpr;
using mlir::Operation;
using mlir::Value;
using Values = HloBuilder::Values;

struct Formula {
  llvm::StringLiteral op;
  Expr (*real)(Expr) = nullptr;
  ComplexExpr (*complex)(ComplexExpr) = nullptr;
  Expr (*binary)(Expr, Expr) = nullptr;
};

constexpr Formula kFormulas[] = {
    {.op = "chlo.acos", .real = math::Acos, .complex = math::Acos},
    {.op = "chlo.acosh", .real = math::Acosh, .complex = math::Acosh},
    {.op = "chlo.asin", .real = math::Asin, .complex = math::Asin},
    {.op = "chlo.asinh", .real = math::Asinh, .complex = math::Asinh},
    {.op = "chlo.atan", .real = math::Atan, .complex = math::Atan},
    {.op = "chlo.atanh", .real = math::Atanh, .complex = math::Atanh},
    {.op = "chlo.bessel_i1e", .real = math::BesselI1e},
    {.op = "chlo.cosh", .real = math::Cosh, .complex = math::Cosh},
    {.op = "chlo.digamma", .real = math::Digamma},
    {.op = "chlo.erf_inv", .real = math::ErfInv},
    {.op = "chlo.lgamma", .real = math::Lgamma},
    {.op = "chlo.polygamma", .binary = math::Polygamma},
    {.op = "chlo.sinh", .real = math::Sinh, .complex = math::Sinh},
    {.op = "chlo.zeta", .binary = math::Zeta},
};

const Formula* FindFormula(Operation* op) {
  const Formula* formula = llvm::find_if(
      kFormulas, [&](const Formula& row) { return row.op == op->getName().getStringRef(); });
  if (formula == std::end(kFormulas)) return nullptr;
  return formula->complex || !IsComplex(ElementTypeOf(op->getResult(0))) ? formula : nullptr;
}

// Narrow floats are computed in f32 and rounded once.
Value ApplyFormula(HloBuilder& b, const Formula& formula, mlir::ValueRange operands) {
  const Expr x(b, operands[0]);
  if (x.is_complex()) {
    const auto [re, im] = formula.complex({Real(x), Imag(x)});
    return MakeComplex(re, im).value();
  }
  const auto wide = [&](int i) {
    return Cast(x.With(operands[i]), math::IsF64(x) ? x.element() : b.getF32Type());
  };
  return Cast(formula.real ? formula.real(wide(0)) : formula.binary(wide(0), wide(1)), x.element())
      .value();
}

// Neighbouring floats of one sign have neighbouring encodings.
Expr NextAfter(Expr x, Expr y) {
  const Expr bits = math::Bits(x);
  const Expr inward = Where(math::Bits(Abs(x)) == 1, x * 0, Bitcast(bits - 1, x.element()));
  const Expr next = Where((x < y) == (x > 0), Bitcast(bits + 1, x.element()), inward);
  const Expr smallest = Bitcast(FullLike(bits, 1), x.element());
  const Expr moved = Where(x == 0, Where(y < 0, -smallest, smallest), next);
  return Where(math::IsNan(x) | math::IsNan(y), NAN, Where(x == y, y, moved));
}

// Long multiplication in base 2^32.
Expr UnsignedMulhi64(Expr x, Expr y) {
  const auto low = [](Expr word) { return word & UINT32_MAX; };
  const Expr first = (x >> 32) * low(y) + ((low(x) * low(y)) >> 32);
  const Expr second = low(x) * (y >> 32) + low(first);
  return (x >> 32) * (y >> 32) + (first >> 32) + (second >> 32);
}

Expr Mulhi(Expr x, Expr y) {
  const auto width = static_cast<unsigned>(BitWidth(x.element()));
  if (width < 64) {
    const mlir::Type wide = x.builder().getIntegerType(2 * width);
    return Cast((Cast(x, wide) * Cast(y, wide)) >> width, x.element());
  }
  // Read as unsigned, a negative factor is 2^64 too large.
  return UnsignedMulhi64(x, y) - Where(x < 0, y, 0) - Where(y < 0, x, 0);
}

bool IsExpanded(Operation* op) {
  return FindFormula(op) != nullptr ||
         mlir::isa<chlo::ConjOp, chlo::MulhiOp, chlo::NextAfterOp, chlo::TanOp>(op);
}

Expansion Expand(HloBuilder& b, Operation* op) {
  const Expr x(b, op->getOperands().front());
  const Expr y(b, op->getOperands().back());
  return Values{
      llvm::TypeSwitch<Operation*, Value>(op)
          .Case([&](chlo::ConjOp) { return Conj(x).value(); })
          .Case([&](chlo::MulhiOp) { return Mulhi(x, y).value(); })
          .Case([&](chlo::NextAfterOp) { return NextAfter(x, y).value(); })
          .Case([&](chlo::TanOp) { return b.Tan(x.value()); })
          .Default([&](auto) { return ApplyFormula(b, *FindFormula(op), op->getOperands()); })};
}

// The element-wise op that a custom call such as @mhlo.erf stands for.
std::optional<mlir::RegisteredOperationName> CalledOp(Operation* op) {
  auto call = mlir::dyn_cast<CustomCallOp>(op);
  if (!call) return std::nullopt;
  llvm::StringRef function = call.getCallTargetName();
  if (!function.consume_front("mhlo.") && !function.consume_front("chlo.")) return std::nullopt;
  const auto name =
      mlir::RegisteredOperationName::lookup("chlo." + function.str(), op->getContext());
  return name && name->hasTrait<Elementwise>() ? name : std::nullopt;
}

Expansion ReplaceCall(HloBuilder& b, Operation* call) {
  Operation* op = b.OpBuilder::create(call->getLoc(), CalledOp(call)->getIdentifier(),
                                      call->getOperands(), call->getResultTypes());
  if (failed(mlir::verify(op))) return mlir::failure();
  return Values(op->getResults());
}

}  // namespace

mlir::LogicalResult RestoreChloCalls(mlir::ModuleOp module) {
  const auto is_call = [](Operation* op) { return CalledOp(op).has_value(); };
  return ExpandEach(module, is_call, ReplaceCall);
}

mlir::LogicalResult ExpandChlo(mlir::ModuleOp module) {
  if (failed(RestoreChloCalls(module))) return mlir::failure();
  return ExpandEach(module, IsExpanded, Expand);
}

}  // namespace graphcc::hlo
