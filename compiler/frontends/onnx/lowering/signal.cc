// Fourier transforms and their windows. A signal's last dimension holds a real number, or the two
// parts of a complex one.

#include <numbers>

#include "compiler/frontends/onnx/lowering/formulas.h"
#include "compiler/frontends/onnx/lowering/table.h"
#include "hlo/builder/indexing.h"
#include "hlo/ir/ops.h"

namespace graphcc::onnx {
namespace {

using hlo::FftType;

// The first input without its last dimension: real or complex.
FailureOr<Expr> ReadSignal(const Site& site) {
  if (failed(site.CheckRank(0, 2))) return mlir::failure();
  const Expr x = WideInput(site, 0);
  const int64_t last = std::ssize(x.shape()) - 1;
  if (x.size(last) != 1 && x.size(last) != 2) {
    return site.Error() << "needs a last dimension of 1 or 2, but has "
                        << hlo::FormatType(site.inputs[0].getType());
  }
  return x.size(last) == 1 ? Reshape(x, x.shape().drop_back()) : lowering::PairsToComplex(x);
}

Value AsOutput(const Site& site, Expr y) {
  return LikeInput(site, y.is_complex() ? lowering::ComplexToPairs(y)
                                        : Reshape(y, hlo::Join(y.shape(), Dims{1})));
}

// Along the last dimension, which is first cut or padded to suit `length`.
FailureOr<Expr> Transform(const Site& site, Expr x, int64_t length) {
  const bool is_inverse = site.Flag("inverse");
  const bool is_onesided = site.Flag("onesided");
  if (length < 1) return site.Error() << "needs a positive length, not " << length;
  if (is_onesided && !is_inverse && x.is_complex()) {
    return site.Error() << "has onesided = 1, which needs a real signal";
  }
  if (failed(site.CheckShape(hlo::Join(x.shape().drop_back(), Dims{length, 2})))) {
    return mlir::failure();
  }
  const FftType type = is_onesided ? (is_inverse ? FftType::IRFFT : FftType::RFFT)
                                   : (is_inverse ? FftType::IFFT : FftType::FFT);
  x = Resize(x, std::ssize(x.shape()) - 1, type == FftType::IRFFT ? length / 2 + 1 : length);
  if (type != FftType::RFFT) x = Cast(x, mlir::ComplexType::get(hlo::ComponentType(x.element())));
  return x.With(site.b.create<hlo::FftOp>(x.value(), type, Dims{length}));
}

Lowered LowerDft(const Site& site) {
  const FailureOr<Expr> x = ReadSignal(site);
  if (failed(x)) return mlir::failure();
  const int64_t rank = std::ssize(x->shape());
  const FailureOr<int64_t> axis = site.KnownAxis(2, rank + 1, site.Int("axis", -2));
  if (failed(axis)) return mlir::failure();
  if (*axis == rank) return site.Error() << "cannot transform along the last dimension";
  const bool is_half = site.Flag("onesided") && site.Flag("inverse");
  const FailureOr<int64_t> length =
      site.KnownInt(1, is_half ? 2 * (x->size(*axis) - 1) : x->size(*axis));
  if (failed(length)) return mlir::failure();
  const Dims order = hlo::Join(hlo::DimensionsExcept(rank, *axis), Dims{*axis});
  const FailureOr<Expr> y = Transform(site, Transpose(*x, order), *length);
  if (failed(y)) return mlir::failure();
  return AsOutput(site, Transpose(*y, hlo::InversePermutation(order)));
}

Lowered LowerStft(const Site& site) {
  hlo::HloBuilder& b = site.b;
  if (failed(site.CheckRank(0, 2, 3)) || failed(site.CheckRank(2, 1, 1))) return mlir::failure();
  // PyTorch leaves out the last dimension of a real signal.
  const bool is_bare = RankOf(site.inputs[0]) == 2;
  const FailureOr<Expr> x = is_bare ? WideInput(site, 0) : ReadSignal(site);
  if (failed(x)) return mlir::failure();
  const Value window = site.Input(2);
  const FailureOr<int64_t> step = site.KnownInt(1);
  const FailureOr<int64_t> length = site.KnownInt(3, window ? ShapeOf(window)[0] : x->size(1));
  if (failed(step) || failed(length) || failed(site.CheckInputShape(2, *length))) {
    return mlir::failure();
  }
  if (*step < 1 || *length < 1 || *length > x->size(1)) {
    return site.Error() << "cannot take frames of length " << *length << " in steps of " << *step
                        << " from " << x->size(1) << " samples";
  }
  const Dims shape = {(x->size(1) - *length) / *step + 1, *length};
  if (failed(site.CheckShape(hlo::Join(Dims{x->size(0)}, shape)))) return mlir::failure();
  const auto type = mlir::RankedTensorType::get(shape, b.getI64Type());
  const Value samples = b.Add(b.Mul(b.Iota(type, 0), b.I64(*step)), b.Iota(type, 1));
  Expr frames(b, hlo::Take(b, x->value(), samples, 1));
  if (window) frames = frames * Reshape(Widened({b, window}), {1, 1, *length});
  const FailureOr<Expr> y = Transform(site, frames, *length);
  if (failed(y)) return mlir::failure();
  return AsOutput(site, *y);
}

// a0 - a1 cos(t) + a2 cos(2t), over one turn of t.
Lowered CosineWindow(const Site& site, double a0, double a1, double a2 = 0) {
  const FailureOr<int64_t> size = site.KnownInt(0);
  const FailureOr<mlir::Type> element = site.ElementType("output_datatype");
  if (failed(size) || failed(element) || failed(site.CheckShape(*size))) return mlir::failure();
  const auto period = static_cast<double>(site.Flag("periodic") ? *size : *size - 1);
  const Expr n(site.b, site.b.Iota(mlir::RankedTensorType::get(*size, site.b.getF64Type()), 0));
  const Expr t = 2 * std::numbers::pi * n / period;
  return Cast(a0 - a1 * Apply<hlo::CosineOp>(t) + a2 * Apply<hlo::CosineOp>(2 * t), *element)
      .value();
}

Lowered LowerBlackmanWindow(const Site& site) { return CosineWindow(site, 0.42, 0.5, 0.08); }
Lowered LowerHannWindow(const Site& site) { return CosineWindow(site, 0.5, 0.5); }
Lowered LowerHammingWindow(const Site& site) {
  return CosineWindow(site, site.Float("alpha", 25.0 / 46), site.Float("beta", 21.0 / 46));
}

// Triangles whose corners are evenly spaced on the mel scale, and rounded down to whole bins.
Lowered LowerMelWeightMatrix(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const FailureOr<int64_t> bands = site.KnownInt(0);
  const FailureOr<int64_t> length = site.KnownInt(1);
  const FailureOr<mlir::Type> element = site.ElementType("output_datatype");
  if (failed(bands) || failed(length) || failed(element) ||
      failed(site.CheckShape({*length, *bands}))) {
    return mlir::failure();
  }
  llvm::SmallVector<Expr> scalars;
  for (const size_t input : {2, 3, 4}) {
    const FailureOr<Value> scalar = site.ScalarInput(input);
    if (failed(scalar)) return mlir::failure();
    scalars.push_back(Cast(Expr(b, *scalar), b.getF64Type()));
  }
  const Expr sample_rate = scalars[0];
  const Expr low = Apply<hlo::Log1pOp>(scalars[1] / 700);
  const Expr step = (Apply<hlo::Log1pOp>(scalars[2] / 700) - low) / static_cast<double>(*bands + 2);

  const auto type = mlir::RankedTensorType::get({*length / 2 + 1, *bands}, b.getF64Type());
  const auto corner = [&](int offset) {
    const Expr band(b, b.Iota(type.clone({1, *bands}), 1));
    const Expr hertz = 700 * Apply<hlo::Expm1Op>(low + (band + offset) * step);
    return Apply<hlo::FloorOp>(static_cast<double>(*length + 1) * hertz / sample_rate);
  };
  const Expr bin(b, b.Iota(type, 0));
  const Expr left = corner(0), peak = corner(1), right = corner(2);
  const Expr slope =
      Where(bin < peak, (bin - left) / (peak - left), (right - bin) / (right - peak));
  return Cast(Where(bin == peak, 1, Where((bin > left) & (bin < right), slope, 0)), *element)
      .value();
}

constexpr Lowering kRows[] = {
    {"BlackmanWindow", LowerBlackmanWindow},   {"DFT", LowerDft},
    {"HammingWindow", LowerHammingWindow},     {"HannWindow", LowerHannWindow},
    {"MelWeightMatrix", LowerMelWeightMatrix}, {"STFT", LowerStft},
};

}  // namespace

llvm::ArrayRef<Lowering> SignalLowerings() { return kRows; }

}  // namespace graphcc::onnx
