#include "backends/common/algorithms/butterflies.h"

#include "hlo/transforms/expand/fft/tables.h"

namespace graphcc::codegen {
namespace {

using Points = std::vector<ComplexLanes>;

ComplexLanes QuarterTurn(ComplexLanes x) { return {x.im, -x.re}; }  // Times -i.

// x * exp(-2 pi i k / n)
ComplexLanes Turn(ComplexLanes x, int64_t k, int64_t n) {
  if (4 * k % n != 0) {
    const std::complex<double> root = hlo::fft::RootOfUnity(-k, n);
    return x * ComplexLanes{ConstantLike(x.re, root.real()), ConstantLike(x.re, root.imag())};
  }
  for (int64_t i = 0; i < 4 * k / n; ++i) x = QuarterTurn(x);
  return x;
}

ComplexLanes AddMultiple(ComplexLanes sum, ComplexLanes x, double factor) {
  return {MulAdd(x.re, factor, sum.re), MulAdd(x.im, factor, sum.im)};
}

// Points j and n - j have conjugate roots, so their sum meets only cosines and their difference
// only sines.
Points OddButterfly(const Points& x) {
  const int64_t n = std::ssize(x);
  Points y(n, x[0]);
  Points sums;
  Points differences;
  for (int64_t j = 1; j <= n / 2; ++j) {
    sums.push_back(x[j] + x[n - j]);
    differences.push_back(x[j] - x[n - j]);
    y[0] = y[0] + sums.back();
  }
  for (int64_t k = 1; k <= n / 2; ++k) {
    const double first_sine = hlo::fft::RootOfUnity(k, n).imag();
    ComplexLanes even = x[0];
    ComplexLanes odd = {differences[0].re * first_sine, differences[0].im * first_sine};
    for (int64_t j = 1; j <= n / 2; ++j) {
      const std::complex<double> root = hlo::fft::RootOfUnity(j * k, n);
      even = AddMultiple(even, sums[j - 1], root.real());
      if (j > 1) odd = AddMultiple(odd, differences[j - 1], root.imag());
    }
    y[k] = even + QuarterTurn(odd);
    y[n - k] = even - QuarterTurn(odd);
  }
  return y;
}

}  // namespace

Points Butterfly(const Points& x) {
  const int64_t n = std::ssize(x);
  if (n == 2) return {x[0] + x[1], x[0] - x[1]};
  const int64_t radix = hlo::fft::PrimeFactors(n).front();
  if (radix == n) return OddButterfly(x);

  std::vector<Points> parts(radix);
  for (int64_t j = 0; j < n; ++j) parts[j % radix].push_back(x[j]);
  for (Points& part : parts) part = Butterfly(part);
  Points y = x;
  for (int64_t k = 0; k < n / radix; ++k) {
    Points column;
    for (int64_t j = 0; j < radix; ++j) column.push_back(Turn(parts[j][k], j * k, n));
    column = Butterfly(column);
    for (int64_t j = 0; j < radix; ++j) y[j * n / radix + k] = column[j];
  }
  return y;
}

PointPair MixPair(ComplexLanes x, ComplexLanes y, ComplexLanes root, bool is_inverse) {
  const auto before = [&](ComplexLanes z) {
    return is_inverse ? z : ComplexLanes{z.re * 0.5, z.im * 0.5};
  };
  const auto after = [&](ComplexLanes z) { return is_inverse ? ComplexLanes{z.im, z.re} : z; };
  x = before(x);
  const ComplexLanes mirror = Conjugate(before(y));
  const ComplexLanes odd = (x - mirror) * ComplexLanes{root.im, is_inverse ? root.re : -root.re};
  return {after(x + mirror + odd), after(Conjugate(x + mirror - odd))};
}

PointPair MixEnds(Lanes x, Lanes y, bool is_inverse) {
  const Lanes zero = ConstantLike(x, 0);
  return {is_inverse ? ComplexLanes{x - y, x + y} : ComplexLanes{x + y, zero}, {x - y, zero}};
}

}  // namespace graphcc::codegen
