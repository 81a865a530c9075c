// Cross entropies of [batch, class] logits. Each op also gives its gradient.

#include <limits>

#include "compiler/frontends/tensorflow/lowering/networks/families.h"
#include "compiler/frontends/tensorflow/lowering/networks/formulas.h"
#include "hlo/builder/broadcast.h"
#include "hlo/builder/indexing.h"
#include "hlo/builder/normalization.h"

namespace graphcc::tf::networks {
namespace {

constexpr int64_t kClasses = 1;

Values Outputs(const Site& site, Expr losses, Expr gradient) {
  return {LikeInput(site, Reshape(losses, losses.size(0))), LikeInput(site, gradient)};
}

Lowered LowerCrossEntropy(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const std::optional<Dims> shape = hlo::BroadcastShape(site.inputs);
  if (!shape || shape->size() != 2 || !IsSupportedShape(*shape)) {
    return site.Error() << "cannot broadcast the logits "
                        << hlo::FormatType(site.inputs[0].getType()) << " and the labels "
                        << hlo::FormatType(site.inputs[1].getType()) << " to one matrix";
  }
  const Value logits = hlo::BroadcastTo(b, WideInput(site, 0).value(), *shape);
  const Expr labels(b, hlo::BroadcastTo(b, WideInput(site, 1).value(), *shape));
  const Expr surprises = -labels.With(hlo::LogSoftmax(b, logits, kClasses));
  return Outputs(site, Sum(labels * surprises, kClasses),
                 labels.With(hlo::Softmax(b, logits, kClasses)) - labels);
}

// A label that is out of range gives NaN.
Lowered LowerSparseCrossEntropy(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const Expr logits = WideInput(site, 0);
  if (failed(site.CheckRank(0, 2, 2)) || failed(site.CheckInputShape(1, logits.size(0)))) {
    return mlir::failure();
  }
  const Expr is_label(b, hlo::OneHot(b, site.inputs[1], logits.size(kClasses), kClasses));
  const Expr labels = Along(Cast(InputExpr(site, 1), b.getI64Type()), logits, 0);
  const auto if_valid = [&](Expr x) {
    return Where((labels >= 0) & (labels < logits.size(kClasses)), x,
                 std::numeric_limits<double>::quiet_NaN());
  };
  const Expr surprises = -logits.With(hlo::LogSoftmax(b, logits.value(), kClasses));
  const Expr probabilities(b, hlo::Softmax(b, logits.value(), kClasses));
  const Expr losses = if_valid(Sum(Where(is_label, surprises, 0), kClasses));
  return Outputs(site, losses, if_valid(probabilities - Cast(is_label, logits.element())));
}

constexpr Lowering kLowerings[] = {
    {"SoftmaxCrossEntropyWithLogits", "ff", LowerCrossEntropy, "loss backprop"},
    {"SparseSoftmaxCrossEntropyWithLogits", "fi", LowerSparseCrossEntropy, "loss backprop"},
};

}  // namespace

llvm::ArrayRef<Lowering> LossLowerings() { return kLowerings; }

}  // namespace graphcc::tf::networks
