#include "hlo/transforms/expand/linalg/elimination.h"

#include <algorithm>
#include <utility>

#include "hlo/transforms/expand/linalg/matrices.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::hlo::linalg {
namespace {

// Steps over single rows are slow beside a product. So a larger matrix is halved until it has at
// most this many rows, but into few enough pieces that the graph does not grow with it.
int64_t BlockSize(Expr a, Blocking blocking) {
  const int64_t n = std::min(a.size(kRows), a.size(kColumns));
  return std::max<int64_t>({16, 8 * llvm::divideCeilSigned(n, 64),
                            blocking.unblocked_row_bytes * 8 / BitWidth(a.element())});
}

int64_t Half(int64_t n) { return 8 * llvm::divideCeilSigned(n, 16); }

// What comes before `index`, and the rest.
std::pair<Expr, Expr> Split(Expr a, int64_t dimension, int64_t index) {
  return {Slice(a, dimension, 0, index), Slice(a, dimension, index, a.size(dimension))};
}

// The `info` of two halves, the first of which has `steps` steps.
Expr FirstFailure(Expr first, Expr second, int64_t steps) {
  return NoteFailure(first, second != 0, second + static_cast<double>(steps - 1));
}

// Solves a x = b. The rows of x that are still to come are zero.
Expr SubstituteByRows(Expr a, Expr b, bool lower, bool unit_diagonal) {
  const int64_t n = a.size(kRows);
  Expr x = FullLike(b, 0);
  For(n, {&x}, [&](Expr step) {
    const Expr j = lower ? step : (n - 1) - step;
    const Expr rows = Indices(x, kRows);
    const Expr weights = Transposed(Row(a, j));
    const Expr known = Sum(Where(lower ? rows < j : rows > j, weights, 0) * x, kRows);
    const Expr rest = Row(b, j) - known;
    x = Replace(x, kRows, j, unit_diagonal ? rest : rest / Row(weights, j));
  });
  return x;
}

Expr Substitute(Expr a, Expr b, bool lower, bool unit_diagonal, int64_t block) {
  // With few columns, a step is short anyway.
  if (a.size(kRows) <= block || b.size(kColumns) < 4) {
    return SubstituteByRows(a, b, lower, unit_diagonal);
  }
  const int64_t half = Half(a.size(kRows));
  const auto [top, bottom] = Split(a, kRows, half);
  const auto [a11, a12] = Split(top, kColumns, half);
  const auto [a21, a22] = Split(bottom, kColumns, half);
  const auto [b1, b2] = Split(b, kRows, half);
  const Expr first = Substitute(lower ? a11 : a22, lower ? b1 : b2, lower, unit_diagonal, block);
  const Expr rest = (lower ? b2 : b1) - MatMul(lower ? a21 : a12, first);
  const Expr second = Substitute(lower ? a22 : a11, rest, lower, unit_diagonal, block);
  return Concatenate({lower ? first : second, lower ? second : first}, kRows);
}

Expr Entry(Expr row, int64_t column) { return Slice(row, kColumns, column, column + 1); }

// Each row of `u` is a diagonal element, the two to its right, and then the right-hand sides.
Expr SubstituteInBands(Expr u) {
  const int64_t width = u.size(kColumns);
  Expr x = Zeros(u, u.size(kRows), width - 3);
  Expr next = Zeros(u, 1, width - 3);
  Expr after_next = next;
  For(u.size(kRows), {&x, &next, &after_next}, [&](Expr step) {
    const Expr i = (u.size(kRows) - 1) - step;
    const Expr row = Row(u, i);
    const Expr known = Entry(row, 1) * next + Entry(row, 2) * after_next;
    after_next = next;
    next = (Slice(row, kColumns, 3, width) - known) / Entry(row, 0);
    x = Replace(x, kRows, i, next);
  });
  return x;
}

Expr PerturbVanishingPivots(Expr u) {
  const Expr largest = MaxOver(Abs(Resize(u, kColumns, 3)), {kRows, kColumns}, 0);
  const Expr vanishes = (Indices(u, kColumns) == 0) & (Abs(u) < SmallestNormal(u));
  return Where(vanishes, Max(largest * Epsilon(u), SmallestNormal(u)), u);
}

// Finds the u of a = u^H u, each row from those above it.
CholeskyFactor CholeskyByRows(Expr a) {
  Expr u = FullLike(a, 0);
  Expr info = IntegerZeros(a, 1, 1);
  For(a.size(kRows), {&u, &info}, [&](Expr j) {
    const Expr known = Sum(Conj(Column(u, j)) * u, kRows);
    const Expr rest = Row(a, j) - known;
    const Expr square = Real(Column(rest, j));
    const Expr root = Sqrt(square);
    const Expr columns = Indices(a, kColumns);
    u = Replace(u, kRows, j, Where(columns > j, rest / root, Where(columns == j, root, 0)));
    info = NoteFailure(info, ~(square > 0), j);
  });
  return {u, info};
}

CholeskyFactor UpperCholesky(Expr a, int64_t block) {
  const int64_t n = a.size(kRows);
  if (n <= block) return CholeskyByRows(a);
  const int64_t half = Half(n);
  const auto [top, bottom] = Split(a, kRows, half);
  const auto [a11, a12] = Split(top, kColumns, half);
  const auto [u11, first] = UpperCholesky(a11, block);
  const Expr u12 = Substitute(Adjoint(u11), a12, /*lower=*/true, /*unit_diagonal=*/false, block);
  const auto [u22, second] =
      UpperCholesky(Slice(bottom, kColumns, half, n) - MatMul(Adjoint(u12), u12), block);
  return {Concatenate({Concatenate({u11, u12}, kColumns),
                       Concatenate({Zeros(a, n - half, half), u22}, kColumns)},
                      kRows),
          FirstFailure(first, second, half)};
}

LuFactors LuByRows(Expr a) {
  const int64_t steps = std::min(a.size(kRows), a.size(kColumns));
  Expr pivots = IntegerZeros(a, 1, steps);
  Expr info = IntegerZeros(a, 1, 1);
  For(steps, {&a, &pivots, &info}, [&](Expr j) {
    const Expr rows = Indices(a, kRows);
    const Expr columns = Indices(a, kColumns);
    const Expr candidates = Column(a, j);
    const Expr best = ArgMax(Where(rows >= j, TaxicabMagnitude(candidates), -1), kRows);
    const Expr pivot_row = Take(a, kRows, best);
    const Expr pivot = Column(pivot_row, j);
    const Expr multipliers = Swap(candidates, kRows, j, best) / Where(pivot == 0, 1, pivot);

    a = Swap(a, kRows, j, best);
    const Expr eliminated = Where(columns == j, multipliers, a - multipliers * pivot_row);
    a = Where((rows > j) & (columns >= j), eliminated, a);
    pivots = Replace(pivots, kColumns, j, best);
    info = NoteFailure(info, pivot == 0, j);
  });
  return {a, pivots, info};
}

Expr ExchangeRows(Expr a, Expr pivots) {
  return Take(a, kRows, PivotsToPermutation(pivots, a.size(kRows)));
}

LuFactors LuInBlocks(Expr a, int64_t block) {
  const int64_t steps = std::min(a.size(kRows), a.size(kColumns));
  if (steps <= block) return LuByRows(a);
  const int64_t half = Half(steps);
  const auto [left, right] = Split(a, kColumns, half);
  const LuFactors first = LuInBlocks(left, block);
  const auto [lu11, l21] = Split(first.lu, kRows, half);
  const auto [a12, a22] = Split(ExchangeRows(right, first.pivots), kRows, half);
  const Expr u12 = Substitute(lu11, a12, /*lower=*/true, /*unit_diagonal=*/true, block);
  const LuFactors second = LuInBlocks(a22 - MatMul(l21, u12), block);
  return {Concatenate({Concatenate({lu11, u12}, kColumns),
                       Concatenate({ExchangeRows(l21, second.pivots), second.lu}, kColumns)},
                      kRows),
          Concatenate({first.pivots, second.pivots + static_cast<double>(half)}, kColumns),
          FirstFailure(first.info, second.info, half)};
}

}  // namespace

CholeskyFactor Cholesky(Expr a, bool lower, Blocking blocking) {
  const auto [u, info] = UpperCholesky(lower ? Adjoint(a) : a, BlockSize(a, blocking));
  return {lower ? Adjoint(u) : u, info};
}

Expr SolveTriangular(Expr a, Expr b, TriangularSystem system, Blocking blocking) {
  if (system.transpose == TransposeKind::ADJOINT) a = Conj(a);
  // x a = b is a^T x^T = b^T.
  const bool transposes = (system.transpose != TransposeKind::NO_TRANSPOSE) == system.left_side;
  const Expr x =
      Substitute(transposes ? Transposed(a) : a, system.left_side ? b : Transposed(b),
                 system.lower != transposes, system.unit_diagonal, BlockSize(a, blocking));
  return system.left_side ? x : Transposed(x);
}

LuFactors Lu(Expr a, Blocking blocking) { return LuInBlocks(a, BlockSize(a, blocking)); }

Expr DeterminantFactors(Expr a) {
  const auto [lu, pivots, info] = Lu(a);
  const Expr diagonal = Transposed(Diagonal(lu, a.size(kRows)));
  return Where(pivots == Indices(pivots, kColumns), diagonal, -diagonal);
}

Expr PivotsToPermutation(Expr pivots, int64_t size) {
  Expr order = IntegerZeros(pivots, 1, size);
  order = order + Indices(order, kColumns);
  For(std::min(pivots.size(kColumns), size), {&order}, [&](Expr j) {
    const Expr pivot = Column(pivots, j);
    order = Swap(order, kColumns, j, Where((pivot >= 0) & (pivot < size), pivot, j));
  });
  return order;
}

TridiagonalSolution SolveTridiagonal(Expr below, Expr diagonal, Expr above, Expr b, bool perturb) {
  const int64_t n = b.size(kRows);
  Expr info = IntegerZeros(b, 1, 1);
  if (n == 0) return {b, Zeros(b, 0, 3), info};
  // An equation is a row of three coefficients and its right-hand sides. One of zeros ends them.
  above = Where(Indices(above, kRows) == n - 1, 0, above);
  const Expr equations = Resize(Concatenate({below, diagonal, above, b}, kColumns), kRows, n + 1);
  const int64_t width = equations.size(kColumns);
  const auto drop_first_unknown = [&](Expr row) {
    return Concatenate({Slice(row, kColumns, 1, 3), Zeros(b, 1, 1), Slice(row, kColumns, 3, width)},
                       kColumns);
  };

  Expr u = Zeros(b, n, width);
  Expr current = drop_first_unknown(Slice(equations, kRows, 0, 1));
  For(n, {&u, &current, &info}, [&](Expr i) {
    const Expr next = Row(equations, i + 1);
    const Expr swaps = TaxicabMagnitude(Entry(current, 0)) < TaxicabMagnitude(Entry(next, 0));
    const Expr pivot_row = Where(swaps, next, current);
    const Expr other = Where(swaps, current, next);
    const Expr pivot = Entry(pivot_row, 0);
    current = drop_first_unknown(other - Entry(other, 0) / Where(pivot == 0, 1, pivot) * pivot_row);
    u = Replace(u, kRows, i, pivot_row);
    info = NoteFailure(info, pivot == 0, i);
  });
  if (perturb) u = PerturbVanishingPivots(u);
  return {SubstituteInBands(u), Resize(u, kColumns, 3), info};
}

}  // namespace graphcc::hlo::linalg
