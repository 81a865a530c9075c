// Special functions. Those that CHLO lacks are computed in f64, by the formulas of NIST's Digital
// Library of Mathematical Functions (DLMF).

#include <cmath>
#include <numbers>

#include "compiler/frontends/tensorflow/lowering/math/families.h"
#include "compiler/frontends/tensorflow/lowering/math/formulas.h"

namespace graphcc::tf {
namespace {

using hlo::math::Apply;
using hlo::math::Exp;
using hlo::math::Floor;
using hlo::math::Log;
using hlo::math::ToF64;
using std::numbers::pi;
using std::numbers::sqrt2;

Expr Lgamma(Expr x) { return Apply<chlo::LgammaOp>(x); }

// The x that a standard normal variable is below with probability `p`. In the tails 2p - 1 has too
// few digits, so Newton's method solves log(cdf(x)) = log(p) there.
Expr Ndtri(Expr probability) {
  const Expr p = ToF64(probability);
  const Expr tail = Min(p, 1 - p);
  const Expr exponent = -2 * Log(tail);
  Expr depth = Sqrt(exponent - Log(2 * pi * exponent));
  for (int step = 0; step < 3; ++step) {
    const Expr mass = 0.5 * Apply<chlo::ErfcOp>(depth / sqrt2);
    const Expr density = Exp(-0.5 * depth * depth) / std::sqrt(2 * pi);
    depth = depth + Log(mass / tail) * (mass / density);
  }
  depth = Where(tail == 0, INFINITY, depth);
  const Expr central = sqrt2 * Apply<chlo::ErfInvOp>(2 * p - 1);
  return Cast(Where(tail > 1e-3, central, Where(p < 0.5, -depth, depth)), probability.element());
}

// The power series (DLMF 10.25.2), or the asymptotic one (10.40.1).
Expr BesselI0e(Expr x) {
  const Expr a = Abs(ToF64(x));
  const Expr square = a * a;
  const Expr inverse = 1 / a;
  Expr near = FullLike(a, 1);
  Expr far = near;
  for (int k = 36; k > 0; --k) near = 1 + near * (square * (0.25 / (k * k)));
  for (int k = 20; k > 0; --k) far = 1 + far * (inverse * ((k - 0.5) * (k - 0.5) / (2 * k)));
  return Cast(Where(a < 20, near * Exp(-a), far / Sqrt(2 * pi * a)), x.element());
}

struct Term {
  Expr numerator;
  Expr denominator;
};

// first + a1 / (b1 + a2 / (b2 + ...)) by Lentz's method. Each element stops when it has converged,
// and only those that are `wanted` start.
Expr ContinuedFraction(Expr first, Expr wanted, llvm::function_ref<Term(Expr n)> term) {
  constexpr double kMaxTerms = 100'000;
  constexpr double kTiny = 1e-300;
  const auto nonzero = [](Expr x) { return Where(Abs(x) < kTiny, kTiny, x); };
  Expr value = nonzero(first);
  Expr upper = value;
  Expr lower = FullLike(first, 0);
  Expr n = Full(first.builder(), {}, first.element(), 1);
  const Dims all = hlo::Sequence(0, std::ssize(first.shape()));
  hlo::While(
      {&value, &upper, &lower, &wanted, &n}, [&] { return Any(wanted, all) & (n < kMaxTerms); },
      [&] {
        const auto [a, b] = term(n);
        upper = nonzero(b + a / upper);
        lower = 1 / nonzero(b + a * lower);
        const Expr ratio = upper * lower;
        value = Where(wanted, value * ratio, value);
        wanted = wanted & (Abs(ratio - 1) > 1e-15);
        n = n + 1;
      });
  return value;
}

// One fraction gives P(a, x) (DLMF 8.9.1), and another its complement (8.9.2, contracted). Each is
// used on the side where it converges quickly.
template <bool kComplement>
Expr IncompleteGamma(Expr shape, Expr limit) {
  const Expr a = ToF64(shape);
  const Expr x = ToF64(limit);
  const Expr is_valid = (a > 0) & (x >= 0);
  const Expr is_lower = x < a + 1;
  const Expr fraction = ContinuedFraction(Where(is_lower, a, x + 1 - a), is_valid, [&](Expr n) {
    const Expr half = Floor(n / 2);
    return Term{Where(is_lower, Where(2 * half == n, half, -(a + half)) * x, n * (a - n)),
                Where(is_lower, a + n, x + (2 * n + 1) - a)};
  });
  const Expr side = Where(x == INFINITY, 0, Exp(a * Log(x) - x - Lgamma(a)) / fraction);
  const Expr result = Where(kComplement ? is_lower : ~is_lower, 1 - side, side);
  return Cast(Where(is_valid, result, NAN), shape.element());
}

// DLMF 8.17.22, which converges quickly below about the mean.
Expr IncompleteBetaBelowMean(Expr a, Expr b, Expr x, Expr is_valid) {
  const Expr fraction = ContinuedFraction(FullLike(x, 1), is_valid, [&](Expr n) {
    const Expr m = Floor(n / 2);
    const Expr factor = Where(2 * m == n, m * (b - m), -(a + m) * (a + b + m));
    return Term{factor * x / ((a + (n - 1)) * (a + n)), 1};
  });
  const Expr log_beta = Lgamma(a) + Lgamma(b) - Lgamma(a + b);
  return Exp(a * Log(x) + b * hlo::math::Log1p(-x) - log_beta) / (a * fraction);
}

Lowered LowerBetainc(const Site& site) {
  const FailureOr<Values> inputs = BroadcastInputs(site, site.inputs);
  if (failed(inputs)) return mlir::failure();
  const Expr a = ToF64({site.b, (*inputs)[0]});
  const Expr b = ToF64({site.b, (*inputs)[1]});
  const Expr x = ToF64({site.b, (*inputs)[2]});
  const Expr is_valid = (a > 0) & (b > 0) & (x >= 0) & (x <= 1);
  const Expr is_below = x < (a + 1) / (a + b + 2);
  const Expr side = IncompleteBetaBelowMean(Where(is_below, a, b), Where(is_below, b, a),
                                            Where(is_below, x, 1 - x), is_valid);
  return LikeInput(site, Where(is_valid, Where(is_below, side, 1 - side), NAN));
}

Expr BesselI1e(Expr x) { return Apply<chlo::BesselI1eOp>(x); }

// Takes the factor exp(-|x|) out of a scaled Bessel function.
template <Expr (*kScaled)(Expr)>
Expr Unscaled(Expr x) {
  const Expr wide = ToF64(x);
  return Cast(kScaled(wide) * Exp(Abs(wide)), x.element());
}

constexpr Lowering kLowerings[] = {
    {"BesselI0", "f", Unary<Unscaled<BesselI0e>>},
    {"BesselI0e", "f", Unary<BesselI0e>},
    {"BesselI1", "f", Unary<Unscaled<BesselI1e>>},
    {"BesselI1e", "f", UnaryOp<chlo::BesselI1eOp>},
    {"Betainc", "fff", LowerBetainc},
    {"Digamma", "f", UnaryOp<chlo::DigammaOp>},
    {"Erf", "f", UnaryOp<chlo::ErfOp>},
    {"Erfc", "f", UnaryOp<chlo::ErfcOp>},
    {"Erfinv", "f", UnaryOp<chlo::ErfInvOp>},
    {"Igamma", "ff", Binary<IncompleteGamma</*kComplement=*/false>>},
    {"Igammac", "ff", Binary<IncompleteGamma</*kComplement=*/true>>},
    {"Lgamma", "f", Unary<Lgamma>},
    {"Ndtri", "f", Unary<Ndtri>},
    {"Polygamma", "ff", BinaryOp<chlo::PolygammaOp>},
    {"Zeta", "ff", BinaryOp<chlo::ZetaOp>},
};

}  // namespace

llvm::ArrayRef<Lowering> SpecialFunctionLowerings() { return kLowerings; }

}  // namespace graphcc::tf
