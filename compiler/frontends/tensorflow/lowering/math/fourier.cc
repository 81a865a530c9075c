// Fourier transforms over the last one, two or three dimensions.

#include "compiler/frontends/tensorflow/lowering/math/families.h"
#include "compiler/frontends/tensorflow/lowering/math/formulas.h"

namespace graphcc::tf {
namespace {

using hlo::FftType;
using mlir::Type;

template <FftType type, int kRank>
Lowered LowerComplex(const Site& site) {
  if (failed(site.CheckRank(0, kRank))) return mlir::failure();
  const Value x = site.inputs[0];
  return site.b.create<hlo::FftOp>(x, type, ShapeOf(x).take_back(kRank)).getResult();
}

// The type of a real transform's signal, which attributes give for the result.
FailureOr<Type> SignalType(const Site& site, FftType type) {
  const FailureOr<Type> result =
      site.ElementType(type == FftType::RFFT ? "Tcomplex" : "Treal", site.b.getF32Type());
  if (failed(result)) return mlir::failure();
  const Type part = hlo::ComponentType(*result);
  if (part.isF32() || part.isF64()) return part;
  return site.Error() << "cannot give " << *result;
}

// The input is cropped, or padded with zeros, to fit `fft_length`.
template <FftType type, int kRank>
Lowered LowerReal(const Site& site) {
  if (failed(site.CheckRank(0, kRank)) || failed(site.CheckInputShape(1, {kRank}))) {
    return mlir::failure();
  }
  const FailureOr<Dims> lengths = site.KnownShape(1);
  const FailureOr<Type> real = SignalType(site, type);
  if (failed(lengths) || failed(real)) return mlir::failure();
  const Dims signal = hlo::Join(ShapeOf(site.inputs[0]).drop_back(kRank), *lengths);
  if (failed(site.CheckShape(signal))) return mlir::failure();
  Dims spectrum = signal;
  if (signal.back() > 0) spectrum.back() = signal.back() / 2 + 1;

  const bool is_forward = type == FftType::RFFT;
  Expr x = Cast(InputExpr(site, 0), is_forward ? *real : mlir::ComplexType::get(*real));
  for (const auto [dimension, size] : llvm::enumerate(is_forward ? signal : spectrum)) {
    x = Resize(x, static_cast<int64_t>(dimension), size);
  }
  return site.b.create<hlo::FftOp>(x.value(), type, *lengths).getResult();
}

constexpr Lowering kLowerings[] = {
    {"FFT", "c", LowerComplex<FftType::FFT, 1>},
    {"FFT2D", "c", LowerComplex<FftType::FFT, 2>},
    {"FFT3D", "c", LowerComplex<FftType::FFT, 3>},
    {"IFFT", "c", LowerComplex<FftType::IFFT, 1>},
    {"IFFT2D", "c", LowerComplex<FftType::IFFT, 2>},
    {"IFFT3D", "c", LowerComplex<FftType::IFFT, 3>},
    {"IRFFT", "ci", LowerReal<FftType::IRFFT, 1>},
    {"IRFFT2D", "ci", LowerReal<FftType::IRFFT, 2>},
    {"IRFFT3D", "ci", LowerReal<FftType::IRFFT, 3>},
    {"RFFT", "fi", LowerReal<FftType::RFFT, 1>},
    {"RFFT2D", "fi", LowerReal<FftType::RFFT, 2>},
    {"RFFT3D", "fi", LowerReal<FftType::RFFT, 3>},
};

}  // namespace

llvm::ArrayRef<Lowering> FourierLowerings() { return kLowerings; }

}  // namespace graphcc::tf
