// The element-wise ops that have attributes or mix types. The rest are rows of formula tables.

#include "hlo/evaluator/elementwise.h"

#include <array>
#include <cmath>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "hlo/evaluator/formulas.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "hlo/literal/convert.h"
#include "hlo/literal/literal.h"
#include "hlo/literal/scalar.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::hlo::eval {
namespace {

ScalarType TypeOf(mlir::Value tensor) { return ScalarType(ElementTypeOf(tensor)); }

// Orders floats as -NaN < -inf < ... < -0 < +0 < ... < inf < NaN.
int64_t TotalOrderKey(Scalar x, const ScalarType& type) {
  if (!llvm::APFloat::semanticsHasSignedRepr(type.semantics())) return static_cast<int64_t>(x.bits);
  // The FNUZ types keep their NaN where others have -0. Like any negative NaN, it comes first.
  const int64_t bits = llvm::SignExtend64(x.bits, type.width());
  if (bits == llvm::minIntN(type.width()) && std::isnan(type.ToComplex(x).real())) return INT64_MIN;
  return bits < 0 ? bits ^ llvm::maxIntN(type.width()) : bits;
}

std::partial_ordering Order(Scalar x, Scalar y, const ScalarType& type, bool total) {
  if (type.is_signed()) {
    return static_cast<int64_t>(type.ToInteger(x)) <=> static_cast<int64_t>(type.ToInteger(y));
  }
  if (type.is_integer()) return type.ToInteger(x) <=> type.ToInteger(y);
  if (total) return TotalOrderKey(x, type) <=> TotalOrderKey(y, type);
  const Complex lhs = type.ToComplex(x);
  const Complex rhs = type.ToComplex(y);
  return lhs.real() == rhs.real() ? lhs.imag() <=> rhs.imag() : lhs.real() <=> rhs.real();
}

bool Satisfies(std::partial_ordering order, ComparisonDirection direction) {
  switch (direction) {
    case ComparisonDirection::EQ:
      return std::is_eq(order);
    case ComparisonDirection::NE:
      return std::is_neq(order);
    case ComparisonDirection::GE:
      return std::is_gteq(order);
    case ComparisonDirection::GT:
      return std::is_gt(order);
    case ComparisonDirection::LE:
      return std::is_lteq(order);
    case ComparisonDirection::LT:
      return std::is_lt(order);
  }
  llvm_unreachable("unknown comparison direction");
}

// Rounds to `fraction_bits`, ties to even, by adding just under half a unit to the encoding.
uint64_t RoundFraction(uint64_t bits, const ScalarType& type, int fraction_bits) {
  const int precision = static_cast<int>(llvm::APFloat::semanticsPrecision(type.semantics()));
  const int dropped = precision - 1 - fraction_bits;
  if (dropped <= 0) return bits;
  const uint64_t unit = uint64_t{1} << dropped;
  return (bits + (unit / 2 - 1) + ((bits >> dropped) & 1)) & ~(unit - 1);
}

// A narrower exponent overflows to infinity, and has no subnormals.
double ReducePrecision(double x, const ScalarType& type, int exponent_bits, int fraction_bits) {
  if (std::isnan(x)) return x;
  x = type.ToFloat({RoundFraction(type.FromFloat(x).bits, type, fraction_bits)});
  const int precision = static_cast<int>(llvm::APFloat::semanticsPrecision(type.semantics()));
  if (exponent_bits >= type.width() - precision) return x;
  const int max_exponent = (1 << (exponent_bits - 1)) - 1;
  if (std::fabs(x) >= std::ldexp(1.0, max_exponent + 1)) return std::copysign(INFINITY, x);
  return std::fabs(x) < std::ldexp(1.0, 1 - max_exponent) ? std::copysign(0.0, x) : x;
}

ScalarFunction FunctionOf(CompareOp op) {
  return [type = TypeOf(op.getLhs()), direction = op.getComparisonDirection(),
          total = op.getCompareType() == ComparisonType::TOTALORDER](Scalar x, Scalar y, Scalar) {
    return Scalar{Satisfies(Order(x, y, type, total), direction)};
  };
}

ScalarFunction FunctionOf(SelectOp /*op*/) {
  return [](Scalar pred, Scalar on_true, Scalar on_false) {
    return pred.bits != 0 ? on_true : on_false;
  };
}

ScalarFunction FunctionOf(ClampOp op) {
  return [maximum = FormulaFor("maximum", TypeOf(op)), minimum = FormulaFor("minimum", TypeOf(op))](
             Scalar low, Scalar x, Scalar high) { return minimum(maximum(x, low, {}), high, {}); };
}

ScalarFunction FunctionOf(ComplexOp /*op*/) {
  return [](Scalar real, Scalar imag, Scalar) { return Scalar{real.bits, imag.bits}; };
}

ScalarFunction FunctionOf(IsFiniteOp op) {
  return [type = TypeOf(op.getX())](Scalar x, Scalar, Scalar) {
    return Scalar{std::isfinite(type.ToFloat(x))};
  };
}

ScalarFunction FunctionOf(ConvertOp op) {
  return [from = TypeOf(op.getOperand()), to = TypeOf(op)](Scalar x, Scalar, Scalar) {
    return Convert(x, from, to);
  };
}

// Between a complex and a real type of one size, the bits change places within a Scalar.
ScalarFunction FunctionOf(BitcastConvertOp op) {
  const ScalarType from = TypeOf(op.getOperand());
  const ScalarType to = TypeOf(op);
  return [=](Scalar x, Scalar, Scalar) {
    std::array<char, sizeof(Scalar)> bytes = {};
    from.Store(x, bytes, 0);
    const Scalar result = to.Load(bytes, 0);
    return to.is_integer() ? to.FromInteger(result.bits) : result;
  };
}

// Most f8 types do not have IEEE's encoding, so they are treated as the f32 that holds them.
ScalarFunction FunctionOf(ReducePrecisionOp op) {
  const ScalarType type = TypeOf(op);
  const ScalarType ieee =
      type.width() > 8 ? type : ScalarType(mlir::Float32Type::get(op.getContext()));
  return [=, exponent = op.getExponentBits(), fraction = op.getMantissaBits()](Scalar x, Scalar,
                                                                               Scalar) {
    return type.FromFloat(ReducePrecision(type.ToFloat(x), ieee, exponent, fraction));
  };
}

}  // namespace

ScalarFunction MakeScalarFunction(mlir::Operation* op) {
  if (!IsElementwise(op)) return nullptr;
  return llvm::TypeSwitch<mlir::Operation*, ScalarFunction>(op)
      .Case<CompareOp, SelectOp, ClampOp, ComplexOp, IsFiniteOp, ConvertOp, BitcastConvertOp,
            ReducePrecisionOp>([](auto typed) { return FunctionOf(typed); })
      .Default([&](auto) {
        return FormulaFor(op->getName().stripDialect(), TypeOf(op->getOperand(0)));
      });
}

Literal ApplyElementwise(const ScalarFunction& function, llvm::ArrayRef<Literal> operands,
                         mlir::RankedTensorType type) {
  struct Source {
    ScalarType type;
    llvm::ArrayRef<char> bytes;
    int64_t stride;
  };
  llvm::SmallVector<Source, 3> sources;
  for (const Literal& operand : operands) {
    const int64_t stride = operand.shape().empty() ? 0 : 1;
    sources.push_back({ScalarType(operand.element_type()), operand.bytes(), stride});
  }
  const ScalarType result_type(type.getElementType());
  MutableLiteral result(type);
  std::array<Scalar, 3> x;
  for (int64_t i = 0, count = type.getNumElements(); i < count; ++i) {
    for (size_t k = 0; k < sources.size(); ++k) {
      x[k] = sources[k].type.Load(sources[k].bytes, i * sources[k].stride);
    }
    result_type.Store(function(x[0], x[1], x[2]), result.bytes(), i);
  }
  return std::move(result).Finish();
}

}  // namespace graphcc::hlo::eval
