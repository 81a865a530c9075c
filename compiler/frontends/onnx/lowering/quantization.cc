// Linear quantization: real = (quantized - zero_point) * scale.

#include <algorithm>

#include "compiler/frontends/onnx/lowering/casts.h"
#include "compiler/frontends/onnx/lowering/convolution.h"
#include "compiler/frontends/onnx/lowering/formulas.h"
#include "compiler/frontends/onnx/lowering/table.h"
#include "compiler/frontends/onnx/lowering/windows.h"
#include "hlo/builder/broadcast.h"
#include "hlo/builder/contractions.h"
#include "hlo/builder/convolution.h"
#include "hlo/builder/image.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::onnx {
namespace {

// In a type that holds any difference of two such numbers.
Expr Unpacked(Expr quantized) {
  mlir::Builder& b = quantized.builder();
  return Cast(quantized,
              hlo::IsFloat(quantized.element()) ? mlir::Type(b.getF32Type()) : b.getI32Type());
}

// `scaled` is the real number over the scale. A null `zero_point` is zero.
Expr Quantize(Expr scaled, Value zero_point, mlir::Type element, bool saturate = true) {
  Expr y = Widened(scaled);
  if (hlo::IsInteger(element)) y = Apply<hlo::RoundNearestEvenOp>(y);
  // Subtracting from zero twice keeps the sign of a zero.
  if (zero_point) y = y - (0 - Cast(y.With(zero_point), y.element()));
  return saturate ? SaturatingCast(y, element) : Cast(y, element);
}

// A scale or zero point, as a scalar or with the shape of the first input. Null if left out.
FailureOr<Value> Parameter(const Site& site, size_t input) {
  const Value given = site.Input(input);
  if (!given) return given;
  const int64_t block = site.Int("block_size");
  if (block < 0) return site.Error() << "has the negative block_size " << block;
  if (hlo::Product(ShapeOf(given)) == 1 && RankOf(given) <= 1 && block == 0) {
    return site.ScalarInput(input);
  }
  const Ints shape = ShapeOf(site.inputs[0]);
  const int64_t rank = std::ssize(shape);
  const FailureOr<int64_t> axis = site.Axis(site.Int("axis", 1), rank);
  if (failed(axis)) return mlir::failure();
  const int64_t length = shape[*axis];
  if (block == 0) {
    if (failed(site.CheckInputShape(input, length))) return mlir::failure();
    return site.b.Broadcast(given, shape, *axis);
  }
  Dims blocks(shape);
  blocks[*axis] = llvm::divideCeilSigned(length, block);
  if (failed(site.CheckInputShape(input, blocks))) return mlir::failure();
  Dims repeated = blocks;
  repeated.insert(repeated.begin() + *axis + 1, std::min(block, length));
  blocks[*axis] *= repeated[*axis + 1];
  const Value spread =
      site.b.Broadcast(given, repeated, hlo::DimensionsExcept(rank + 1, *axis + 1));
  return site.b.SliceInDim(site.b.Reshape(spread, blocks), *axis, 0, length);
}

// The type that a scale computes in. Integers and bare exponents have no arithmetic of their own.
mlir::Type ArithmeticType(const Site& site) {
  const mlir::Type scale = ElementTypeOf(site.inputs[1]);
  return hlo::IsFloat(scale) && hlo::BitWidth(scale) >= 16 ? scale : site.b.getF32Type();
}

Lowered LowerQuantizeLinear(const Site& site) {
  const mlir::Type implied =
      site.Input(2) ? ElementTypeOf(site.inputs[2]) : site.b.getIntegerType(8, /*isSigned=*/false);
  const FailureOr<mlir::Type> element = site.ElementType("output_dtype", implied);
  const FailureOr<mlir::Type> precision = site.ElementType("precision", ArithmeticType(site));
  const FailureOr<Value> scale = Parameter(site, 1);
  if (failed(element) || failed(precision) || failed(scale)) return mlir::failure();
  const FailureOr<Value> zero_point = Parameter(site, 2);
  if (failed(zero_point)) return mlir::failure();
  if (!hlo::IsFloat(*precision)) return site.Error() << "cannot divide in " << *precision;
  if (hlo::BitWidth(*element) > 16 || hlo::IsBoolean(*element)) {
    return site.Error() << "cannot quantize to " << *element;
  }
  if (*zero_point && *element != implied) {
    return site.Error() << "has output_dtype " << *element << ", but a zero point of " << implied;
  }
  const Expr x = Cast(InputExpr(site, 0), *precision);
  const Expr scaled = x / Cast(x.With(*scale), *precision);
  return Quantize(scaled, *zero_point, *element, site.Flag("saturate", true)).value();
}

Lowered LowerDequantizeLinear(const Site& site) {
  const FailureOr<mlir::Type> element = site.ElementType("output_dtype", ArithmeticType(site));
  const FailureOr<Value> scale = Parameter(site, 1);
  if (failed(element) || failed(scale)) return mlir::failure();
  const FailureOr<Value> zero_point = Parameter(site, 2);
  if (failed(zero_point)) return mlir::failure();
  if (!hlo::IsFloat(*element)) return site.Error() << "cannot dequantize to " << *element;
  Expr x = Unpacked(InputExpr(site, 0));
  if (*zero_point) x = x - Unpacked(x.With(*zero_point));
  const mlir::Type f32 = site.b.getF32Type();
  return Cast(Cast(x, f32) * Cast(x.With(*scale), f32), *element).value();
}

Lowered LowerDynamicQuantizeLinear(const Site& site) {
  const Expr x = InputExpr(site, 0);
  const Dims all = hlo::Sequence(0, std::ssize(x.shape()));
  const Expr min = Reshape(MinOver(x, all, 0), {});
  const Expr max = Reshape(MaxOver(x, all, 0), {});
  const Expr scale = Where(max == min, 1, (max - min) / 255);
  const mlir::Type byte = site.b.getIntegerType(8, /*isSigned=*/false);
  const Value zero_point = Quantize(-min / scale, nullptr, byte).value();
  return Values{Quantize(x / scale, zero_point, byte).value(), scale.value(), zero_point};
}

// One side of a quantized matrix product.
class Factor {
 public:
  Factor(const Site& site, size_t input, bool is_left)
      : site_(site), matrix_(site.inputs[input]), is_left_(is_left) {}

  // A parameter that is the same along the contracted dimension, with the rank of the matrix.
  FailureOr<Expr> Parameter(size_t input) const {
    Value given = site_.inputs[input];
    const int64_t rank = RankOf(matrix_);
    if (rank == 0 || hlo::Product(ShapeOf(given)) == 1) {
      const FailureOr<Value> scalar = site_.ScalarInput(input);
      if (failed(scalar)) return mlir::failure();
      return Expr(site_.b, *scalar);
    }
    if (is_left_ && RankOf(given) == 1) given = site_.b.Reshape(given, {ShapeOf(given)[0], 1});
    const int64_t contracted = std::max<int64_t>(rank - (is_left_ ? 1 : 2), 0);
    const FailureOr<Value> spread =
        BroadcastInput(site_, input, given, hlo::KeptShape(ShapeOf(matrix_), contracted));
    if (failed(spread)) return mlir::failure();
    return Expr(site_.b, *spread);
  }

  FailureOr<Expr> LessZeroPoint(size_t input) const {
    const Expr matrix = Unpacked({site_.b, matrix_});
    if (!site_.Input(input)) return matrix;
    const FailureOr<Expr> zero_point = Parameter(input);
    if (failed(zero_point)) return mlir::failure();
    return matrix - Unpacked(*zero_point);
  }

  // The scale of each element of the product with `other`, up to broadcasting.
  FailureOr<Value> Scale(size_t input, const Factor& other) const {
    const FailureOr<Expr> scale = Parameter(input);
    if (failed(scale)) return mlir::failure();
    Dims shape(scale->shape());
    if (!shape.empty() && RankOf(other.matrix_) == 1) {
      shape.erase(shape.end() - (is_left_ ? 1 : 2));
    }
    return Reshape(Widened(*scale), shape).value();
  }

 private:
  const Site& site_;
  Value matrix_;
  bool is_left_;
};

FailureOr<Value> Multiply(const Site& site, FailureOr<Expr> lhs, FailureOr<Expr> rhs) {
  if (failed(lhs) || failed(rhs)) return mlir::failure();
  const mlir::Type type = hlo::IsFloat(lhs->element()) ? lhs->element() : rhs->element();
  return hlo::BatchedMatMul(site.b, Cast(*lhs, type).value(), Cast(*rhs, type).value(),
                            [&] { return site.Error(); });
}

Lowered LowerMatMulInteger(const Site& site) {
  const FailureOr<Expr> lhs = Factor(site, 0, /*is_left=*/true).LessZeroPoint(2);
  return Multiply(site, lhs, Factor(site, 1, /*is_left=*/false).LessZeroPoint(3));
}

Lowered LowerQLinearMatMul(const Site& site) {
  const Factor left(site, 0, /*is_left=*/true);
  const Factor right(site, 3, /*is_left=*/false);
  const FailureOr<Expr> lhs = left.LessZeroPoint(2);
  const FailureOr<Value> sums = Multiply(site, lhs, right.LessZeroPoint(5));
  if (failed(sums)) return mlir::failure();
  const FailureOr<Value> left_scale = left.Scale(1, right);
  const FailureOr<Value> right_scale = right.Scale(4, left);
  const FailureOr<Value> scale = site.ScalarInput(6);
  const FailureOr<Value> zero_point = site.ScalarInput(7);
  if (failed(left_scale) || failed(right_scale) || failed(scale) || failed(zero_point)) {
    return mlir::failure();
  }
  const Expr y = Cast(Expr(site.b, *sums), site.b.getF32Type());
  const auto spread = [&](Value x) { return y.With(hlo::BroadcastTo(site.b, x, y.shape())); };
  const Expr factor = spread(*left_scale) * spread(*right_scale) / Widened(y.With(*scale));
  return Quantize(y * factor, *zero_point, ElementTypeOf(*zero_point)).value();
}

// A scale or a zero point, for the whole of `like` or along one of its axes, in its shape and
// type.
FailureOr<Value> ConvolutionParameter(const Site& site, size_t input, Value like,
                                      int64_t axis = -1) {
  hlo::HloBuilder& b = site.b;
  if (!site.Input(input)) return b.ZerosLike(like);
  if (axis >= 0 && ShapeOf(site.inputs[input]) == Ints(ShapeOf(like)[axis])) {
    return b.Broadcast(b.Convert(site.inputs[input], ElementTypeOf(like)), ShapeOf(like), axis);
  }
  const FailureOr<Value> scalar = site.ScalarInput(input);
  if (failed(scalar)) return mlir::failure();
  return b.BroadcastLike(b.Convert(*scalar, ElementTypeOf(like)), like);
}

// The i32 convolution of input 0, less its zero point, so that padding stands for a real zero.
FailureOr<Value> ConvolveIntegers(const Site& site, size_t x_zero_point, size_t weights,
                                  size_t w_zero_point) {
  hlo::HloBuilder& b = site.b;
  const FailureOr<hlo::Window> window = ReadConvolution(site, weights);
  if (failed(window)) return mlir::failure();
  const Value x = b.Convert(site.inputs[0], b.getI32Type());
  const Value w = b.Convert(site.inputs[weights], b.getI32Type());
  const FailureOr<Value> x_zero = ConvolutionParameter(site, x_zero_point, x);
  const FailureOr<Value> w_zero = ConvolutionParameter(site, w_zero_point, w, 0);
  if (failed(x_zero) || failed(w_zero)) return mlir::failure();
  return hlo::Convolve(b, b.Sub(x, *x_zero), b.Sub(w, *w_zero), *window, site.Int("group"),
                       kChannels);
}

Lowered LowerConvInteger(const Site& site) { return ConvolveIntegers(site, 2, 1, 3); }

Lowered LowerQLinearConv(const Site& site) {
  hlo::HloBuilder& b = site.b;
  FailureOr<Value> sums = ConvolveIntegers(site, 2, 3, 5);
  if (succeeded(sums)) sums = AddBias(site, *sums, 8);
  if (failed(sums)) return mlir::failure();
  const Value real = b.Convert(*sums, b.getF32Type());
  const Value channels = b.Splat(hlo::TensorTypeOf(real).clone(ShapeOf(real)[1]), 0);
  const FailureOr<Value> x_scale = ConvolutionParameter(site, 1, channels);
  const FailureOr<Value> w_scale = ConvolutionParameter(site, 4, channels, 0);
  const FailureOr<Value> y_scale = ConvolutionParameter(site, 6, channels);
  const FailureOr<Value> y_zero = ConvolutionParameter(site, 7, real);
  if (failed(x_scale) || failed(w_scale) || failed(y_scale) || failed(y_zero)) {
    return mlir::failure();
  }
  const Value scale =
      hlo::PerChannel(b, b.Div(b.Mul(*x_scale, *w_scale), *y_scale), real, kChannels);
  const Value y = b.Add(b.RoundNearestEven(b.Mul(real, scale)), *y_zero);
  return b.Convert(y, ElementTypeOf(site.inputs[7]));  // Saturates.
}

constexpr Lowering kRows[] = {
    {"ConvInteger", LowerConvInteger},
    {"DequantizeLinear", LowerDequantizeLinear},
    {"DynamicQuantizeLinear", LowerDynamicQuantizeLinear},
    {"MatMulInteger", LowerMatMulInteger},
    {"QLinearConv", LowerQLinearConv},
    {"QLinearMatMul", LowerQLinearMatMul},
    {"QuantizeLinear", LowerQuantizeLinear},
};

}  // namespace

llvm::ArrayRef<Lowering> QuantizationLowerings() { return kRows; }

}  // namespace graphcc::onnx
