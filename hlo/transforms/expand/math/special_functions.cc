// coefficients.h states each approximation and its range. Zeros of a function are factored out of
// its approximation, so that the error near them stays relative.

#include "hlo/transforms/expand/math/special_functions.h"

#include <cmath>
#include <limits>
#include <numbers>

#include "hlo/transforms/expand/math/coefficients.h"
#include "hlo/transforms/expand/math/primitives.h"
#include "llvm/ADT/ArrayRef.h"

namespace graphcc::hlo::math {
namespace {

using std::numbers::pi;
using Table = llvm::ArrayRef<double>;

constexpr double kStirlingOffset = 0.4189385332046727418;  // (ln(2 pi) - 1) / 2

// The polynomial of the precision of `x`.
Expr Fit(Expr x, Table f32, Table f64) { return Polynomial(x, IsF64(x) ? f64 : f32); }

Expr IsWhole(Expr x) { return x == Floor(x); }
Expr IsEven(Expr x) { return IsWhole(0.5 * x); }

// |sin(pi x)| / pi
Expr AbsSinPi(Expr x) {
  const Expr r = Abs(x - Round(x));
  const Expr square = Square(r);
  return r + r * square * Fit(square, kSinPiF32, kSinPiF64);
}

Expr PositiveDigamma(Expr x) {
  const Table root = IsF64(x) ? kDigammaRootF64 : kDigammaRootF32;
  const Expr ratio =
      Fit(x, kDigammaF32, kDigammaF64) / Fit(x, kDigammaF32Divisor, kDigammaF64Divisor);
  const Expr inverse = 1 / x;
  const Expr tail = 0.5 + inverse * Fit(Square(inverse), kDigammaTailF32, kDigammaTailF64);
  return Where(x < kGammaAsymptoticFrom, (x - root[0] - root[1]) * ratio / x,
               Log(x) - inverse * tail);
}

// Exact as long as an f64 can be.
Expr Factorial(Expr n) {
  constexpr int kLargestExact = 22;
  Expr product = FullLike(n, 1);
  for (int k = 2; k <= kLargestExact; ++k) product = Where(n >= k, product * k, product);
  return Where(n <= kLargestExact, product, Exp(Lgamma(n + 1)));
}

// Sums (q + k)^-x over k, for positive q: some terms one by one, and the rest by the
// Euler-Maclaurin formula. Works in f64, but only as hard as the final result needs.
Expr PositiveZeta(Expr x, Expr q, bool for_f64) {
  const int terms = for_f64 ? 8 : 3;
  const Table corrections = Table(kEulerMaclaurin).take_front(for_f64 ? 10 : 6);
  const auto term = [&](Expr base) { return for_f64 ? Pow(base, -x) : Exp(-x * Log(base)); };

  const Expr start = q + terms;
  const Expr inverse_square = 1 / Square(start);
  Expr series = corrections.back();
  for (int k = static_cast<int>(corrections.size()) - 1; k > 0; --k) {
    series = corrections[k - 1] + series * ((x + (2 * k - 1)) * (x + 2 * k) * inverse_square);
  }
  // start^(1 - x), since start^-x may underflow long before the sum does.
  const Expr power = for_f64 ? Pow(start, 1 - x) : Exp((1 - x) * Log(start));
  Expr sum = Where(power == 0, 0, power * (1 / (x - 1) + (0.5 + x / start * series) / start));
  for (int k = terms - 1; k >= 0; --k) sum = sum + term(q + k);
  return sum;
}

// For a negative q, the terms up to zero are those of two other sums, mirrored.
Expr ZetaInF64(Expr x, Expr q, bool for_f64) {
  x = Min(x, std::numeric_limits<double>::max());
  const Expr above = PositiveZeta(x, Where(q < 0, q - Floor(q), q), for_f64);
  const Expr mirrored = PositiveZeta(x, Ceil(q) - q, for_f64);
  const Expr beyond = PositiveZeta(x, 1 - q, for_f64);
  const Expr is_even = IsEven(x);
  const Expr negative = Where(is_even, above + mirrored - beyond, above - mirrored + beyond);
  const Expr at_pole = Where(is_even, INFINITY, FullLike(x, NAN));
  const Expr not_positive = Where(IsWhole(q), at_pole, Where(IsWhole(x), negative, NAN));
  return Where(x == 1, INFINITY, Where(x < 1, NAN, Where(q <= 0, not_positive, above)));
}

}  // namespace

// With a = |x|, gamma(a) = gamma(1 + a) / a, and |gamma(-a)| = pi / |a gamma(a) sin(pi a)|.
Expr Lgamma(Expr x) {
  const Expr a = Abs(x);
  const Expr is_small = a < 1;
  const Expr t = Where(is_small, a, a - 1);
  const Expr fitted =
      t * (t - 1) * (Fit(t, kLgammaF32, kLgammaF64) / Fit(t, kLgammaF32Divisor, kLgammaF64Divisor));
  const Expr log = Log(a);
  const Expr inverse = 1 / a;
  const Expr stirling =
      (a - 0.5) * (log - 1) +
      (inverse * Fit(Square(inverse), kStirlingF32, kStirlingF64) + kStirlingOffset);
  // lgamma(1 + a) for a small `a`, and otherwise lgamma(a).
  const Expr shifted = Where(a < kGammaAsymptoticFrom, fitted, stirling);
  const Expr positive = Where(is_small, shifted - log, Where(a == 1, 0, shifted));
  const Expr negative = -Log(Max(a, 1) * AbsSinPi(a)) - shifted;
  return Where(x < 0, Where(IsWhole(x), INFINITY, negative), positive);
}

// digamma(x) = digamma(1 - x) - pi / tan(pi x)
Expr Digamma(Expr x) {
  const Expr is_reflected = x <= 0;
  const Expr positive = PositiveDigamma(Where(is_reflected, 1 - x, x));
  const Expr r = x - Round(x);
  const Expr cotangent = CopySign(pi * AbsSinPi(0.5 - Abs(r)) / AbsSinPi(r), r);
  return Where(is_reflected, Where(IsWhole(x), NAN, positive - cotangent), positive);
}

// (-1)^(n + 1) n! zeta(n + 1, x)
Expr Polygamma(Expr n, Expr x) {
  const Expr order = ToF64(n) + 1;
  const Expr factorial = Factorial(ToF64(n));
  const Expr derivative =
      Where(IsEven(order), factorial, -factorial) * ZetaInF64(order, ToF64(x), IsF64(x));
  return Where(n == 0, Digamma(x), Where(IsWhole(n) & (n > 0), Cast(derivative, x.element()), NAN));
}

Expr Zeta(Expr x, Expr q) { return Cast(ZetaInF64(ToF64(x), ToF64(q), IsF64(x)), x.element()); }

// XLA rounds x^2 too. That costs digits near 1, but normal random numbers must agree with XLA's.
Expr ErfInv(Expr x) {
  const Expr w = -Log1p(-Square(x));
  const Expr excess =
      w * Fit(w, kErfInvF32, kErfInvF64) / Fit(w, kErfInvF32Divisor, kErfInvF64Divisor);
  return x * Where(w == INFINITY, w, excess + 0.5 / std::numbers::inv_sqrtpi);
}

Expr BesselI1eOfMagnitude(Expr a) {
  const Expr near = a * (Fit(Square(a), kBesselI1F32, kBesselI1F64) * Exp(-a));
  const Expr far = Fit(1 / a, kBesselI1TailF32, kBesselI1TailF64) / Sqrt(a);
  return Where(a < kBesselAsymptoticFrom, near, far);
}

Expr BesselI1e(Expr x) { return CopySign(BesselI1eOfMagnitude(Abs(x)), x); }

}  // namespace graphcc::hlo::math
