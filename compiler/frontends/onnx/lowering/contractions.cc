// Matrix products, and the determinant.

#include "hlo/builder/contractions.h"

#include <cmath>

#include "compiler/frontends/onnx/lowering/formulas.h"
#include "compiler/frontends/onnx/lowering/table.h"
#include "hlo/builder/indexing.h"
#include "hlo/transforms/expand/linalg/elimination.h"

namespace graphcc::onnx {
namespace {

Lowered LowerMatMul(const Site& site) {
  return hlo::BatchedMatMul(site.b, site.inputs[0], site.inputs[1], [&] { return site.Error(); });
}

Lowered LowerEinsum(const Site& site) {
  return hlo::Einsum(site.b, site.String("equation"), site.inputs, [&] { return site.Error(); });
}

// Sums over one dimension of each of the first two inputs, in at least f32.
FailureOr<Value> Dot(const Site& site, int64_t left, int64_t right) {
  const Value lhs = site.inputs[0];
  const Value rhs = site.inputs[1];
  if (ShapeOf(lhs)[left] != ShapeOf(rhs)[right]) {
    return site.Error() << "cannot multiply " << hlo::FormatType(lhs.getType()) << " by "
                        << hlo::FormatType(rhs.getType())
                        << ": the contracted dimensions differ: " << ShapeOf(lhs)[left] << " and "
                        << ShapeOf(rhs)[right];
  }
  if (failed(site.CheckShape(
          hlo::Join(hlo::KeptShape(ShapeOf(lhs), left), hlo::KeptShape(ShapeOf(rhs), right))))) {
    return mlir::failure();
  }
  const mlir::Type element = ElementTypeOf(lhs);
  const bool is_narrow = hlo::IsFloat(element) && hlo::BitWidth(element) < 32;
  return site.b.DotGeneral(lhs, rhs, {}, {}, left, right,
                           is_narrow ? site.b.getF32Type() : element);
}

Lowered LowerGemm(const Site& site) {
  if (failed(site.CheckRank(0, 1)) || failed(site.CheckRank(1, 2, 2))) return mlir::failure();
  const int64_t last = RankOf(site.inputs[0]) - 1;
  const FailureOr<Value> product =
      Dot(site, site.Flag("transA") && last > 0 ? last - 1 : last, site.Flag("transB") ? 1 : 0);
  if (failed(product)) return mlir::failure();
  const double alpha = site.Float("alpha");
  const double beta = site.Float("beta");
  Expr y(site.b, *product);
  if (alpha != std::trunc(alpha) || beta != std::trunc(beta)) y = AsFloat(y);
  if (alpha != 1) y = alpha * y;
  if (site.Input(2) && beta != 0) {
    const FailureOr<Value> given = BroadcastInput(site, 2, site.inputs[2], y.shape());
    if (failed(given)) return mlir::failure();
    const Expr bias = Cast(y.With(*given), y.element());
    y = y + (beta == 1 ? bias : beta * bias);
  }
  return LikeInput(site, y);
}

// Each row meets every group, and keeps the products that it chose. That reads the weights once.
Lowered LowerGroupedMatMul(const Site& site) {
  if (failed(site.CheckRank(0, 2, 2)) || failed(site.CheckRank(1, 3, 3)) ||
      failed(site.CheckRank(2, 2, 2))) {
    return mlir::failure();
  }
  const FailureOr<Value> products = Dot(site, 1, site.Flag("transB") ? 2 : 1);
  if (failed(products)) return mlir::failure();
  Expr all(site.b, *products);
  const int64_t choices = ShapeOf(site.inputs[2])[1];
  if (failed(site.CheckInputShape(2, {all.size(0), choices})) ||
      failed(site.CheckInputShape(3, all.shape().drop_front())) ||
      failed(site.CheckShape({all.size(0), choices, all.size(2)}))) {
    return mlir::failure();
  }
  if (site.Input(3)) all = all + Reshape(WideInput(site, 3), {1, all.size(1), all.size(2)});
  return LikeInput(site, all.With(hlo::Take(site.b, all.value(), site.inputs[2], 1, 1)));
}

Lowered LowerDet(const Site& site) {
  if (failed(site.CheckRank(0, 2))) return mlir::failure();
  const Ints batch = ShapeOf(site.inputs[0]).drop_back(2);
  const int64_t n = ShapeOf(site.inputs[0]).back();
  if (failed(site.CheckInputShape(0, hlo::Join(batch, Dims{n, n})))) return mlir::failure();
  const int64_t count = hlo::Product(batch);
  const Expr factors = hlo::linalg::DeterminantFactors(Reshape(WideInput(site, 0), {count, n, n}));
  const Expr product = factors.With(hlo::ReduceProduct(site.b, factors.value(), {1, 2}));
  return LikeInput(site, Reshape(product, batch));
}

constexpr Lowering kRows[] = {
    {"Det", LowerDet},       {"Einsum", LowerEinsum},
    {"Gemm", LowerGemm},     {"GroupedMatMul", LowerGroupedMatMul},
    {"MatMul", LowerMatMul},
};

}  // namespace

llvm::ArrayRef<Lowering> ContractionLowerings() { return kRows; }

}  // namespace graphcc::onnx
