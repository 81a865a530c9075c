// Batch normalization, local response normalization, and their gradients.

#include "compiler/frontends/tensorflow/lowering/networks/families.h"
#include "compiler/frontends/tensorflow/lowering/networks/formulas.h"
#include "compiler/frontends/tensorflow/lowering/networks/layers.h"
#include "compiler/frontends/tensorflow/lowering/networks/windows.h"
#include "hlo/builder/pooling.h"

namespace graphcc::tf::networks {
namespace {

// The tensor that is normalized, in at least f32, and what goes with it.
struct Batch {
  // An input that has one element for each channel.
  Value Parameter(size_t input) const { return site.b.Convert(site.inputs[input], x.element()); }
  int64_t depth() const { return x.size(channel); }

  template <typename Op, typename... Operands>
  Op Create(Operands... operands) const {
    return site.b.create<Op>(x.value(), operands..., site.b.getF32FloatAttr(epsilon),
                             site.b.getI64IntegerAttr(channel));
  }

  const Site& site;
  Expr x;
  int64_t channel;
  float epsilon;
};

FailureOr<Batch> ReadBatch(const Site& site, Value x, std::initializer_list<size_t> parameters) {
  const FailureOr<hlo::Channels> channels = ReadChannels(site);
  if (failed(channels) || failed(site.CheckRank(0, 2))) return mlir::failure();
  const Batch batch = {
      .site = site,
      .x = {site.b, hlo::AtLeastF32(site.b, x)},
      .channel = hlo::ChannelDimension(x, *channels),
      .epsilon = static_cast<float>(site.Float("epsilon", site.Float("variance_epsilon", 1e-4)))};
  if (failed(site.CheckInputShapes(parameters, batch.depth()))) return mlir::failure();
  return batch;
}

// Only a GPU has anything to keep in the last output.
Value NoReserve(const Site& site) { return site.b.Scalar(site.b.getF32Type(), 0); }

Lowered Train(const Site& site) {
  const FailureOr<Batch> batch = ReadBatch(site, site.inputs[0], {1, 2});
  // A factor of 1 replaces the running statistics, which may then be empty.
  const double factor = site.Float("exponential_avg_factor", 1);
  if (failed(batch) || (factor != 1 && failed(site.CheckInputShapes({3, 4}, batch->depth())))) {
    return mlir::failure();
  }
  auto op = batch->Create<hlo::BatchNormTrainingOp>(batch->Parameter(1), batch->Parameter(2));
  const auto update = [&](size_t input, Expr now) {
    if (factor == 1) return now.value();
    return ((1 - factor) * now.With(batch->Parameter(input)) + factor * now).value();
  };
  const double count = hlo::Product(hlo::KeptShape(batch->x.shape(), batch->channel));
  const Expr unbiased = batch->x.With(op.getBatchVar()) * (count / std::max(count - 1, 1.0));
  return Values{LikeInput(site, batch->x.With(op.getOutput())),
                update(3, batch->x.With(op.getBatchMean())),
                update(4, unbiased),
                op.getBatchMean(),
                op.getBatchVar(),
                NoReserve(site)};
}

// The inputs are the gradient of the result, the operand, the scale, the mean and the variance.
Lowered LowerBatchNormGradient(const Site& site) {
  if (failed(site.CheckInputShape(1, ShapeOf(site.inputs[0])))) return mlir::failure();
  const FailureOr<Batch> batch = ReadBatch(site, site.inputs[1], {2, 3, 4});
  if (failed(batch)) return mlir::failure();
  const Expr gradient = WideInput(site, 0);
  const Expr scale = gradient.With(batch->Parameter(2));
  const Expr variance = gradient.With(batch->Parameter(4));
  auto op = batch->Create<hlo::BatchNormGradOp>(scale.value(), batch->Parameter(3),
                                                variance.value(), gradient.value());
  const Expr factor = scale * Apply<hlo::RsqrtOp>(variance + batch->epsilon);
  const Expr result = site.Flag("is_training", true)
                          ? gradient.With(op.getGradOperand())
                          : gradient * Along(factor, gradient, batch->channel);
  const Value unused = Full(site.b, 0, scale.element(), 0).value();
  return Values{LikeInput(site, result), op.getGradScale(), op.getGradOffset(), unused, unused};
}

// The inputs are the operand, the mean, the variance, the offset and the scale.
Lowered LowerGlobalNormalization(const Site& site) {
  Site reordered = site;
  const Value scale =
      site.Flag("scale_after_normalization") ? site.inputs[4] : site.b.Like(site.inputs[4], 1);
  if (failed(ReadBatch(site, site.inputs[0], {1, 2, 3, 4}))) return mlir::failure();
  reordered.inputs = {site.inputs[0], scale, site.inputs[3], site.inputs[1], site.inputs[2]};
  return NormalizeByInputs(reordered, site.inputs[0], 1);
}

int64_t DepthRadius(const Site& site) { return site.Int("depth_radius", 5); }

mlir::LogicalResult CheckLrn(const Site& site) {
  if (failed(site.CheckRank(0, 4, 4))) return mlir::failure();
  const Ints shape = ShapeOf(site.inputs[0]);
  if (DepthRadius(site) < 0) {
    return site.Error() << "has the negative depth_radius " << DepthRadius(site);
  }
  if (failed(site.CheckInputShapes({1, 2}, shape))) return mlir::failure();
  return site.CheckShape(hlo::Join(shape, Dims{3, std::min(DepthRadius(site), shape[3])}));
}

// To the pool, the last two dimensions are the spatial ones.
Expr SumNeighbors(const Site& site, Expr x) {
  const int64_t radius = std::min(DepthRadius(site), x.size(3));
  hlo::Window window = hlo::Window::OfSizes({1, 2 * radius + 1});
  window.padding_low = window.padding_high = {0, radius};
  return x.With(hlo::SumPool(site.b, x.value(), window, hlo::Channels::kFirst));
}

Expr LrnBase(const Site& site, Expr x) {
  return site.Float("bias", 1) + site.Float("alpha", 1) * SumNeighbors(site, x * x);
}

Expr LrnFactor(const Site& site, Expr base) {
  return hlo::math::Pow(base, FullLike(base, -site.Float("beta", 0.5)));
}

Lowered LowerLrn(const Site& site) {
  if (failed(CheckLrn(site))) return mlir::failure();
  const Expr x = WideInput(site, 0);
  return LikeInput(site, x * LrnFactor(site, LrnBase(site, x)));
}

Lowered LowerLrnGradient(const Site& site) {
  if (failed(CheckLrn(site))) return mlir::failure();
  const Expr gradient = WideInput(site, 0);
  const Expr x = WideInput(site, 1);
  const Expr base = LrnBase(site, x);
  const Expr through_base = x * SumNeighbors(site, gradient * WideInput(site, 2) / base);
  const double slope = 2 * site.Float("alpha", 1) * site.Float("beta", 0.5);
  return LikeInput(site, gradient * LrnFactor(site, base) - slope * through_base);
}

constexpr llvm::StringLiteral kOldGradients =
    "x_backprop scale_backprop offset_backprop reserve_space_3 reserve_space_4";

constexpr Lowering kLowerings[] = {
    {"BatchNormWithGlobalNormalization", "fffff", LowerGlobalNormalization},
    {"FusedBatchNorm", "fffff", LowerBatchNorm, kBatchNormOutputs},
    {"FusedBatchNormV2", "fgggg", LowerBatchNorm, kBatchNormOutputs},
    {"FusedBatchNormV3", "fgggg", LowerBatchNorm, kBatchNormOutputs},
    {"FusedBatchNormGrad", "fffff", LowerBatchNormGradient, kOldGradients},
    {"FusedBatchNormGradV2", "ffghh", LowerBatchNormGradient, kOldGradients},
    {"FusedBatchNormGradV3", "ffghh-", LowerBatchNormGradient,
     "x_backprop scale_backprop offset_backprop reserve_space_4 reserve_space_5"},
    {"LRN", "f", LowerLrn},
    {"LRNGrad", "fff", LowerLrnGradient},
};

}  // namespace

FailureOr<Value> NormalizeByInputs(const Site& site, Value x, size_t first) {
  const FailureOr<Batch> batch = ReadBatch(site, x, {first, first + 1, first + 2, first + 3});
  if (failed(batch)) return mlir::failure();
  const Values parameters = llvm::map_to_vector(
      llvm::seq(first, first + 4), [&](size_t input) { return batch->Parameter(input); });
  const Value y = batch->Create<hlo::BatchNormInferenceOp>(parameters[0], parameters[1],
                                                           parameters[2], parameters[3]);
  return LikeInput(site, batch->x.With(y));
}

Lowered LowerBatchNorm(const Site& site) {
  if (site.Flag("is_training", true)) return Train(site);
  const FailureOr<Value> y = NormalizeByInputs(site, site.inputs[0], 1);
  if (failed(y)) return mlir::failure();
  const Value mean = site.inputs[3];
  const Value variance = site.inputs[4];
  return Values{*y, mean, variance, mean, variance, NoReserve(site)};
}

llvm::ArrayRef<Lowering> NormalizationLowerings() { return kLowerings; }

}  // namespace graphcc::tf::networks
