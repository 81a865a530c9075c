// Floats that are rounded as if they had been quantized, for training with quantization in mind.

#include <cmath>
#include <limits>

#include "compiler/frontends/tensorflow/lowering/networks/families.h"
#include "compiler/frontends/tensorflow/lowering/networks/formulas.h"

namespace graphcc::tf::networks {
namespace {

// Both broadcast to the tensor that they bound.
struct Range {
  Expr min;
  Expr max;
};

// From the two inputs that follow `input`: scalars, or vectors along `axis`.
FailureOr<Range> ReadRange(const Site& site, size_t input, std::optional<int64_t> axis) {
  const Expr x = WideInput(site, input);
  if (failed(site.CheckInputShapes({input + 1, input + 2}, axis ? Dims{x.size(*axis)} : Dims()))) {
    return mlir::failure();
  }
  const auto read = [&](size_t i) {
    return axis ? Along(WideInput(site, i), x, *axis) : WideInput(site, i);
  };
  return Range{read(input + 1), read(input + 2)};
}

Range RangeOfAttributes(const Site& site, double min, double max) {
  const mlir::Type element = WideInput(site, 0).element();
  return {Full(site.b, {}, element, min), Full(site.b, {}, element, max)};
}

// Where FakeQuant finds its range.
enum class Bounds { kAttributes, kScalars, kPerChannel };

FailureOr<Range> ReadBounds(const Site& site, size_t input, Bounds bounds) {
  if (bounds == Bounds::kScalars) return ReadRange(site, input, std::nullopt);
  if (bounds == Bounds::kPerChannel) {
    if (failed(site.CheckRank(input, 1))) return mlir::failure();
    return ReadRange(site, input, RankOf(site.inputs[input]) - 1);
  }
  const double min = site.Float("min", -6);
  const double max = site.Float("max", 6);
  if (min < max) return RangeOfAttributes(site, min, max);
  return site.Error() << "needs min below max, but has " << min << " and " << max;
}

// A range that has been nudged, so that zero is one of its levels.
struct Levels : Range {
  Expr step;
  Expr inverse_step;
  Expr is_unset;  // A range from 0 to 0, as variables have before training.
};

FailureOr<Levels> ReadLevels(const Site& site, size_t input, Bounds bounds) {
  const int64_t bits = site.Int("num_bits", 8);
  if (bits < 2 || bits > 16) return site.Error() << "needs num_bits from 2 to 16, but has " << bits;
  const FailureOr<Range> range = ReadBounds(site, input, bounds);
  if (failed(range)) return mlir::failure();
  const double lowest = site.Flag("narrow_range") ? 1 : 0;
  const double highest = (1 << bits) - 1;
  const Expr width = range->max - range->min;
  const Expr step = width / (highest - lowest);
  const Expr zero = Apply<hlo::RoundOp>(Clamp(lowest - range->min / step, lowest, highest));
  return Levels{{(lowest - zero) * step, (highest - zero) * step},
                step,
                (highest - lowest) / width,
                (range->min == 0) & (range->max == 0)};
}

template <Bounds Source>
Lowered LowerFakeQuant(const Site& site) {
  const FailureOr<Levels> levels = ReadLevels(site, 0, Source);
  if (failed(levels)) return mlir::failure();
  const Expr zero = Floor(0.5 - levels->min * levels->inverse_step);
  const Expr above = Clamp(WideInput(site, 0), levels->min, levels->max) - levels->min;
  // TensorFlow's kernels differ in this, and it decides some ties.
  const Expr steps =
      Source == Bounds::kScalars ? above / levels->step : above * levels->inverse_step;
  const Expr rounded = Floor(steps - zero + 0.5) * levels->step;
  return LikeInput(site, Where(levels->is_unset, 0, rounded));
}

// The gradient goes to the input where that is in the range, and elsewhere to the nearer bound.
template <Bounds Source>
Lowered LowerFakeQuantGradient(const Site& site) {
  const Expr gradient = WideInput(site, 0);
  const Expr x = WideInput(site, 1);
  const FailureOr<Levels> levels = ReadLevels(site, 1, Source);
  if (failed(levels) || failed(site.CheckInputShape(0, x.shape()))) return mlir::failure();
  const auto where = [&](Expr condition) { return gradient * Cast(condition, x.element()); };
  const Dims summed = hlo::Sequence(0, std::ssize(x.shape()) - (Source == Bounds::kPerChannel));
  const auto total = [&](Expr is_beyond) {
    return LikeInput(site,
                     x.With(site.b.Sum(where(is_beyond & ~levels->is_unset).value(), summed)));
  };
  return Values{
      LikeInput(site, where(((x >= levels->min) & (x <= levels->max)) | levels->is_unset)),
      total(x < levels->min), total(x > levels->max)};
}

// The attribute `axis`, where -1 stands for none.
FailureOr<std::optional<int64_t>> ReadAxis(const Site& site) {
  if (site.Int("axis", -1) == -1) return std::optional<int64_t>();
  const FailureOr<int64_t> axis = site.Axis(site.Int("axis"), RankOf(site.inputs[0]));
  if (failed(axis)) return mlir::failure();
  const int64_t dimension = *axis;
  return std::optional(dimension);
}

bool IsRangeGiven(const Site& site) {
  return site.Flag("range_given", site.op == "QuantizeAndDequantizeV3");
}

FailureOr<Range> FindRange(const Site& site) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const FailureOr<std::optional<int64_t>> axis = ReadAxis(site);
  if (failed(axis)) return mlir::failure();
  if (IsRangeGiven(site)) {
    if (site.Input(1)) return ReadRange(site, 0, *axis);
    return RangeOfAttributes(site, site.Float("input_min"), site.Float("input_max"));
  }
  const Expr x = WideInput(site, 0);
  const Dims others =
      hlo::DimensionsExcept(std::ssize(x.shape()), axis->has_value() ? Dims{**axis} : Dims());
  return Range{MinOver(x, others, kInfinity), MaxOver(x, others, -kInfinity)};
}

// The integers that values are rounded to.
FailureOr<std::pair<double, double>> ReadIntegers(const Site& site) {
  const bool is_signed = site.Flag("signed_input", true);
  const FailureOr<int64_t> bits = site.KnownInt(3, site.Int("num_bits", 8));
  if (failed(bits)) return mlir::failure();
  if (*bits < 1 || *bits > 62)
    return site.Error() << "needs num_bits from 1 to 62, but has " << *bits;
  const double count = std::ldexp(1, *bits);
  if (!is_signed) return std::pair(0.0, count - 1);
  return std::pair(-count / 2 + (site.Flag("narrow_range") ? 1 : 0), count / 2 - 1);
}

// The scale is the largest that keeps both ends of the range among the integers.
Lowered LowerQuantizeAndDequantize(const Site& site) {
  const FailureOr<Range> range = FindRange(site);
  const auto integers = ReadIntegers(site);
  if (failed(range) || failed(integers) ||
      failed(site.Choice("round_mode", {"HALF_TO_EVEN", "HALF_UP"}, "HALF_TO_EVEN"))) {
    return mlir::failure();
  }
  const auto [lowest, highest] = *integers;
  const auto scale_for = [](double integer, Expr bound) {
    return Where(integer * bound > 0, integer / bound, std::numeric_limits<float>::max());
  };
  const Expr low_scale = scale_for(lowest, range->min);
  const Expr high_scale = scale_for(highest, range->max);
  const Expr is_low = low_scale < high_scale;
  const Expr step = Where(is_low, range->min / lowest, range->max / highest);
  Expr x = WideInput(site, 0);
  if (IsRangeGiven(site)) {
    x = Clamp(x, Where(is_low, range->min, lowest * step),
              Where(is_low, highest * step, range->max));
  }
  x = x * Min(low_scale, high_scale);
  const Expr below = Floor(x);
  const Expr rounded = site.String("round_mode") == "HALF_UP"
                           ? Where(x >= below + 0.5, Ceil(x), below)
                           : Apply<hlo::RoundNearestEvenOp>(x);
  return LikeInput(site, rounded * step);
}

Lowered LowerQuantizeAndDequantizeGradient(const Site& site) {
  const Expr x = WideInput(site, 1);
  const FailureOr<std::optional<int64_t>> axis = ReadAxis(site);
  if (failed(axis) || failed(site.CheckInputShape(0, x.shape()))) return mlir::failure();
  const FailureOr<Range> range = ReadRange(site, 1, *axis);
  if (failed(range)) return mlir::failure();
  const Expr is_inside = (x >= range->min) & (x <= range->max);
  const Value zeros = site.b.ZerosLike(site.inputs[2]);
  return Values{LikeInput(site, WideInput(site, 0) * Cast(is_inside, x.element())), zeros, zeros};
}

constexpr llvm::StringLiteral kGradients = "backprops_wrt_input backprop_wrt_min backprop_wrt_max";

constexpr Lowering kLowerings[] = {
    {"FakeQuantWithMinMaxArgs", "f", LowerFakeQuant<Bounds::kAttributes>},
    {"FakeQuantWithMinMaxArgsGradient", "ff", LowerFakeQuantGradient<Bounds::kAttributes>},
    {"FakeQuantWithMinMaxVars", "fff", LowerFakeQuant<Bounds::kScalars>},
    {"FakeQuantWithMinMaxVarsGradient", "ffff", LowerFakeQuantGradient<Bounds::kScalars>,
     kGradients},
    {"FakeQuantWithMinMaxVarsPerChannel", "fff", LowerFakeQuant<Bounds::kPerChannel>},
    {"FakeQuantWithMinMaxVarsPerChannelGradient", "ffff",
     LowerFakeQuantGradient<Bounds::kPerChannel>, kGradients},
    {"QuantizeAndDequantize", "f", LowerQuantizeAndDequantize},
    {"QuantizeAndDequantizeV2", "fff", LowerQuantizeAndDequantize},
    {"QuantizeAndDequantizeV3", "fffi", LowerQuantizeAndDequantize},
    {"QuantizeAndDequantizeV4", "fff", LowerQuantizeAndDequantize},
    {"QuantizeAndDequantizeV4Grad", "ffff", LowerQuantizeAndDequantizeGradient,
     "input_backprop input_min_backprop input_max_backprop"},
};

}  // namespace

llvm::ArrayRef<Lowering> FakeQuantizationLowerings() { return kLowerings; }

}  // namespace graphcc::tf::networks
