#include "hlo/transforms/expand/expr/expr.h"

#include <utility>

#include "hlo/ir/ops.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::hlo {
namespace {

Dims CommonShape(llvm::ArrayRef<Expr> operands) {
  Dims shape;
  for (const Expr& operand : operands) {
    if (operand.is_number()) continue;
    if (shape.empty()) shape = Dims(operand.shape());
    for (auto [size, other] : llvm::zip(shape, operand.shape())) {
      if (size == 1) size = other;
    }
  }
  return shape;
}

// Gives `x` the element type that it shares with `other`.
Expr Promote(Expr x, Expr other) {
  if (x.is_number()) return Full(other.builder(), {}, other.element(), x.number());
  return other.is_complex() ? Cast(x, other.element()) : x;
}

template <typename Op, typename... Attributes>
Expr Binary(Expr x, Expr y, Attributes... attributes) {
  const Dims shape = CommonShape({x, y});
  x = BroadcastTo(Promote(x, y), shape);
  y = BroadcastTo(Promote(y, x), shape);
  return x.With(x.builder().create<Op>(x.value(), y.value(), attributes...));
}

Expr Compare(Expr x, Expr y, ComparisonDirection direction) {
  return Binary<CompareOp>(x, y, direction, ComparisonType::NOTYPE);
}

template <typename Op>
Expr ByParts(Expr complex, Expr real) {
  const Expr real_part = Binary<Op>(Real(complex), real);
  return MakeComplex(real_part, Binary<Op>(Imag(complex), real));
}

template <typename Op>
Expr Reduce(Expr x, DimsRef dimensions, double initial) {
  HloBuilder& b = x.builder();
  Dims shape(x.shape());
  for (const int64_t dimension : dimensions) shape[dimension] = 1;
  return Reshape(x.With(b.Reduce<Op>(x.value(), b.Scalar(x.element(), initial), dimensions)),
                 shape);
}

HloBuilder::Values ValuesOf(llvm::ArrayRef<Expr*> variables) {
  return llvm::map_to_vector(variables, [](const Expr* variable) { return variable->value(); });
}

void Assign(llvm::ArrayRef<Expr*> variables, mlir::ValueRange values) {
  for (auto [variable, value] : llvm::zip_equal(variables, values)) {
    *variable = variable->With(value);
  }
}

}  // namespace

Expr Full(HloBuilder& b, DimsRef shape, mlir::Type element, double number) {
  return {b, b.Splat(mlir::RankedTensorType::get(shape, element), number)};
}

Expr FullLike(Expr x, double number) { return x.With(x.builder().Like(x.value(), number)); }

Expr Indices(Expr x, int64_t dimension) {
  HloBuilder& b = x.builder();
  Dims shape(x.shape().size(), 1);
  shape[dimension] = x.size(dimension);
  return {b, b.Iota(mlir::RankedTensorType::get(shape, b.getI32Type()), dimension)};
}

mlir::Value Offsets(HloBuilder& b, DimsRef shape) {
  const int64_t count = Product(shape);
  const mlir::Type index = b.getIntegerType(llvm::isInt<32>(count) ? 32 : 64);
  return b.Reshape(b.Iota(mlir::RankedTensorType::get(count, index), 0), shape);
}

Expr operator-(Expr x) { return x.With(x.builder().Neg(x.value())); }
Expr operator+(Expr x, Expr y) { return Binary<AddOp>(x, y); }
Expr operator-(Expr x, Expr y) { return Binary<SubtractOp>(x, y); }

Expr operator*(Expr x, Expr y) {
  if (x.is_complex() == y.is_complex()) return Binary<MulOp>(x, y);
  return x.is_complex() ? ByParts<MulOp>(x, y) : ByParts<MulOp>(y, x);
}

Expr operator/(Expr x, Expr y) {
  return x.is_complex() && !y.is_complex() ? ByParts<DivOp>(x, y) : Binary<DivOp>(x, y);
}

Expr operator%(Expr x, Expr y) { return Binary<RemOp>(x, y); }
Expr operator~(Expr x) { return x.With(x.builder().Not(x.value())); }
Expr operator&(Expr x, Expr y) { return Binary<AndOp>(x, y); }
Expr operator|(Expr x, Expr y) { return Binary<OrOp>(x, y); }
Expr operator^(Expr x, Expr y) { return Binary<XorOp>(x, y); }
Expr operator<<(Expr x, Expr count) { return Binary<ShiftLeftOp>(x, count); }
Expr operator>>(Expr x, Expr count) { return Binary<ShiftRightLogicalOp>(x, count); }
Expr operator==(Expr x, Expr y) { return Compare(x, y, ComparisonDirection::EQ); }
Expr operator!=(Expr x, Expr y) { return Compare(x, y, ComparisonDirection::NE); }
Expr operator<(Expr x, Expr y) { return Compare(x, y, ComparisonDirection::LT); }
Expr operator<=(Expr x, Expr y) { return Compare(x, y, ComparisonDirection::LE); }
Expr operator>(Expr x, Expr y) { return Compare(x, y, ComparisonDirection::GT); }
Expr operator>=(Expr x, Expr y) { return Compare(x, y, ComparisonDirection::GE); }
Expr Max(Expr x, Expr y) { return Binary<MaxOp>(x, y); }
Expr Min(Expr x, Expr y) { return Binary<MinOp>(x, y); }

Expr Where(Expr condition, Expr on_true, Expr on_false) {
  const Dims shape = CommonShape({condition, on_true, on_false});
  condition = BroadcastTo(condition, shape);
  on_true = BroadcastTo(Promote(on_true, on_false), shape);
  on_false = BroadcastTo(Promote(on_false, on_true), shape);
  return condition.With(
      condition.builder().Select(condition.value(), on_true.value(), on_false.value()));
}

Expr Abs(Expr x) { return x.With(x.builder().Abs(x.value())); }
Expr Sqrt(Expr x) { return x.With(x.builder().Sqrt(x.value())); }
Expr Real(Expr x) { return x.is_complex() ? x.With(x.builder().Real(x.value())) : x; }
Expr Imag(Expr x) { return x.is_complex() ? x.With(x.builder().Imag(x.value())) : FullLike(x, 0); }
Expr Conj(Expr x) { return x.is_complex() ? MakeComplex(Real(x), -Imag(x)) : x; }
Expr MakeComplex(Expr real, Expr imag) { return Binary<ComplexOp>(real, imag); }
Expr Cast(Expr x, mlir::Type element) { return x.With(x.builder().Convert(x.value(), element)); }
Expr Bitcast(Expr x, mlir::Type element) { return x.With(x.builder().Bitcast(x.value(), element)); }

Expr Reshape(Expr x, DimsRef shape) { return x.With(x.builder().Reshape(x.value(), shape)); }

Expr BroadcastTo(Expr x, DimsRef shape) {
  return x.With(x.builder().Broadcast(x.value(), shape, Sequence(0, RankOf(x.value()))));
}

Expr Transpose(Expr x, DimsRef permutation) {
  return x.With(x.builder().Transpose(x.value(), permutation));
}

Expr Reverse(Expr x, int64_t dimension) {
  return x.With(x.builder().Reverse(x.value(), dimension));
}

Expr Slice(Expr x, int64_t dimension, int64_t start, int64_t limit, int64_t stride) {
  return x.With(x.builder().SliceInDim(x.value(), dimension, start, limit, stride));
}

Expr Concatenate(llvm::ArrayRef<Expr> pieces, int64_t dimension) {
  const auto values = llvm::map_to_vector(pieces, [](const Expr& piece) { return piece.value(); });
  return pieces[0].With(pieces[0].builder().Concatenate(values, dimension));
}

Expr Resize(Expr x, int64_t dimension, int64_t size) {
  if (size <= x.size(dimension)) return Slice(x, dimension, 0, size);
  Dims padding(x.shape());
  padding[dimension] = size - x.size(dimension);
  return Concatenate({x, Full(x.builder(), padding, x.element(), 0)}, dimension);
}

Expr At(Expr x, int64_t dimension, Expr index) {
  return x.With(x.builder().DynamicSliceInDim(x.value(), dimension, index.value(), 1));
}

Expr Replace(Expr x, int64_t dimension, Expr index, Expr slice) {
  return x.With(
      x.builder().DynamicUpdateSliceInDim(x.value(), slice.value(), dimension, index.value()));
}

Expr MatMul(Expr x, Expr y) {
  HloBuilder& b = x.builder();
  const mlir::Value product = b.MatMul(x.value(), y.value());
  const auto highest = b.getAttr<PrecisionAttr>(Precision::HIGHEST);
  product.getDefiningOp<DotGeneralOp>().setPrecisionConfigAttr(b.getArrayAttr({highest, highest}));
  return x.With(product);
}

Expr Sum(Expr x, DimsRef dimensions) {
  if (!x.is_complex()) return Reduce<AddOp>(x, dimensions, 0);
  const Expr real = Sum(Real(x), dimensions);
  return MakeComplex(real, Sum(Imag(x), dimensions));
}

Expr Any(Expr x, DimsRef dimensions) { return Reduce<OrOp>(x, dimensions, 0); }

Expr MaxOver(Expr x, DimsRef dimensions, double initial) {
  return Reduce<MaxOp>(x, dimensions, initial);
}

Expr MinOver(Expr x, DimsRef dimensions, double initial) {
  return Reduce<MinOp>(x, dimensions, initial);
}

void While(llvm::ArrayRef<Expr*> state, llvm::function_ref<Expr()> condition,
           llvm::function_ref<void()> body) {
  const HloBuilder::Values results = state[0]->builder().While(
      ValuesOf(state),
      [&](mlir::ValueRange arguments) {
        Assign(state, arguments);
        return Reshape(condition(), {}).value();
      },
      [&](mlir::ValueRange arguments) {
        Assign(state, arguments);
        body();
        return ValuesOf(state);
      });
  Assign(state, results);
}

void For(int64_t count, llvm::ArrayRef<Expr*> state, llvm::function_ref<void(Expr index)> body) {
  if (count == 0) return;
  HloBuilder& b = state[0]->builder();
  Assign(state, b.For(count, ValuesOf(state), [&](mlir::Value index, mlir::ValueRange arguments) {
    Assign(state, arguments);
    body({b, index});
    return ValuesOf(state);
  }));
}

}  // namespace graphcc::hlo
