// The diagonals of matrices. Diagonal d holds the elements whose column less their row is d.
//
// A band is packed with its highest diagonal first. Each is padded to the length of the longest,
// on the side that `align` says. A band of one diagonal has no dimension for them.

#include <algorithm>

#include "compiler/frontends/tensorflow/lowering/arrays/families.h"
#include "hlo/builder/indexing.h"
#include "hlo/transforms/expand/expr/expr.h"

namespace graphcc::tf {
namespace {

using hlo::Expr;
using hlo::HloBuilder;

// The i64 index along one dimension of a matrix.
Expr Grid(HloBuilder& b, int64_t rows, int64_t columns, int64_t dimension) {
  return {b, b.Iota(mlir::RankedTensorType::get({rows, columns}, b.getI64Type()), dimension)};
}

// `yes` in all matrices of a batch where one matrix of `condition` holds.
Value SelectInMatrices(Expr condition, Value yes, Value no) {
  HloBuilder& b = condition.builder();
  return b.Select(b.Broadcast(condition.value(), ShapeOf(yes), hlo::Sequence(RankOf(yes) - 2, 2)),
                  yes, no);
}

Value FlattenLast(HloBuilder& b, Value x, int64_t count) {
  return b.Reshape(
      x, hlo::Join(ShapeOf(x).drop_back(count), Dims{hlo::Product(ShapeOf(x).take_back(count))}));
}

struct Band {
  int64_t count() const { return upper - lower + 1; }
  int64_t width() const {
    return std::min(rows + std::min<int64_t>(upper, 0), columns - std::max<int64_t>(lower, 0));
  }
  Dims PackedShape() const { return count() == 1 ? Dims{width()} : Dims{count(), width()}; }

  Expr Length(Expr d) const { return Min(Min(d, 0) + rows, columns - Max(d, 0)); }
  Expr PaddingBefore(Expr d) const {
    const Expr padding = width() - Length(d);
    return Where(d > 0, padding * (aligns_upper_right ? 1 : 0),
                 padding * (aligns_lower_right ? 1 : 0));
  }

  int64_t lower = 0;
  int64_t upper = 0;
  bool aligns_upper_right = false;
  bool aligns_lower_right = false;
  int64_t rows = 0;
  int64_t columns = 0;
};

// The first version of each op has no input `k`, and only the third has `align`.
FailureOr<Band> KnownBand(const Site& site, size_t input) {
  if (!site.Input(input)) return Band();
  const FailureOr<Dims> k = site.KnownInts(input);
  if (failed(k)) return mlir::failure();
  if (k->empty() || k->size() > 2 || k->front() > k->back() || !llvm::isInt<32>(k->front()) ||
      !llvm::isInt<32>(k->back())) {
    return site.Error() << "needs one diagonal, or a lower and an upper one, but has "
                        << FormatInts(*k);
  }
  const FailureOr<size_t> align =
      site.Choice("align", {"LEFT_LEFT", "LEFT_RIGHT", "RIGHT_LEFT", "RIGHT_RIGHT"},
                  site.op.ends_with("V3") ? "RIGHT_LEFT" : "LEFT_LEFT");
  if (failed(align)) return mlir::failure();
  return Band{k->front(), k->back(), *align / 2 == 1, *align % 2 == 1};
}

// A band of the matrices in input 0.
FailureOr<Band> KnownBandOfInput(const Site& site, size_t input) {
  FailureOr<Band> band = KnownBand(site, input);
  if (failed(band) || failed(site.CheckRank(0, 2))) return mlir::failure();
  band->rows = ShapeOf(site.inputs[0]).drop_back().back();
  band->columns = ShapeOf(site.inputs[0]).back();
  for (const int64_t d : {band->lower, band->upper}) {
    if (d == 0 || (-band->rows < d && d < band->columns)) continue;
    return site.Error() << "finds no diagonal " << d << " in "
                        << hlo::FormatType(site.inputs[0].getType());
  }
  return band;
}

Value SetBand(HloBuilder& b, Value x, const Band& band, Value packed) {
  if (hlo::Product(ShapeOf(packed)) == 0) return x;
  const int64_t batch_rank = RankOf(x) - 2;
  const Expr row = Grid(b, band.rows, band.columns, 0);
  const Expr column = Grid(b, band.rows, band.columns, 1);
  const Expr d = column - row;
  Value spread;
  if (band.count() == 1) {
    // Element i is in row i above the main diagonal, and in column i below it.
    const int64_t along = batch_rank + (band.lower < 0 ? 1 : 0);
    spread = b.Broadcast(Resize(Expr(b, packed), batch_rank, ShapeOf(x)[along]).value(), ShapeOf(x),
                         hlo::Join(hlo::Sequence(0, batch_rank), Dims{along}));
  } else {
    const Expr place = (band.upper - d) * band.width() + band.PaddingBefore(d) + Min(row, column);
    spread = hlo::Take(b, FlattenLast(b, packed, 2), place.value(), batch_rank);
  }
  return SelectInMatrices((d >= band.lower) & (d <= band.upper), spread, x);
}

Value GetBand(HloBuilder& b, Value x, const Band& band, Value padding) {
  const int64_t batch_rank = RankOf(x) - 2;
  const Value flat = FlattenLast(b, x, 2);
  if (band.count() == 1) {
    if (band.width() == 0) return flat;
    const int64_t start = band.lower < 0 ? -band.lower * band.columns : band.lower;
    const int64_t stride = band.columns + 1;
    return b.SliceInDim(flat, batch_rank, start, start + (band.width() - 1) * stride + 1, stride);
  }
  const Expr d = band.upper - Grid(b, band.count(), band.width(), 0);
  const Expr i = Grid(b, band.count(), band.width(), 1) - band.PaddingBefore(d);
  const Expr place = (i - Min(d, 0)) * band.columns + i + Max(d, 0);
  return SelectInMatrices((i >= 0) & (i < band.Length(d)),
                          hlo::Take(b, flat, place.value(), batch_rank), padding);
}

FailureOr<Value> PaddingValue(const Site& site, size_t input) {
  if (site.Input(input)) return site.ScalarInput(input);
  return site.b.Scalar(ElementTypeOf(site.inputs[0]), 0);
}

Lowered LowerMatrixDiagPart(const Site& site) {
  const FailureOr<Band> band = KnownBandOfInput(site, 1);
  const FailureOr<Value> padding = PaddingValue(site, 2);
  if (failed(band) || failed(padding)) return mlir::failure();
  return GetBand(site.b, site.inputs[0], *band, *padding);
}

Lowered LowerMatrixSetDiag(const Site& site) {
  const Value x = site.inputs[0];
  const FailureOr<Band> band = KnownBandOfInput(site, 2);
  if (failed(band) ||
      failed(site.CheckInputShape(1, hlo::Join(ShapeOf(x).drop_back(2), band->PackedShape())))) {
    return mlir::failure();
  }
  return SetBand(site.b, x, *band, site.inputs[1]);
}

// A size of -1 is the least that holds the band. If both are, the matrix is square.
mlir::LogicalResult ChooseMatrixSize(const Site& site, Band& band) {
  const FailureOr<int64_t> rows = site.KnownInt(2, -1);
  const FailureOr<int64_t> columns = site.KnownInt(3, -1);
  if (failed(rows) || failed(columns)) return mlir::failure();
  const int64_t width = ShapeOf(site.inputs[0]).back();
  const int64_t min_rows = width - std::min<int64_t>(band.upper, 0);
  const int64_t min_columns = width + std::max<int64_t>(band.lower, 0);
  band.rows = *rows == -1 ? min_rows : *rows;
  band.columns = *columns == -1 ? min_columns : *columns;
  if (*rows == -1 && *columns == -1) band.rows = band.columns = std::max(min_rows, min_columns);
  if (band.rows >= min_rows && band.columns >= min_columns && band.width() == width) {
    return mlir::success();
  }
  return site.Error() << "cannot fit diagonals of length " << width << " to a matrix of "
                      << band.rows << " by " << band.columns;
}

Lowered LowerMatrixDiag(const Site& site) {
  const Value packed = site.inputs[0];
  FailureOr<Band> band = KnownBand(site, 1);
  const FailureOr<Value> padding = PaddingValue(site, 4);
  if (failed(band) || failed(padding)) return mlir::failure();
  const int64_t packed_rank = band->count() == 1 ? 1 : 2;
  if (failed(site.CheckRank(0, packed_rank)) || failed(ChooseMatrixSize(site, *band))) {
    return mlir::failure();
  }
  const Ints batch = ShapeOf(packed).drop_back(packed_rank);
  const Dims shape = hlo::Join(batch, Dims{band->rows, band->columns});
  if (failed(site.CheckInputShape(0, hlo::Join(batch, band->PackedShape()))) ||
      failed(site.CheckShape(shape))) {
    return mlir::failure();
  }
  return SetBand(site.b, site.b.Broadcast(*padding, shape, {}), *band, packed);
}

// Diag and DiagPart see a tensor of the shape [a, b, a, b] as one square matrix.

Lowered LowerDiag(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const Value x = site.inputs[0];
  const Dims shape = hlo::Join(ShapeOf(x), ShapeOf(x));
  if (failed(site.CheckRank(0, 1)) || failed(site.CheckShape(shape))) return mlir::failure();
  const int64_t n = hlo::Product(ShapeOf(x));
  const Value zeros = b.Splat(hlo::TensorTypeOf(x).clone({n, n}), 0);
  return b.Reshape(SetBand(b, zeros, {.rows = n, .columns = n}, b.Reshape(x, n)), shape);
}

Lowered LowerDiagPart(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const Value x = site.inputs[0];
  const Ints half = ShapeOf(x).take_front(RankOf(x) / 2);
  if (failed(site.CheckRank(0, 2)) || failed(site.CheckInputShape(0, hlo::Join(half, half)))) {
    return mlir::failure();
  }
  const int64_t n = hlo::Product(half);
  return b.Reshape(GetBand(b, b.Reshape(x, {n, n}), {.rows = n, .columns = n}, nullptr), half);
}

// A negative count keeps a whole triangle.
Lowered LowerMatrixBandPart(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const Value x = site.inputs[0];
  const FailureOr<Value> below = site.ScalarInput(1);
  const FailureOr<Value> above = site.ScalarInput(2);
  if (failed(below) || failed(above) || failed(site.CheckRank(0, 2))) return mlir::failure();
  const Ints size = ShapeOf(x).take_back(2);
  const Expr d = Grid(b, size[0], size[1], 1) - Grid(b, size[0], size[1], 0);
  const auto is_within = [&](Expr distance, Value count) {
    const Expr limit = Cast(Expr(b, count), b.getI64Type());
    return distance <= Where(limit < 0, size[0] + size[1], limit);
  };
  return SelectInMatrices(is_within(-d, *below) & is_within(d, *above), x, b.ZerosLike(x));
}

constexpr Lowering kLowerings[] = {
    {"Diag", "a", LowerDiag},
    {"DiagPart", "a", LowerDiagPart},
    {"MatrixBandPart", "aii", LowerMatrixBandPart},
    {"MatrixDiag", "a", LowerMatrixDiag},
    {"MatrixDiagV2", "aiiia", LowerMatrixDiag},
    {"MatrixDiagV3", "aiiia", LowerMatrixDiag},
    {"MatrixDiagPart", "a", LowerMatrixDiagPart},
    {"MatrixDiagPartV2", "aia", LowerMatrixDiagPart},
    {"MatrixDiagPartV3", "aia", LowerMatrixDiagPart},
    {"MatrixSetDiag", "aa", LowerMatrixSetDiag},
    {"MatrixSetDiagV2", "aai", LowerMatrixSetDiag},
    {"MatrixSetDiagV3", "aai", LowerMatrixSetDiag},
};

}  // namespace

llvm::ArrayRef<Lowering> DiagonalLowerings() { return kLowerings; }

}  // namespace graphcc::tf
