#include "hlo/transforms/expand/linalg/matrices.h"

#include <limits>

#include "hlo/ir/ops.h"
#include "hlo/transforms/expand/math/primitives.h"

namespace graphcc::hlo::linalg {
namespace {

template <typename T>
using Limits = std::numeric_limits<T>;

bool IsDouble(Expr x) { return ComponentType(x.element()).isF64(); }

}  // namespace

Expr Zeros(Expr like, int64_t rows, int64_t columns, mlir::Type element) {
  return Full(like.builder(), {like.size(kBatch), rows, columns},
              element ? element : like.element(), 0);
}

Expr IntegerZeros(Expr like, int64_t rows, int64_t columns) {
  return Zeros(like, rows, columns, like.builder().getI32Type());
}

Expr Identity(Expr like, int64_t rows, int64_t columns) {
  const Expr zeros = Zeros(like, rows, columns);
  return Where(IsDiagonal(zeros), 1, zeros);
}

Expr Diagonal(Expr a, int64_t count, int64_t offset) {
  if (count == 0) return Zeros(a, 0, 1);
  const int64_t stride = a.size(kColumns) + 1;
  const Expr flat = Reshape(a, {a.size(kBatch), a.size(kRows) * a.size(kColumns), 1});
  return Slice(flat, kRows, offset, offset + (count - 1) * stride + 1, stride);
}

Expr Take(Expr a, int64_t dimension, Expr indices) {
  HloBuilder& b = a.builder();
  const int64_t count = indices.size(kRows) * indices.size(kColumns);
  Dims shape(a.shape());
  shape[dimension] = count;
  if (Product(shape) == 0) return Full(b, shape, a.element(), 0);
  Dims slice = shape;
  slice[kBatch] = slice[dimension] = 1;
  const auto numbers = GatherDimensionNumbersAttr::get(
      b.getContext(), /*offset_dims=*/{kRows + kColumns - dimension},
      /*collapsed_slice_dims=*/{dimension}, /*operand_batching_dims=*/{kBatch},
      /*start_indices_batching_dims=*/{kBatch}, /*start_index_map=*/{dimension},
      /*index_vector_dim=*/2);
  const Expr starts = Reshape(indices, {a.size(kBatch), count, 1});
  return {b, b.create<GatherOp>(a.value(), starts.value(), numbers, slice, false)};
}

Expr Swap(Expr a, int64_t dimension, Expr index, Expr other) {
  const Expr indices = Indices(a, dimension);
  const Expr half_swapped = Where(indices == other, At(a, dimension, index), a);
  return Where(indices == index, Take(a, dimension, other), half_swapped);
}

Expr ArgMax(Expr scores, int64_t dimension) {
  const Expr wins = (scores == MaxOver(scores, dimension, -1)) | (scores != scores);
  const int64_t last = scores.size(dimension) - 1;
  return MinOver(Where(wins, Indices(scores, dimension), last), dimension, last);
}

// Counting is quadratic, which is nothing beside a decomposition, and it vectorises.
Expr SortingOrder(Expr column) {
  const Expr row = Transposed(column);
  const Expr i = Indices(column, kRows);
  const Expr j = Indices(row, kColumns);
  const Expr precedes = (row < column) | ((row == column) & (j < i));
  const Expr position = Sum(Cast(precedes, i.element()), kColumns);
  return Transposed(Sum(Where(position == j, i, 0), kRows));
}

double Epsilon(Expr x) {
  return IsDouble(x) ? Limits<double>::epsilon() : Limits<float>::epsilon();
}

double SmallestNormal(Expr x) { return IsDouble(x) ? Limits<double>::min() : Limits<float>::min(); }

Expr SquaredMagnitude(Expr x) {
  if (!x.is_complex()) return x * x;
  const Expr real = SquaredMagnitude(Real(x));
  return real + SquaredMagnitude(Imag(x));
}

Expr TaxicabMagnitude(Expr x) {
  const Expr real = Abs(Real(x));
  return x.is_complex() ? real + Abs(Imag(x)) : real;
}

Expr WithSignOf(Expr magnitude, Expr sign) {
  return Where(math::Bits(sign) < 0, -magnitude, magnitude);
}

Expr ScaleOf(Expr x, llvm::ArrayRef<int64_t> dimensions) {
  Expr magnitude = Abs(Real(x));
  if (x.is_complex()) magnitude = Max(magnitude, Abs(Imag(x)));
  const Expr largest = MaxOver(magnitude, dimensions, SmallestNormal(x));
  const Expr exponent_mask = math::Bits(FullLike(largest, Limits<double>::infinity()));
  return Bitcast(math::Bits(largest) & exponent_mask, largest.element());
}

Expr Norm(Expr x, int64_t dimension) {
  const Expr scale = ScaleOf(x, dimension);
  return scale * Sqrt(Sum(SquaredMagnitude(x / scale), dimension));
}

Expr NoteFailure(Expr info, Expr fails, Expr step) {
  return Where(fails & (info == 0), step + 1, info);
}

}  // namespace graphcc::hlo::linalg
