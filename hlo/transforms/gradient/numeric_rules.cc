// Fourier transforms and linear algebra.

#include "hlo/transforms/gradient/rules.h"

namespace graphcc::hlo::gradient {
namespace {

// The matrix of a complex transform is symmetric, so the transform is its own transpose.
Expr TransposeFft(Expr g, FftOp op) {
  const llvm::ArrayRef<int64_t> lengths = op.getFftLength();
  const int64_t last = RankOf(op) - 1;
  const auto transform = [&](Expr x, FftType type) {
    return x.With(x.builder().create<FftOp>(x.value(), type, lengths));
  };
  if (op.getFftType() == FftType::RFFT) {
    return transform(Resize(g, last, lengths.back()), FftType::FFT);
  }
  if (op.getFftType() != FftType::IRFFT) return transform(g, op.getFftType());
  // A coefficient counts twice, unless it is its own mirror image.
  const Expr spectrum = Conj(transform(g, FftType::RFFT));
  const Expr k = Indices(spectrum, last);
  const Expr is_single = (k == 0) | (k * 2 == static_cast<double>(lengths.back()));
  const double scale = 1 / static_cast<double>(Product(lengths));
  return spectrum * Where(is_single, Full(g.builder(), {}, g.element(), scale), 2 * scale);
}

void OfFft(const Site& site, FftOp op) {
  site.Give(op.getOperand(), [&] { return TransposeFft(site.Incoming(), op); });
}

Expr Rows(Expr x) { return Indices(x, std::ssize(x.shape()) - 2); }
Expr Columns(Expr x) { return Indices(x, std::ssize(x.shape()) - 1); }

Expr Flip(Expr x) {
  const int64_t rank = std::ssize(x.shape());
  return Transpose(x, Join(Sequence(0, rank - 2), Dims{rank - 1, rank - 2}));
}

Expr Solve(Expr a, Expr b, bool left_side, bool lower, bool unit_diagonal, TransposeKind kind) {
  return a.With(a.builder().create<TriangularSolveOp>(a.value(), b.value(), left_side, lower,
                                                      unit_diagonal, kind));
}

// The lower triangle, with half the diagonal.
Expr LowerHalf(Expr x) {
  return Where(Rows(x) > Columns(x), x, Where(Rows(x) == Columns(x), x * 0.5, 0));
}

// With A = L L', dL = L LowerHalf(inverse(L) dA inverse(L')). Only one triangle of A is read, and
// stands for the other too.
void OfCholesky(const Site& site, CholeskyOp op) {
  const auto as_lower = [&](Expr x) { return op.getLower() ? x : Flip(x); };
  site.Give(op.getA(), [&] {
    const Expr l = as_lower(site.Wrap(op));
    Expr s = LowerHalf(MatMul(Flip(l), as_lower(site.Incoming())));
    s = Solve(l, s, /*left_side=*/true, /*lower=*/true, false, TransposeKind::TRANSPOSE);
    s = Solve(Conj(l), s, /*left_side=*/false, /*lower=*/true, false, TransposeKind::NO_TRANSPOSE);
    return as_lower(LowerHalf(s + Conj(Flip(s))));
  });
}

void OfTriangularSolve(const Site& site, TriangularSolveOp op) {
  const bool is_plain = op.getTransposeA() == TransposeKind::NO_TRANSPOSE;
  const auto conjugated = [&](Expr x) {
    return op.getTransposeA() == TransposeKind::ADJOINT ? Conj(x) : x;
  };
  const Expr of_b = Solve(conjugated(site.Wrap(op.getA())), site.Incoming(), op.getLeftSide(),
                          op.getLower(), op.getUnitDiagonal(),
                          is_plain ? TransposeKind::TRANSPOSE : TransposeKind::NO_TRANSPOSE);
  site.Give(op.getB(), [&] { return of_b; });
  site.Give(op.getA(), [&] {
    const Expr x = Flip(site.Wrap(op));
    const Expr product = -(op.getLeftSide() ? MatMul(of_b, x) : MatMul(x, of_b));
    const Expr full = is_plain ? product : conjugated(Flip(product));
    const Expr depth = op.getLower() ? Rows(full) - Columns(full) : Columns(full) - Rows(full);
    return Where(depth >= (op.getUnitDiagonal() ? 1 : 0), full, 0);
  });
}

constexpr Rule kRules[] = {kRule<CholeskyOp, OfCholesky>, kRule<FftOp, OfFft>,
                           kRule<TriangularSolveOp, OfTriangularSolve>};

}  // namespace

llvm::ArrayRef<Rule> NumericRules() { return kRules; }

}  // namespace graphcc::hlo::gradient
