// `hlo.dft` takes a batch of signals that fit in cache and whose length has only small factors.
//
// Any other length r * m is viewed as [r, m]: transform along r, multiply element [k, j] by a root
// of unity to the power k * j, transpose, and transform along m. That also makes a batch out of a
// lone signal. A large prime length becomes a convolution instead (Bluestein).

#include "hlo/transforms/expand/fft/transforms.h"

#include <bit>
#include <cmath>
#include <complex>
#include <utility>

#include "hlo/ir/plan_ops.h"
#include "hlo/literal/constants.h"
#include "hlo/literal/literal.h"
#include "hlo/literal/scalar.h"
#include "hlo/transforms/expand/fft/tables.h"

namespace graphcc::hlo::fft {
namespace {

// The code for a prime factor grows with its square.
constexpr int64_t kMaxPrime = 31;
constexpr int64_t kMaxDirectLength = 4096;
// Signals are transformed side by side, and this many fill a vector.
constexpr int64_t kFullBatch = 8;

using Entries = llvm::function_ref<Complex(int64_t index)>;

// Entries in row-major order, as complex numbers with the precision of `like`.
Literal Tabulate(Expr like, llvm::ArrayRef<int64_t> shape, Entries entry) {
  const mlir::Type element = mlir::ComplexType::get(ComponentType(like.element()));
  const ScalarType type(element);
  MutableLiteral literal(mlir::RankedTensorType::get(shape, element));
  for (int64_t i = 0, count = Product(shape); i < count; ++i) {
    type.Store(type.FromComplex(entry(i)), literal.bytes(), i);
  }
  return std::move(literal).Finish();
}

Expr Constant(HloBuilder& b, const Literal& literal) {
  return {b, CreateConstant(b, b.getLoc(), literal)};
}

// Multiplies element `i` of each signal by `factor(i)`.
Expr Scale(Expr x, Entries factor) {
  return x * Constant(x.builder(), Tabulate(x, {1, x.size(1), 1}, factor));
}

Expr SwapParts(Expr x) {
  const Expr imag = Imag(x);
  return MakeComplex(imag, Real(x));
}

bool IsDirect(Expr x, int64_t length) {
  const bool has_batch = x.size(0) * x.size(2) >= kFullBatch;
  return length <= (has_batch ? kMaxDirectLength : kFullBatch * kFullBatch - 1) &&
         (length == 1 || PrimeFactors(length).back() <= kMaxPrime);
}

// Real or complex signals of `length`, to or from their spectra, which gives `result_length`.
Expr Direct(Expr x, int64_t length, int64_t result_length, bool to_real = false) {
  const int64_t outer = x.size(0);
  const int64_t inner = x.size(2);
  if (inner > 1 && inner < kFullBatch && outer > 1) {
    x = Reshape(Transpose(x, {0, 2, 1}), {outer * inner, x.size(1), 1});
    x = Direct(x, length, result_length, to_real);
    return Transpose(Reshape(x, {outer, inner, result_length}), {0, 2, 1});
  }
  HloBuilder& b = x.builder();
  HloBuilder::Values parts = {Real(x).value()};
  if (x.is_complex()) parts.push_back(Imag(x).value());
  const mlir::RankedTensorType part = TensorTypeOf(parts[0]);
  const Literal roots = Tabulate(x, length, [&](int64_t k) { return RootOfUnity(-k, length); });
  const llvm::SmallVector<mlir::Type> types(to_real ? 1 : 2,
                                            part.clone({outer, result_length, inner}));
  auto op =
      b.create<DftOp>(types, parts, Constant(b, roots.WithType(part.clone({length, 2}))).value());
  const Expr first = x.With(op.getResult(0));
  return to_real ? first : MakeComplex(first, x.With(op.getResult(1)));
}

// Since 2jk = j^2 + k^2 - (k - j)^2, the transform is a convolution between two scalings.
Expr ByConvolution(Expr x) {
  const int64_t n = x.size(1);
  const int64_t padded = std::bit_ceil<uint64_t>(2 * n - 1);
  const Table chirp = Chirp(n);
  Table filter(padded);
  for (int64_t k = 0; k < n; ++k) {
    filter[k] = filter[(padded - k) % padded] = std::conj(chirp[k]) / static_cast<double>(padded);
  }
  filter = Spectrum(std::move(filter));

  const auto chirp_at = [&](int64_t k) { return chirp[k]; };
  x = Forward(Resize(Scale(x, chirp_at), 1, padded));
  x = Inverse(Scale(x, [&](int64_t k) { return filter[k]; }));
  return Scale(Resize(x, 1, n), chirp_at);
}

Expr InTwoSteps(Expr x, int64_t first) {
  const Dims shape(x.shape());
  const int64_t second = shape[1] / first;
  x = Reshape(Forward(Reshape(x, {shape[0], first, second * shape[2]})), shape);
  x = Scale(x, [&](int64_t i) { return RootOfUnity(-(i / second) * (i % second), shape[1]); });
  x = Transpose(Reshape(x, {shape[0], first, second, shape[2]}), {0, 2, 1, 3});
  return Reshape(Forward(Reshape(x, {shape[0], second, first * shape[2]})), shape);
}

// Converts between the spectrum of a real signal of even length n and that of the complex signal
// of length n / 2 which interleaves to it. `x` has elements 0 to n / 2.
Expr MixWithMirror(Expr x, int sign, double scale) {
  const int64_t n = 2 * (x.size(1) - 1);
  const Expr mirror = Conj(Reverse(x, 1));
  const Expr sum = (x + mirror) * FullLike(Real(x), scale);
  return sum + Scale(x - mirror, [&](int64_t k) {
           return Complex(0, sign * scale) * RootOfUnity(sign * k, n);
         });
}

// The zeroth coefficient of a real signal is real, and so is the middle one of an even length.
Expr DropImpossibleParts(Expr spectrum, int64_t length) {
  const Expr k = Indices(spectrum, 1);
  const Expr real = Real(spectrum);
  return MakeComplex(real, Where((k == 0) | (2 * k == length), 0, Imag(spectrum)));
}

}  // namespace

Expr Forward(Expr x) {
  const int64_t length = x.size(1);
  if (length == 1) return x;
  if (IsDirect(x, length)) return Direct(x, length, length);
  const int64_t prime = PrimeFactors(length).back();
  if (prime == length) return ByConvolution(x);
  auto first = static_cast<int64_t>(std::sqrt(length));
  while (length % first != 0) --first;
  return InTwoSteps(x, prime > kMaxPrime ? prime : first);
}

Expr Inverse(Expr x) { return SwapParts(Forward(SwapParts(x))); }

Expr RealToSpectrum(Expr x) {
  const int64_t length = x.size(1);
  const int64_t half = length / 2;
  if (length % 2 != 0) {
    return DropImpossibleParts(Resize(Forward(MakeComplex(x, Imag(x))), 1, half + 1), length);
  }
  if (IsDirect(x, half)) return Direct(x, length, half + 1);
  const Expr even = Slice(x, 1, 0, length, 2);
  x = Forward(MakeComplex(even, Slice(x, 1, 1, length, 2)));
  x = MixWithMirror(Concatenate({x, Slice(x, 1, 0, 1)}, 1), -1, 0.5);
  return DropImpossibleParts(x, length);
}

Expr SpectrumToReal(Expr spectrum, int64_t length) {
  const int64_t half = length / 2;
  if (length % 2 == 0 && IsDirect(spectrum, half)) {
    return Direct(spectrum, length, length, /*to_real=*/true);
  }
  Expr x = DropImpossibleParts(spectrum, length);
  if (length % 2 != 0) {
    return Real(Inverse(Concatenate({x, Conj(Reverse(Slice(x, 1, 1, half + 1), 1))}, 1)));
  }
  x = Inverse(Resize(MixWithMirror(x, 1, 1), 1, half));
  x = Reshape(x, {x.size(0), half, 1, x.size(2)});
  return Reshape(Concatenate({Real(x), Imag(x)}, 2), {x.size(0), length, x.size(3)});
}

}  // namespace graphcc::hlo::fft
