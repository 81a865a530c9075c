// Gaussian elimination and its relatives. Each is a loop over the rows; for a large matrix, a few
// such loops with products between them.

#pragma once

#include <cstdint>

#include "hlo/ir/ops.h"
#include "hlo/transforms/expand/expr/expr.h"

namespace graphcc::hlo::linalg {

// A matrix whose rows have at most this many bytes takes one loop, even where products would save
// arithmetic. That pays where each further op costs much.
struct Blocking {
  int64_t unblocked_row_bytes = 0;
};

struct CholeskyFactor {
  Expr factor;  // Zero in the other triangle.
  Expr info;    // The order of the first leading minor that is not positive definite, or zero.
};
// Reads one triangle of `a`.
CholeskyFactor Cholesky(Expr a, bool lower, Blocking blocking = {});

struct TriangularSystem {
  bool left_side;
  bool lower;
  bool unit_diagonal;
  TransposeKind transpose;
};
// Solves op(a) x = b, or x op(a) = b. Reads one triangle of `a`.
Expr SolveTriangular(Expr a, Expr b, TriangularSystem system, Blocking blocking = {});

struct LuFactors {
  Expr lu;
  Expr pivots;  // A row: step j exchanged rows j and pivots[j], counted from zero.
  Expr info;    // The first pivot that is exactly zero, counted from one, or zero.
};
LuFactors Lu(Expr a, Blocking blocking = {});

// A row whose product is the determinant: LU's pivots, negated for each exchange of rows.
Expr DeterminantFactors(Expr a);

// The order in which `pivots` leave `size` rows, as a row.
Expr PivotsToPermutation(Expr pivots, int64_t size);

struct TridiagonalSolution {
  Expr x;
  Expr bands;  // Three columns: the diagonal of the factor U, and the two above it.
  Expr info;   // As for LU.
};
// With partial pivoting. The diagonals are columns, aligned with the rows of the matrix, so the
// first element of `below` and the last of `above` are ignored. Inverse iteration solves singular
// systems on purpose: with `perturb`, a vanishing pivot is replaced by one of a rounding's size.
TridiagonalSolution SolveTridiagonal(Expr below, Expr diagonal, Expr above, Expr b, bool perturb);

}  // namespace graphcc::hlo::linalg
