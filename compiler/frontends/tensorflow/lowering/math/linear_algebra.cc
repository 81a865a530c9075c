// Decompositions and solves, on batches that are flattened to [batch, rows, columns].
//
// Where TensorFlow raises an error for a singular matrix, the result is not finite, as in XLA.

#include <algorithm>
#include <cmath>

#include "compiler/frontends/tensorflow/lowering/math/families.h"
#include "compiler/frontends/tensorflow/lowering/math/formulas.h"
#include "hlo/builder/broadcast.h"
#include "hlo/transforms/expand/linalg/elimination.h"
#include "hlo/transforms/expand/linalg/householder.h"
#include "hlo/transforms/expand/linalg/jacobi.h"
#include "hlo/transforms/expand/linalg/matrices.h"

namespace graphcc::tf {
namespace {

namespace linalg = hlo::linalg;

using hlo::TransposeKind;
using linalg::Adjoint;
using linalg::kColumns;
using linalg::kRows;
using linalg::SingularVectors;
using linalg::Transposed;

// The inputs of a node as matrices with one batch, and the way back to that batch.
class Batch {
 public:
  // Takes the first `count` inputs, whose leading dimensions broadcast.
  static FailureOr<Batch> Of(const Site& site, size_t count) {
    Batch batch(site);
    for (size_t i = 0; i < count; ++i) {
      if (failed(site.CheckRank(i, 2))) return mlir::failure();
      const Ints own = ShapeOf(site.inputs[i]).drop_back(2);
      const std::optional<Dims> common = hlo::BroadcastShape(batch.shape_, own);
      if (!common) {
        return site.Error() << "has the batches " << FormatInts(batch.shape_) << " and "
                            << FormatInts(own) << ", which do not broadcast";
      }
      batch.shape_ = *common;
    }
    for (const Value x : llvm::ArrayRef(site.inputs).take_front(count)) {
      const Ints matrix = ShapeOf(x).take_back(2);
      const Dims full = hlo::Join(batch.shape_, matrix);
      if (failed(site.CheckShape(full))) return mlir::failure();
      batch.inputs_.push_back(Reshape(Widened({site.b, hlo::BroadcastTo(site.b, x, full)}),
                                      {hlo::Product(batch.shape_), matrix[0], matrix[1]}));
    }
    return batch;
  }

  Expr operator[](size_t input) const { return inputs_[input]; }

  // Reports an input whose matrices have another shape.
  bool Has(size_t input, int64_t rows, int64_t columns) const {
    const Ints own = ShapeOf(site_->inputs[input]).drop_back(2);
    return succeeded(site_->CheckInputShape(input, hlo::Join(own, Dims{rows, columns})));
  }
  bool HasRows(size_t input, int64_t rows) const {
    return Has(input, rows, inputs_[input].size(kColumns));
  }
  bool IsSquare() const { return HasRows(0, inputs_[0].size(kColumns)); }

  Expr Unflatten(Expr x, Ints each) const { return Reshape(x, hlo::Join(shape_, each)); }
  Value Scalars(Value x) const { return LikeInput(*site_, Unflatten({site_->b, x}, {})); }
  Value Vectors(Expr x) const {
    return LikeInput(*site_, Unflatten(x, {x.size(kRows) * x.size(kColumns)}));
  }
  // What was not asked for is an empty vector.
  Value Matrices(Expr x) const {
    if (x.is_number()) return LikeInput(*site_, Full(site_->b, {0}, inputs_[0].element(), 0));
    return LikeInput(*site_, Unflatten(x, x.shape().drop_front()));
  }

 private:
  explicit Batch(const Site& site) : site_(&site) {}

  const Site* site_;
  Dims shape_;
  llvm::SmallVector<Expr> inputs_;
};

template <Lowered (*lower)(const Site&, const Batch&), size_t kCount = 1>
Lowered Batched(const Site& site) {
  const FailureOr<Batch> batch = Batch::Of(site, kCount);
  return failed(batch) ? Lowered(mlir::failure()) : lower(site, *batch);
}

Expr Substitute(Expr a, Expr b, bool lower, bool adjoint, bool unit_diagonal = false) {
  return linalg::SolveTriangular(
      a, b,
      {.left_side = true,
       .lower = lower,
       .unit_diagonal = unit_diagonal,
       .transpose = adjoint ? TransposeKind::ADJOINT : TransposeKind::NO_TRANSPOSE});
}

Expr Solve(const Site& site, Expr a, Expr b) {
  const auto [lu, pivots, info] = linalg::Lu(site.Flag("adjoint") ? Adjoint(a) : a);
  b = linalg::Take(b, kRows, linalg::PivotsToPermutation(pivots, a.size(kRows)));
  b = Substitute(lu, b, /*lower=*/true, /*adjoint=*/false, /*unit_diagonal=*/true);
  return Substitute(lu, b, /*lower=*/false, /*adjoint=*/false);
}

Expr IdentityLike(Expr a) { return linalg::Identity(a, a.size(kRows), a.size(kColumns)); }

Lowered LowerSolve(const Site& site, const Batch& in) {
  if (!in.IsSquare() || !in.HasRows(1, in[0].size(kRows))) return mlir::failure();
  return in.Matrices(Solve(site, in[0], in[1]));
}

Lowered LowerInverse(const Site& site, const Batch& in) {
  if (!in.IsSquare()) return mlir::failure();
  return in.Matrices(Solve(site, in[0], IdentityLike(in[0])));
}

Lowered LowerTriangularSolve(const Site& site, const Batch& in) {
  if (!in.IsSquare() || !in.HasRows(1, in[0].size(kRows))) return mlir::failure();
  return in.Matrices(Substitute(in[0], in[1], site.Flag("lower", true), site.Flag("adjoint")));
}

Lowered LowerCholesky(const Site& /*site*/, const Batch& in) {
  if (!in.IsSquare()) return mlir::failure();
  const auto [factor, info] = linalg::Cholesky(in[0], /*lower=*/true);
  const Expr is_above = Indices(factor, kRows) < Indices(factor, kColumns);
  return in.Matrices(Where((info == 0) | is_above, factor, NAN));
}

Lowered LowerLu(const Site& site, const Batch& in) {
  const FailureOr<mlir::Type> type = site.IndexType("output_idx_type");
  if (failed(type) || !in.IsSquare()) return mlir::failure();
  const int64_t n = in[0].size(kRows);
  const auto [lu, pivots, info] = linalg::Lu(in[0]);
  const Expr order = in.Unflatten(linalg::PivotsToPermutation(pivots, n), {n});
  return Values{in.Matrices(lu), Cast(order, *type).value()};
}

Lowered LowerDeterminant(const Site& site, const Batch& in) {
  if (!in.IsSquare()) return mlir::failure();
  const Expr factors = linalg::DeterminantFactors(in[0]);
  return in.Scalars(hlo::ReduceProduct(site.b, factors.value(), {kRows, kColumns}));
}

Lowered LowerLogDeterminant(const Site& site, const Batch& in) {
  if (!in.IsSquare()) return mlir::failure();
  const Expr factors = linalg::DeterminantFactors(in[0]);
  const Value signs = site.b.Sign(factors.value());
  return Values{in.Scalars(hlo::ReduceProduct(site.b, signs, {kRows, kColumns})),
                in.Scalars(Sum(hlo::math::Log(Abs(factors)), {kRows, kColumns}).value())};
}

Lowered LowerQr(const Site& site, const Batch& in) {
  const int64_t m = in[0].size(kRows);
  const int64_t inner = site.Flag("full_matrices") ? m : std::min(m, in[0].size(kColumns));
  const linalg::Reflections qr = linalg::Qr(in[0]);
  const Expr q = linalg::MultiplyByQ(qr, linalg::Identity(in[0], m, inner));
  const Expr r = Resize(qr.packed, kRows, inner);
  return Values{in.Matrices(q),
                in.Matrices(Where(Indices(r, kRows) <= Indices(r, kColumns), r, 0))};
}

Lowered LowerSvd(const Site& site, const Batch& in) {
  SingularVectors vectors = SingularVectors::kThin;
  if (site.Flag("full_matrices")) vectors = SingularVectors::kFull;
  if (!site.Flag("compute_uv", true)) vectors = SingularVectors::kNone;
  const auto [values, u, v, info] = linalg::Svd(in[0], vectors);
  return Values{in.Vectors(values), in.Matrices(u), in.Matrices(v)};
}

Lowered LowerSelfAdjointEig(const Site& site, const Batch& in) {
  if (!in.IsSquare()) return mlir::failure();
  const auto [values, vectors, info] =
      linalg::HermitianEigensystem(in[0], /*lower=*/true, site.Flag("compute_v", true));
  return Values{in.Vectors(values), in.Matrices(vectors)};
}

// Solves (gram + damping I) x = b.
Expr SolveNormalEquations(Expr gram, Expr b, Expr damping) {
  const Expr factor = linalg::Cholesky(gram + IdentityLike(gram) * damping, /*lower=*/true).factor;
  b = Substitute(factor, b, /*lower=*/true, /*adjoint=*/false);
  return Substitute(factor, b, /*lower=*/true, /*adjoint=*/true);
}

// The shortest of the best solutions, whatever the rank.
Expr SolveByPseudoinverse(Expr a, Expr b) {
  const auto [values, u, v, info] = linalg::Svd(a, SingularVectors::kThin);
  const Expr noise = MaxOver(values, kRows, 0) * (linalg::Epsilon(a) * values.size(kRows));
  return MatMul(v, MatMul(Adjoint(u), b) * Where(values <= noise, 0, 1 / values));
}

Lowered LowerLeastSquares(const Site& site, const Batch& in) {
  const Expr a = in[0];
  const FailureOr<Value> given = site.ScalarInput(2);
  if (failed(given) || !in.HasRows(1, a.size(kRows))) return mlir::failure();
  if (!site.Flag("fast", true)) return in.Matrices(SolveByPseudoinverse(a, in[1]));
  const Expr damping = Cast(a.With(*given), hlo::ComponentType(a.element()));
  const Expr adjoint = Adjoint(a);
  if (a.size(kRows) < a.size(kColumns)) {
    return in.Matrices(MatMul(adjoint, SolveNormalEquations(MatMul(a, adjoint), in[1], damping)));
  }
  return in.Matrices(SolveNormalEquations(MatMul(adjoint, a), MatMul(adjoint, in[1]), damping));
}

// The diagonals are three rows, from the upper to the lower.
Lowered LowerTridiagonalSolve(const Site& site, const Batch& in) {
  if (!in.Has(0, 3, in[1].size(kRows))) return mlir::failure();
  const auto diagonal = [&](int row) { return Transposed(Slice(in[0], kRows, row, row + 1)); };
  return in.Matrices(linalg::SolveTridiagonal(diagonal(2), diagonal(1), diagonal(0), in[1],
                                              site.Flag("perturb_singular"))
                         .x);
}

Lowered LowerTridiagonalMatMul(const Site& site, const Batch& in) {
  const Expr x = in[3];
  const int64_t n = x.size(kRows);
  if (!in.Has(0, 1, n) || !in.Has(1, 1, n) || !in.Has(2, 1, n)) return mlir::failure();
  const Expr middle = Transposed(in[1]) * x;
  if (n < 2) return in.Matrices(middle);
  const Expr above = Slice(Transposed(in[0]), kRows, 0, n - 1) * Slice(x, kRows, 1, n);
  const Expr below = Slice(Transposed(in[2]), kRows, 1, n) * Slice(x, kRows, 0, n - 1);
  const Expr zeros = Full(site.b, {x.size(0), 1, x.size(kColumns)}, x.element(), 0);
  return in.Matrices(middle + hlo::Concatenate({above, zeros}, kRows) +
                     hlo::Concatenate({zeros, below}, kRows));
}

constexpr Lowering kLowerings[] = {
    {"Cholesky", "x", Batched<LowerCholesky>},
    {"LogMatrixDeterminant", "x", Batched<LowerLogDeterminant>, "sign log_abs_determinant"},
    {"Lu", "x", Batched<LowerLu>, "lu p"},
    {"MatrixDeterminant", "x", Batched<LowerDeterminant>},
    {"MatrixInverse", "x", Batched<LowerInverse>},
    {"MatrixSolve", "xx", Batched<LowerSolve, 2>},
    {"MatrixSolveLs", "xxf", Batched<LowerLeastSquares, 2>},
    {"MatrixTriangularSolve", "xx", Batched<LowerTriangularSolve, 2>},
    {"Qr", "x", Batched<LowerQr>, "q r"},
    {"SelfAdjointEigV2", "x", Batched<LowerSelfAdjointEig>, "e v"},
    {"Svd", "x", Batched<LowerSvd>, "s u v"},
    {"TridiagonalMatMul", "xxxx", Batched<LowerTridiagonalMatMul, 4>},
    {"TridiagonalSolve", "xx", Batched<LowerTridiagonalSolve, 2>},
};

}  // namespace

llvm::ArrayRef<Lowering> LinearAlgebraLowerings() { return kLowerings; }

}  // namespace graphcc::tf
