// A plane rotation makes one off-diagonal element zero, or two rows orthogonal. A round rotates
// row i of the top half with row i of the bottom half, for all i at once, and then moves the rows
// on as in a round-robin tournament:
//
//   0 1 2 3        0 4 1 2
//   4 5 6 7   ->   5 6 7 3
//
// After a sweep of n - 1 rounds every pair has met, and every row is back in its place. An odd n
// gets one more row, of zeros, which no rotation touches. Convergence is quadratic, so about ten
// sweeps of O(n^3) are enough, and no step depends on the data: a batch runs in lockstep.

#include "hlo/transforms/expand/linalg/jacobi.h"

#include <cmath>
#include <utility>

#include "hlo/transforms/expand/linalg/householder.h"
#include "hlo/transforms/expand/linalg/matrices.h"
#include "hlo/transforms/expand/math/primitives.h"

namespace graphcc::hlo::linalg {
namespace {

constexpr int kMaxSweeps = 60;

// The matrices [cosine, -sine; conj(sine), cosine], as columns with one element per pair.
struct Rotations {
  // 1 - cosine. The cosine of a small angle would round to 1, and so lengthen every row.
  Expr versine;
  Expr sine;
  Expr shift;  // What the first diagonal element loses and the second gains.
};

// Diagonalises each [first, coupling; conj(coupling), second] by the smaller of the two angles.
// Where `active` is false the rotation is exactly the identity.
Rotations Diagonalize(Expr first, Expr second, Expr coupling, Expr active) {
  const Expr magnitude = Abs(coupling);
  const Expr half_gap = (second - first) * 0.5;
  const Expr scale = Max(Abs(half_gap), magnitude);
  const Expr x = Abs(half_gap) / scale;
  const Expr y = magnitude / scale;
  const Expr tangent = Where(active, WithSignOf(y / (x + Sqrt(x * x + y * y)), half_gap), 0);
  const Expr secant = Sqrt(1 + tangent * tangent);
  const Expr sine = tangent / secant;
  const Expr phase = Where(active, coupling / magnitude, 0);
  return {sine * tangent / (1 + secant), phase * sine, tangent * magnitude};
}

// Builds the tournament's next order from `piece`, which gives the new tops or bottoms of a range
// of pairs.
Expr NextRound(int64_t pairs, int64_t dimension,
               llvm::function_ref<Expr(bool top, int64_t start, int64_t limit)> piece) {
  llvm::SmallVector<Expr> pieces = {piece(true, 0, 1), piece(false, 0, 1)};
  if (pairs > 2) pieces.push_back(piece(true, 1, pairs - 1));
  if (pairs > 1) pieces.append({piece(false, 1, pairs), piece(true, pairs - 1, pairs)});
  return Concatenate(pieces, dimension);
}

// Multiplies rows by the rotations from the left, or columns by their adjoints from the right.
Expr Rotate(Expr a, int64_t dimension, const Rotations& rotations) {
  const int64_t pairs = a.size(dimension) / 2;
  const Expr versines = dimension == kRows ? rotations.versine : Transposed(rotations.versine);
  const Expr sines = dimension == kRows ? rotations.sine : Adjoint(rotations.sine);
  return NextRound(pairs, dimension, [&](bool top, int64_t start, int64_t limit) {
    const Expr v = Slice(versines, dimension, start, limit);
    const Expr s = Slice(sines, dimension, start, limit);
    const Expr x = Slice(a, dimension, start, limit);
    const Expr y = Slice(a, dimension, pairs + start, pairs + limit);
    return top ? x - (v * x + s * y) : y - (v * y - Conj(s) * x);
  });
}

Expr Top(Expr a) { return Slice(a, kRows, 0, a.size(kRows) / 2); }
Expr Bottom(Expr a) { return Slice(a, kRows, a.size(kRows) / 2, a.size(kRows)); }

Expr ShiftDiagonal(Expr diagonal, Expr shift) {
  const Expr tops = Top(diagonal) - shift;
  const Expr bottoms = Bottom(diagonal) + shift;
  return NextRound(shift.size(kRows), kRows, [&](bool top, int64_t start, int64_t limit) {
    return Slice(top ? tops : bottoms, kRows, start, limit);
  });
}

// Repeats `sweep`, which returns which matrices need another. Returns those that still do. A
// comparison with NaN must count as converged.
Expr SweepUntilConverged(llvm::ArrayRef<Expr*> state, llvm::function_ref<Expr()> sweep) {
  HloBuilder& b = state[0]->builder();
  Expr sweeps(b, b.I32(0));
  Expr unfinished = ~Zeros(*state[0], 1, 1, b.getI1Type());
  llvm::SmallVector<Expr*> variables(state);
  variables.append({&sweeps, &unfinished});
  While(
      variables, [&] { return Any(unfinished, kBatch) & (sweeps < kMaxSweeps); },
      [&] {
        unfinished = sweep();
        sweeps = sweeps + 1;
      });
  return unfinished;
}

Expr Info(Expr unfinished, Expr scale) {
  const Expr is_finite = math::IsFinite(scale);
  return Cast(unfinished | ~is_finite, scale.builder().getI32Type());
}

// Whether an off-diagonal element matters beside its two diagonal ones, in a scaled matrix.
Expr IsSignificant(Expr coupling, Expr first, Expr second) {
  const double epsilon = Epsilon(coupling) / 2;
  const Expr size = Max(Abs(first * second), epsilon * epsilon);
  return SquaredMagnitude(coupling) > epsilon * epsilon * size;
}

// The matrix is kept as its diagonal and the rest, so that what a rotation clears is exactly zero.
// Returns which matrices did not converge.
Expr DiagonalizeHermitian(Expr& diagonal, Expr rest, Expr* basis) {
  const int64_t pairs = rest.size(kRows) / 2;
  llvm::SmallVector<Expr*> state = {&diagonal, &rest};
  if (basis != nullptr) state.push_back(basis);
  return SweepUntilConverged(state, [&] {
    For(2 * pairs - 1, state, [&](Expr) {
      const Expr first = Top(diagonal);
      const Expr second = Bottom(diagonal);
      const Expr coupling = Diagonal(rest, pairs, /*offset=*/pairs);
      const Rotations rotations =
          Diagonalize(first, second, coupling, IsSignificant(coupling, first, second));
      const Expr is_pair = Abs(Indices(rest, kRows) - Indices(rest, kColumns)) == pairs;
      rest = Rotate(Rotate(Where(is_pair, 0, rest), kRows, rotations), kColumns, rotations);
      diagonal = ShiftDiagonal(diagonal, rotations.shift);
      if (basis != nullptr) *basis = Rotate(*basis, kRows, rotations);
    });
    return Any(IsSignificant(rest, diagonal, Transposed(diagonal)), {kRows, kColumns});
  });
}

// Rotates the rows of the scaled `a` until their first `width` columns are orthogonal. Returns
// which matrices did not converge.
Expr OrthogonalizeRows(Expr& a, int64_t width) {
  // Rounding leaves cosines of about this size, so they do not call for another sweep.
  const double noise = 2 * std::sqrt(width) * Epsilon(a);
  const double smallest_square = SmallestNormal(a) / Epsilon(a);
  return SweepUntilConverged({&a}, [&] {
    Expr was_oblique = Zeros(a, a.size(kRows) / 2, 1, a.builder().getI1Type());
    For(a.size(kRows) - 1, {&a, &was_oblique}, [&](Expr) {
      const Expr rows = Resize(a, kColumns, width);
      const Expr squares = Sum(SquaredMagnitude(rows), kColumns);
      const Expr coupling = Sum(Top(rows) * Conj(Bottom(rows)), kColumns);
      const Expr first = Top(squares);
      const Expr second = Bottom(squares);
      const Expr cosine = Where(Min(first, second) > smallest_square,
                                Abs(coupling) / (Sqrt(first) * Sqrt(second)), 0);
      a = Rotate(a, kRows, Diagonalize(first, second, coupling, cosine > Epsilon(a) / 2));
      was_oblique = was_oblique | (cosine > noise);
    });
    return Any(was_oblique, kRows);
  });
}

// Rotations are unitary only to rounding, and the errors in length add up.
Expr NormalizeRows(Expr a) { return a / Sqrt(Sum(SquaredMagnitude(a), kColumns)); }

// Unit vectors along the orthogonal columns of a square matrix, which are in descending order of
// length. Those that are too short to have a direction complete the basis.
Expr DirectionsOf(Expr columns) {
  const int64_t n = columns.size(kRows);
  const Reflections qr = Qr(columns);
  const Expr lengths = Real(Diagonal(qr.packed, n));
  return MultiplyByQ(qr, Identity(columns, n, n) * WithSignOf(FullLike(lengths, 1), lengths));
}

// Pivoted QR first makes the problem square, and nearly solves it (Drmac and Veselic). If a p = q r
// and the rotations g give g r = s w^H, then u = q g^H and v = p w.
SingularSystem TallSvd(Expr a, SingularVectors vectors) {
  const int64_t m = a.size(kRows);
  const int64_t n = a.size(kColumns);
  const Expr scale = ScaleOf(a, {kRows, kColumns});
  const auto [qr, pivots] = PivotedQr(a / scale, IntegerZeros(a, 1, n));
  Expr work = Resize(qr.packed, kRows, n);
  work = Where(Indices(work, kRows) <= Indices(work, kColumns), work, 0);
  if (vectors != SingularVectors::kNone) work = Concatenate({work, Identity(a, n, n)}, kColumns);
  work = Resize(work, kRows, n + n % 2);
  const Expr info = Info(n == 0 ? scale < 0 : OrthogonalizeRows(work, n), scale);

  work = Resize(work, kRows, n);
  const Expr lengths = Norm(Resize(work, kColumns, n), kColumns);
  const Expr order = SortingOrder(-lengths);
  const Expr values = Take(lengths, kRows, order) * scale;
  if (vectors == SingularVectors::kNone) return {values, {}, {}, info};

  work = Take(work, kRows, order);
  const int64_t u_columns = vectors == SingularVectors::kFull ? m : n;
  Expr u = Adjoint(NormalizeRows(Slice(work, kColumns, n, 2 * n)));
  u = Resize(Resize(u, kRows, m), kColumns, u_columns);
  u = MultiplyByQ(qr, Where(Indices(u, kColumns) < n, u, Identity(a, m, u_columns)));
  const Expr w = DirectionsOf(Adjoint(Resize(work, kColumns, n)));
  return {values, u, Take(w, kRows, SortingOrder(Transposed(pivots))), info};
}

}  // namespace

Eigensystem HermitianEigensystem(Expr a, bool lower, bool with_vectors) {
  const int64_t n = a.size(kRows);
  const int64_t even = n + n % 2;
  if (n == 0) return {Real(Zeros(a, 0, 1)), a, IntegerZeros(a, 1, 1)};
  if (!lower) a = Adjoint(a);
  a = Resize(Resize(a, kRows, even), kColumns, even);
  const Expr below = Where(Indices(a, kRows) > Indices(a, kColumns), a, 0);
  const Expr scale = ScaleOf(Where(IsDiagonal(a), Real(a), below), {kRows, kColumns});
  Expr diagonal = Real(Diagonal(a, even)) / scale;
  Expr basis = Identity(a, even, n);
  const Expr unfinished = DiagonalizeHermitian(diagonal, (below + Adjoint(below)) / scale,
                                               with_vectors ? &basis : nullptr);

  const Expr order = SortingOrder(Resize(diagonal, kRows, n));
  return {.values = Take(diagonal, kRows, order) * scale,
          .vectors = with_vectors ? Adjoint(NormalizeRows(Take(basis, kRows, order))) : Expr(),
          .info = Info(unfinished, scale)};
}

SingularSystem Svd(Expr a, SingularVectors vectors) {
  if (a.size(kRows) >= a.size(kColumns)) return TallSvd(a, vectors);
  SingularSystem system = TallSvd(Adjoint(a), vectors);
  std::swap(system.u, system.v);
  return system;
}

}  // namespace graphcc::hlo::linalg
