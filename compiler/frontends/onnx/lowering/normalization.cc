// Normalizations and softmax. Floats narrower than f32 are widened, and rounded once at the end.

#include "hlo/builder/normalization.h"

#include "compiler/frontends/onnx/lowering/table.h"
#include "compiler/frontends/onnx/lowering/windows.h"
#include "hlo/builder/broadcast.h"
#include "hlo/builder/pooling.h"
#include "hlo/builder/reductions.h"
#include "hlo/ir/types.h"
#include "hlo/transforms/expand/expr/expr.h"

namespace graphcc::onnx {
namespace {

using hlo::Expr;
using hlo::Join;
using hlo::Sequence;

// Input 0 in the type to compute in. A `stash_type` can make that wider, but not narrower.
Expr StashedInput(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const mlir::Type stash = ElementTypeForCode(site.Int("stash_type"), *b.getContext());
  const Value x = site.inputs[0];
  return {b, stash == b.getF64Type() ? b.Convert(x, stash) : hlo::AtLeastF32(b, x)};
}

Value LikeInput(const Site& site, size_t input, Expr y) {
  return Cast(y, ElementTypeOf(site.inputs[input])).value();
}

// An input in the type and rank of `x`, whose dimensions are those of `x` from `first` on.
Expr Aligned(const Site& site, size_t input, Expr x, int64_t first) {
  Dims shape = Join(Dims(first, 1), ShapeOf(site.inputs[input]));
  shape.resize(x.shape().size(), 1);
  return Reshape(Cast(x.With(site.inputs[input]), x.element()), shape);
}

mlir::LogicalResult CheckShapesFrom(const Site& site, size_t first, Ints shape) {
  for (size_t input = first; input < site.inputs.size(); ++input) {
    if (failed(site.CheckInputShape(input, shape))) return mlir::failure();
  }
  return mlir::success();
}

Expr InverseDeviation(const Site& site, Expr variance) {
  return 1 / Sqrt(variance + site.Float("epsilon"));
}

Expr Standardize(const Site& site, Expr x, Ints axes) {
  const hlo::Moments moments = hlo::MomentsOver(site.b, x.value(), axes);
  return x.With(moments.deviations) * InverseDeviation(site, x.With(moments.variance));
}

// Applies inputs 1 and 2, which are per channel.
Expr ScaleAndShift(const Site& site, Expr x) {
  return x * Aligned(site, 1, x, 1) + Aligned(site, 2, x, 1);
}

Lowered TrainBatchNormalization(const Site& site, Expr x, Ints parameters) {
  const Dims axes = hlo::DimensionsExcept(RankOf(x.value()), Sequence(1, std::ssize(parameters)));
  const hlo::Moments moments = hlo::MomentsOver(site.b, x.value(), axes);
  const Expr mean = x.With(moments.mean);
  const Expr variance = x.With(moments.variance);
  const Expr y = ScaleAndShift(site, x.With(moments.deviations) * InverseDeviation(site, variance));
  const auto like = [&](size_t input, Expr z) {
    return LikeInput(site, input, Reshape(z, ShapeOf(site.inputs[input])));
  };
  const double momentum = site.Float("momentum");
  return Values{like(0, y), like(3, Aligned(site, 3, x, 1) * momentum + mean * (1 - momentum)),
                like(4, Aligned(site, 4, x, 1) * momentum + variance * (1 - momentum)),
                like(3, mean), like(4, variance)};
}

Lowered LowerBatchNormalization(const Site& site) {
  if (failed(site.CheckRank(0, 1))) return mlir::failure();
  Expr x = StashedInput(site);
  if (x.shape().size() == 1) x = Reshape(x, {x.size(0), 1});
  const Ints parameters =
      site.Flag("spatial", true) ? x.shape().slice(1, 1) : x.shape().drop_front();
  if (failed(CheckShapesFrom(site, 1, parameters))) return mlir::failure();

  const bool wants_statistics = llvm::is_contained(llvm::drop_begin(site.outputs), true);
  if (site.Flag("training_mode", wants_statistics))
    return TrainBatchNormalization(site, x, parameters);
  if (wants_statistics) return site.Error() << "has running statistics only with training_mode = 1";

  // With constant parameters, this leaves one multiply and one add.
  const Expr scale = Aligned(site, 1, x, 1) * InverseDeviation(site, Aligned(site, 4, x, 1));
  const Expr y = x * scale + (Aligned(site, 2, x, 1) - Aligned(site, 3, x, 1) * scale);
  return LikeInput(site, 0, Reshape(y, ShapeOf(site.inputs[0])));
}

Lowered LowerInstanceNormalization(const Site& site) {
  const Expr x = StashedInput(site);
  if (failed(site.CheckRank(0, 2)) || failed(CheckShapesFrom(site, 1, x.size(1)))) {
    return mlir::failure();
  }
  const Dims spatial = hlo::SpatialDimensions(x.value(), kChannels);
  return LikeInput(site, 0, ScaleAndShift(site, Standardize(site, x, spatial)));
}

Lowered LowerGroupNormalization(const Site& site) {
  if (failed(site.CheckRank(0, 2))) return mlir::failure();
  const Expr x = StashedInput(site);
  const int64_t groups = site.Int("num_groups");
  if (groups < 1 || groups > x.size(1) || x.size(1) % groups != 0) {
    return site.Error() << "cannot divide " << x.size(1) << " channels by num_groups = " << groups;
  }
  const bool scales_groups = site.opset < 21 && ShapeOf(site.inputs[1]) == Ints(groups);
  if (failed(CheckShapesFrom(site, 1, scales_groups ? groups : x.size(1)))) return mlir::failure();
  const Dims grouped = Join(Dims{x.size(0), groups, x.size(1) / groups}, x.shape().drop_front(2));
  const Expr y = Standardize(site, Reshape(x, grouped), Sequence(2, std::ssize(grouped) - 2));
  return LikeInput(
      site, 0, Reshape(ScaleAndShift(site, scales_groups ? y : Reshape(y, x.shape())), x.shape()));
}

// The axes from `axis` to the last.
FailureOr<Dims> TrailingAxes(const Site& site) {
  const int64_t rank = RankOf(site.inputs[0]);
  const FailureOr<int64_t> axis = site.Axis(site.Int("axis"), rank);
  if (failed(axis)) return mlir::failure();
  return Sequence(*axis, rank - *axis);
}

// Applies input 1, and input 2 if it is there. Both broadcast to `x`.
FailureOr<Expr> ScaleAndShiftTrailing(const Site& site, Expr x) {
  for (const size_t input : {1, 2}) {
    const Value operand = site.Input(input);
    if (!operand) continue;
    if (!hlo::BroadcastsTo(ShapeOf(operand), x.shape())) {
      return site.Error() << "cannot broadcast " << site.InputName(input) << ", "
                          << hlo::FormatType(operand.getType()) << ", to " << FormatInts(x.shape());
    }
    const Expr aligned = Aligned(site, input, x, RankOf(x.value()) - RankOf(operand));
    x = input == 1 ? x * aligned : x + aligned;
  }
  return x;
}

Lowered LowerLayerNormalization(const Site& site) {
  const FailureOr<Dims> axes = TrailingAxes(site);
  const FailureOr<mlir::Type> stash = site.ElementType("stash_type", site.b.getF32Type());
  if (failed(axes) || failed(stash)) return mlir::failure();
  const Expr x = StashedInput(site);
  const hlo::Moments moments = hlo::MomentsOver(site.b, x.value(), *axes);
  const Expr inverse = InverseDeviation(site, x.With(moments.variance));
  const FailureOr<Expr> y = ScaleAndShiftTrailing(site, x.With(moments.deviations) * inverse);
  if (failed(y)) return mlir::failure();
  return Values{LikeInput(site, 0, *y), site.b.Convert(moments.mean, *stash),
                Cast(inverse, *stash).value()};
}

Lowered LowerRmsNormalization(const Site& site) {
  const FailureOr<Dims> axes = TrailingAxes(site);
  if (failed(axes)) return mlir::failure();
  const Expr x = StashedInput(site);
  const Expr mean_square =
      Sum(x * x, *axes) / hlo::Product(hlo::SelectDimensions(x.shape(), *axes));
  const FailureOr<Expr> y = ScaleAndShiftTrailing(site, x * InverseDeviation(site, mean_square));
  if (failed(y)) return mlir::failure();
  return LikeInput(site, 1, *y);
}

Lowered LowerLpNormalization(const Site& site) {
  const FailureOr<int64_t> axis = site.Axis(site.Int("axis"), RankOf(site.inputs[0]));
  if (failed(axis)) return mlir::failure();
  const int64_t p = site.Int("p");
  if (p != 1 && p != 2) return site.Error() << "needs p = 1 or 2, but has " << p;
  // Dividing by the largest magnitude first keeps the sum from overflowing or vanishing.
  Expr x = StashedInput(site);
  const Expr largest = MaxOver(Abs(x), *axis, 0);
  x = x / Where(largest.With(site.b.IsFinite(largest.value())), largest, 1);
  const Expr norm = p == 1 ? Sum(Abs(x), *axis) : Sqrt(Sum(x * x, *axis));
  return LikeInput(site, 0, Where(largest == 0, 0, x / norm));
}

Lowered LowerMeanVarianceNormalization(const Site& site) {
  const Expr x = StashedInput(site);
  const int64_t rank = RankOf(x.value());
  const FailureOr<Dims> axes = site.Axes(site.Ints("axes"), rank);
  if (failed(axes)) return mlir::failure();
  const hlo::Moments moments =
      hlo::MomentsOver(site.b, x.value(), axes->empty() ? Sequence(0, rank) : *axes);
  const Expr deviation = Sqrt(x.With(moments.variance)) + site.Float("epsilon", 1e-9);
  return LikeInput(site, 0, x.With(moments.deviations) / deviation);
}

Lowered LowerLrn(const Site& site) {
  const Expr x = StashedInput(site);
  const int64_t size = site.Int("size");
  if (failed(site.CheckRank(0, 2)) || failed(CheckList(site, "size", size, 1, 1)) ||
      failed(site.CheckShape(Join(x.shape(), Dims{size})))) {
    return mlir::failure();
  }
  // The channels are the first spatial dimension of an image with one channel.
  hlo::Window window = hlo::Window::OfSizes(Join(Dims{size}, Dims(x.shape().size() - 2, 1)));
  hlo::SplitPadding(window, 0, size - 1, hlo::OddPadding::kHigh);
  const Expr squares = Reshape(x * x, Join(Dims{x.size(0), 1}, x.shape().drop_front()));
  const Expr sums =
      Reshape(x.With(hlo::SumPool(site.b, squares.value(), window, kChannels)), x.shape());
  const Value base = (site.Float("bias") + site.Float("alpha") / size * sums).value();
  return LikeInput(site, 0, x / x.With(site.b.Pow(base, site.b.Like(base, site.Float("beta")))));
}

// Before opset 13, softmax spans every axis from `axis` on.
template <Value (*Normalize)(hlo::HloBuilder&, Value, Ints)>
Lowered LowerSoftmax(const Site& site) {
  const FailureOr<Dims> axes = TrailingAxes(site);
  if (failed(axes)) return mlir::failure();
  return Normalize(site.b, site.inputs[0], site.opset < 13 ? Ints(*axes) : Ints(axes->front()));
}

constexpr Lowering kLowerings[] = {
    {"BatchNormalization", LowerBatchNormalization},
    {"GroupNormalization", LowerGroupNormalization},
    {"InstanceNormalization", LowerInstanceNormalization},
    {"LRN", LowerLrn},
    {"LayerNormalization", LowerLayerNormalization},
    {"LogSoftmax", LowerSoftmax<hlo::LogSoftmax>},
    {"LpNormalization", LowerLpNormalization},
    {"MeanVarianceNormalization", LowerMeanVarianceNormalization},
    {"RMSNormalization", LowerRmsNormalization},
    {"Softmax", LowerSoftmax<hlo::Softmax>},
};

}  // namespace

llvm::ArrayRef<Lowering> NormalizationLowerings() { return kLowerings; }

}  // namespace graphcc::onnx
