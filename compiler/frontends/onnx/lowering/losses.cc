// Losses over classes, which run along dimension 1.

#include "compiler/frontends/onnx/lowering/formulas.h"
#include "compiler/frontends/onnx/lowering/table.h"
#include "hlo/builder/indexing.h"
#include "hlo/builder/normalization.h"

namespace graphcc::onnx {
namespace {

constexpr int64_t kClasses = 1;

mlir::LogicalResult CheckInputs(const Site& site) {
  if (failed(site.CheckRank(0, 2))) return mlir::failure();
  const Ints shape = ShapeOf(site.inputs[0]);
  if (failed(site.CheckInputShape(1, hlo::Join(shape.take_front(), shape.drop_front(2))))) {
    return mlir::failure();
  }
  return site.CheckInputShape(2, shape[kClasses]);
}

FailureOr<Value> NegativeLogLikelihood(const Site& site, Expr log_probabilities) {
  hlo::HloBuilder& b = site.b;
  if (failed(site.Choice("reduction", {"none", "sum", "mean"}))) return mlir::failure();
  const Value labels = b.Convert(site.inputs[1], b.getI64Type());
  const Value column = b.Reshape(labels, hlo::KeptShape(log_probabilities.shape(), kClasses));
  const Expr chosen(b, b.Reshape(hlo::TakeAlongAxis(b, log_probabilities.value(), column, kClasses),
                                 ShapeOf(labels)));
  Expr weights =
      site.Input(2) ? Widened({b, hlo::Take(b, site.inputs[2], labels, 0)}) : FullLike(chosen, 1);
  Expr losses = -chosen * weights;
  if (site.Has("ignore_index")) {
    const Expr is_ignored(b, b.Eq(labels, b.I64(site.Int("ignore_index"))));
    losses = Where(is_ignored, 0, losses);
    weights = Where(is_ignored, 0, weights);
  }
  if (site.String("reduction") == "none") return LikeInput(site, losses);
  const Dims all = hlo::Sequence(0, RankOf(labels));
  Expr total = Sum(losses, all);
  if (site.String("reduction") == "mean") total = total / Sum(weights, all);
  return LikeInput(site, Reshape(total, {}));
}

Lowered LowerNegativeLogLikelihoodLoss(const Site& site) {
  if (failed(CheckInputs(site))) return mlir::failure();
  return NegativeLogLikelihood(site, WideInput(site, 0));
}

Lowered LowerSoftmaxCrossEntropyLoss(const Site& site) {
  if (failed(CheckInputs(site))) return mlir::failure();
  const Expr scores = WideInput(site, 0);
  const Expr log_probabilities = scores.With(hlo::LogSoftmax(site.b, scores.value(), kClasses));
  const FailureOr<Value> loss = NegativeLogLikelihood(site, log_probabilities);
  if (failed(loss)) return mlir::failure();
  return Values{*loss, LikeInput(site, log_probabilities)};
}

constexpr Lowering kRows[] = {
    {"NegativeLogLikelihoodLoss", LowerNegativeLogLikelihoodLoss},
    {"SoftmaxCrossEntropyLoss", LowerSoftmaxCrossEntropyLoss},
};

}  // namespace

llvm::ArrayRef<Lowering> LossLowerings() { return kRows; }

}  // namespace graphcc::onnx
