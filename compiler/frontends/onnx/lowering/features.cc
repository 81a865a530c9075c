// The numeric preprocessing and linear models of the ai.onnx.ml domain. Features run along the
// last dimension.

#include <cmath>

#include "compiler/frontends/onnx/lowering/formulas.h"
#include "compiler/frontends/onnx/lowering/table.h"
#include "hlo/builder/broadcast.h"
#include "hlo/builder/float_vector.h"
#include "hlo/builder/indexing.h"

namespace graphcc::onnx {
namespace {

// An attribute that is a list of floats or of integers.
Expr ListAttribute(const Site& site, llvm::StringRef name, mlir::Type element) {
  const Floats floats = site.FloatList(name);
  if (floats.empty()) return {site.b, site.b.IntVector(element, site.Ints(name))};
  return {site.b, hlo::FloatVector(site.b, element, floats)};
}

// A list with one value in all, or one per feature, in the shape and type of `x`.
FailureOr<Expr> PerFeature(const Site& site, llvm::StringRef name, Expr x) {
  const Expr list = ListAttribute(site, name, x.element());
  if (hlo::BroadcastsTo(list.shape(), x.shape())) {
    return x.With(hlo::BroadcastTo(site.b, list.value(), x.shape()));
  }
  return site.Error() << "has " << list.size(0) << " values in " << name << " for "
                      << hlo::FormatType(x.value().getType());
}

Expr FloatFeatures(const Site& site) { return Cast(InputExpr(site, 0), site.b.getF32Type()); }

// A single sample becomes a batch of one.
Expr AsBatch(Expr x) { return x.shape().size() == 1 ? Reshape(x, {1, x.size(0)}) : x; }

Lowered LowerArrayFeatureExtractor(const Site& site) {
  if (failed(site.CheckRank(0, 1))) return mlir::failure();
  const Expr x = AsBatch(InputExpr(site, 0));
  const Dims count = {hlo::Product(ShapeOf(site.inputs[1]))};
  if (failed(site.CheckShape(hlo::Join(x.shape().drop_back(), count)))) return mlir::failure();
  return hlo::Take(site.b, x.value(), site.b.Reshape(site.inputs[1], count),
                   std::ssize(x.shape()) - 1);
}

Lowered LowerBinarizer(const Site& site) {
  return LikeInput(site, AsFloat(InputExpr(site, 0)) > site.Float("threshold"));
}

Lowered LowerImputer(const Site& site) {
  const Expr x = InputExpr(site, 0);
  const bool is_float = hlo::IsFloat(x.element());
  const FailureOr<Expr> imputed =
      PerFeature(site, is_float ? "imputed_value_floats" : "imputed_value_int64s", x);
  if (failed(imputed)) return mlir::failure();
  const Expr missing = is_float
                           ? FullLike(x, site.Float("replaced_value_float"))
                           : x.With(site.b.IntLike(x.value(), site.Int("replaced_value_int64")));
  const Expr both_nan = x.With(site.b.And(site.b.IsNan(x.value()), site.b.IsNan(missing.value())));
  return Where((x == missing) | both_nan, *imputed, x).value();
}

Lowered LowerLinearRegressor(const Site& site) {
  if (failed(site.CheckRank(0, 1, 2)) || failed(site.Choice("post_transform", {"NONE"}))) {
    return mlir::failure();
  }
  const Expr x = AsBatch(FloatFeatures(site));
  const Expr coefficients = ListAttribute(site, "coefficients", x.element());
  const Dims shape = {site.Int("targets"), x.size(1)};
  if (failed(site.CheckShape(hlo::Join(x.shape().take_front(), shape)))) return mlir::failure();
  if (coefficients.size(0) != hlo::Product(shape)) {
    return site.Error() << "has " << coefficients.size(0) << " coefficients for " << shape[0]
                        << " targets and " << shape[1] << " features";
  }
  const Value y = site.b.DotGeneral(x.value(), Reshape(coefficients, shape).value(), {}, {}, 1, 1);
  if (site.FloatList("intercepts").empty()) return y;
  const FailureOr<Expr> intercepts = PerFeature(site, "intercepts", x.With(y));
  if (failed(intercepts)) return mlir::failure();
  return (x.With(y) + *intercepts).value();
}

Lowered LowerNormalizer(const Site& site) {
  if (failed(site.CheckRank(0, 1, 2)) || failed(site.Choice("norm", {"MAX", "L1", "L2"}))) {
    return mlir::failure();
  }
  const Expr x = FloatFeatures(site);
  const int64_t last = std::ssize(x.shape()) - 1;
  const Expr norm = site.String("norm") == "L1"   ? Sum(Abs(x), last)
                    : site.String("norm") == "L2" ? Sqrt(Sum(x * x, last))
                                                  : MaxOver(x, last, -HUGE_VAL);
  return (x / Where(norm == 0, 1, norm)).value();
}

Lowered LowerScaler(const Site& site) {
  const Expr x = AsFloat(InputExpr(site, 0));
  const FailureOr<Expr> offset = PerFeature(site, "offset", x);
  const FailureOr<Expr> scale = PerFeature(site, "scale", x);
  if (failed(offset) || failed(scale)) return mlir::failure();
  return Cast((x - *offset) * *scale, site.b.getF32Type()).value();
}

constexpr llvm::StringLiteral kDomain = "ai.onnx.ml";

constexpr Lowering kRows[] = {
    {.op = "ArrayFeatureExtractor", .lower = LowerArrayFeatureExtractor, .domain = kDomain},
    {.op = "Binarizer", .lower = LowerBinarizer, .domain = kDomain},
    {.op = "Imputer", .lower = LowerImputer, .domain = kDomain},
    {.op = "LinearRegressor", .lower = LowerLinearRegressor, .domain = kDomain},
    {.op = "Normalizer", .lower = LowerNormalizer, .domain = kDomain},
    {.op = "Scaler", .lower = LowerScaler, .domain = kDomain},
};

}  // namespace

llvm::ArrayRef<Lowering> FeatureLowerings() { return kRows; }

}  // namespace graphcc::onnx
