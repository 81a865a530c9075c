// Resize and Upsample. Where each result comes from is worked out here, at compile time.

#include "hlo/builder/resize.h"

#include <algorithm>
#include <cmath>

#include "compiler/frontends/onnx/lowering/table.h"
#include "hlo/builder/reductions.h"
#include "hlo/ir/types.h"
#include "llvm/Support/FormatVariadic.h"

namespace graphcc::onnx {
namespace {

// Bounds the tables, which have an entry for each tap of each result along one axis.
constexpr int64_t kMaxTableSize = int64_t{1} << 27;

// In the order of their names below.
enum class Mode { kNearest, kLinear, kCubic };
enum class Rounding { kHalfDown, kHalfUp, kFloor, kCeil };
enum class Mapping {
  kHalfPixel,
  kHalfPixelSymmetric,
  kPytorchHalfPixel,
  kAlignCorners,
  kAsymmetric,
  kHalfPixelForNearest,
  kCropAndResize,
};

struct Method {
  Mode mode;
  Mapping mapping;
  std::optional<Rounding> rounding;  // Before opset 11, it depends on the scale.
};

struct Axis {
  int64_t dimension = 0;
  double from = 0;  // Sizes.
  double to = 0;
  double scale = 1;
  double crop_start = 0;
  double crop_end = 1;
};
using Axes = llvm::SmallVector<Axis>;

bool IsOld(const Site& site) { return site.op == "Upsample" || site.opset < 11; }

FailureOr<Method> ReadMethod(const Site& site) {
  const auto mode = site.Choice("mode", {"nearest", "linear", "cubic"});
  if (failed(mode)) return mlir::failure();
  if (IsOld(site)) return Method{static_cast<Mode>(*mode), Mapping::kAsymmetric, std::nullopt};
  const auto mapping =
      site.Choice("coordinate_transformation_mode",
                  {"half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners",
                   "asymmetric", "tf_half_pixel_for_nn", "tf_crop_and_resize"});
  const auto rounding =
      site.Choice("nearest_mode", {"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"});
  if (failed(mapping) || failed(rounding)) return mlir::failure();
  return Method{static_cast<Mode>(*mode), static_cast<Mapping>(*mapping),
                static_cast<Rounding>(*rounding)};
}

mlir::LogicalResult CheckCount(const Site& site, llvm::StringRef name, size_t count,
                               size_t needed) {
  if (count == needed) return mlir::success();
  return site.Error() << "needs " << needed << " values for " << name << ", but has " << count;
}

mlir::LogicalResult ApplyScales(const Site& site, llvm::ArrayRef<double> scales, Axes& axes) {
  if (failed(CheckCount(site, "scales", scales.size(), axes.size()))) return mlir::failure();
  for (auto [axis, scale] : llvm::zip_equal(axes, scales)) {
    if (!(scale > 0)) return site.Error() << "needs positive scales, but has " << scale;
    axis.scale = scale;
    // Rounded as the scale was, so that 10 * 0.7f is 7.
    axis.to = scale == 1 ? axis.from : std::floor(static_cast<float>(axis.from * scale));
  }
  return mlir::success();
}

mlir::LogicalResult ApplySizes(const Site& site, Ints sizes, Axes& axes) {
  if (failed(CheckCount(site, "sizes", sizes.size(), axes.size())) ||
      failed(site.CheckShape(sizes))) {
    return mlir::failure();
  }
  for (auto [axis, size] : llvm::zip_equal(axes, sizes)) {
    axis.to = static_cast<double>(size);
    axis.scale = axis.to == axis.from ? 1 : axis.to / axis.from;
  }
  const auto policy =
      site.Choice("keep_aspect_ratio_policy", {"not_larger", "not_smaller", "stretch"}, "stretch");
  if (failed(policy)) return mlir::failure();
  if (*policy == 2) return mlir::success();
  const auto [least, most] = std::ranges::minmax(axes, {}, &Axis::scale);
  for (Axis& axis : axes) {
    axis.scale = *policy == 0 ? least.scale : most.scale;
    axis.to = std::round(axis.from * axis.scale);
  }
  return mlir::success();
}

mlir::LogicalResult ApplyCrop(const Site& site, Axes& axes) {
  const FailureOr<Floats> roi = site.KnownFloats(1);
  if (failed(roi) || failed(CheckCount(site, "roi", roi->size(), 2 * axes.size()))) {
    return mlir::failure();
  }
  for (auto [index, axis] : llvm::enumerate(axes)) {
    axis.crop_start = (*roi)[index];
    axis.crop_end = (*roi)[axes.size() + index];
  }
  return mlir::success();
}

FailureOr<Axes> ReadAxes(const Site& site, const Method& method) {
  const Ints shape = ShapeOf(site.inputs[0]);
  const int64_t rank = std::ssize(shape);
  const FailureOr<Dims> dimensions = site.Axes(site.Ints("axes", hlo::Sequence(0, rank)), rank);
  const FailureOr<Floats> scales =
      site.Has("scales") ? site.FloatList("scales") : site.KnownFloats(IsOld(site) ? 1 : 2);
  const FailureOr<Dims> sizes = site.KnownInts(3);
  if (failed(dimensions) || failed(scales) || failed(sizes)) return mlir::failure();
  if (scales->empty() == sizes->empty()) {
    return site.Error() << "needs either scales or sizes, but has "
                        << (sizes->empty() ? "neither" : "both");
  }
  Axes axes;
  for (const int64_t d : *dimensions) {
    axes.push_back({.dimension = d, .from = static_cast<double>(shape[d])});
  }
  if (failed(sizes->empty() ? ApplyScales(site, *scales, axes) : ApplySizes(site, *sizes, axes)) ||
      (method.mapping == Mapping::kCropAndResize && failed(ApplyCrop(site, axes)))) {
    return mlir::failure();
  }
  llvm::erase_if(axes, [](const Axis& axis) {
    return axis.scale == 1 && axis.crop_start == 0 && axis.crop_end == 1;
  });
  return axes;
}

// Where result `i` lies in the input.
double SourceOf(double i, const Axis& axis, Mapping mapping) {
  const double centered = (i + 0.5) / axis.scale - 0.5;
  const double last = axis.from - 1;
  switch (mapping) {
    case Mapping::kHalfPixel:
      return centered;
    case Mapping::kHalfPixelSymmetric:
      return centered + (axis.from - axis.to / axis.scale) / 2;
    case Mapping::kPytorchHalfPixel:
      return axis.to > 1 ? centered : 0;
    case Mapping::kAlignCorners:
      return axis.to > 1 ? i * last / (axis.to - 1) : 0;
    case Mapping::kAsymmetric:
      return i / axis.scale;
    case Mapping::kHalfPixelForNearest:
      return centered + 0.5;
    case Mapping::kCropAndResize:
      return last *
             std::lerp(axis.crop_start, axis.crop_end, axis.to > 1 ? i / (axis.to - 1) : 0.5);
  }
}

int64_t NearestTo(double place, const Axis& axis, const Method& method) {
  // Scales are f32, so a place that is nearer than that to a tie is meant as one.
  const double tie = std::round(2 * place) / 2;
  if (std::abs(place - tie) <= std::min(0x1p-24 * (std::abs(place) + 1), 0.01)) place = tie;
  switch (method.rounding.value_or(axis.scale < 1 ? Rounding::kCeil : Rounding::kFloor)) {
    case Rounding::kHalfDown:
      return std::llround(std::ceil(place - 0.5));
    case Rounding::kHalfUp:
      return std::llround(std::floor(place + 0.5));
    case Rounding::kFloor:
      return std::llround(std::floor(place));
    case Rounding::kCeil:
      return std::llround(std::ceil(place));
  }
}

hlo::ResizeFilter FilterFor(const Site& site, const Axis& axis, Mode mode) {
  using Kernel = hlo::ResizeFilter::Kernel;
  return {.kernel = mode == Mode::kCubic ? Kernel::kCubic : Kernel::kLinear,
          .cubic_coefficient = site.Float("cubic_coeff_a", -0.75),
          .stretch = site.Flag("antialias") && axis.to > 0 ? std::max(1 / axis.scale, 1.0) : 1,
          .exclude_outside = site.Flag("exclude_outside")};
}

mlir::LogicalResult CheckSize(const Site& site, const Axis& axis, Mode mode) {
  const bool is_too_long = !(axis.to * 2 * FilterFor(site, axis, mode).radius() <= kMaxTableSize);
  if (!is_too_long && (axis.from > 0 || axis.to == 0)) return mlir::success();
  return site.Error() << "cannot resize axis " << axis.dimension << " from "
                      << ShapeOf(site.inputs[0])[axis.dimension] << " elements to "
                      << llvm::formatv("{0:F0}", axis.to).str()
                      << (is_too_long ? ": that needs more than " + std::to_string(kMaxTableSize) +
                                            " weights"
                                      : "");
}

Value ResizeAxis(const Site& site, Value x, const Axis& axis, const Method& method) {
  hlo::HloBuilder& b = site.b;
  Floats places;
  Dims is_cropped_away;
  for (int64_t i = 0; i < std::llround(axis.to); ++i) {
    const double place = SourceOf(static_cast<double>(i), axis, method.mapping);
    const bool is_inside = place >= 0 && place <= axis.from - 1;
    is_cropped_away.push_back(method.mapping == Mapping::kCropAndResize && !is_inside ? 1 : 0);
    places.push_back(is_cropped_away.back() != 0 ? 0 : place);
  }
  if (method.mode == Mode::kNearest || places.empty()) {
    const auto nearest = [&](double place) { return NearestTo(place, axis, method); };
    x = hlo::ResizeNearest(b, x, axis.dimension, llvm::map_to_vector(places, nearest));
  } else {
    x = hlo::Interpolate(b, x, axis.dimension, places, FilterFor(site, axis, method.mode));
  }
  if (!llvm::is_contained(is_cropped_away, 1)) return x;
  const Value mask =
      b.Broadcast(b.IntVector(b.getI1Type(), is_cropped_away), ShapeOf(x), axis.dimension);
  return b.Select(mask, b.Like(x, site.Float("extrapolation_value")), x);
}

Lowered LowerResize(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const FailureOr<Method> method = ReadMethod(site);
  if (failed(method)) return mlir::failure();
  const FailureOr<Axes> axes = ReadAxes(site, *method);
  if (failed(axes)) return mlir::failure();
  Value x = site.inputs[0];
  Dims shape(ShapeOf(x));
  Dims largest = shape;
  for (const Axis& axis : *axes) {
    if (failed(CheckSize(site, axis, method->mode))) return mlir::failure();
    shape[axis.dimension] = std::llround(axis.to);
    largest[axis.dimension] = std::llround(std::max(axis.from, axis.to));
  }
  // Leaves room for the taps of an antialiasing filter.
  if (failed(site.CheckShape(hlo::Join(largest, Dims{8})))) return mlir::failure();

  const mlir::Type element = ElementTypeOf(x);
  const bool rounds =
      method->mode != Mode::kNearest && !hlo::IsFloat(element) && !hlo::IsComplex(element);
  if (rounds)
    x = b.Convert(x, hlo::BitWidth(element) > 16 ? b.getF64Type() : mlir::Type(b.getF32Type()));
  if (method->mode != Mode::kNearest) x = hlo::AtLeastF32(b, x);
  for (const int64_t dimension : hlo::ResizeOrder(ShapeOf(x), shape)) {
    const auto* axis = std::ranges::find(*axes, dimension, &Axis::dimension);
    if (axis != axes->end()) x = ResizeAxis(site, x, *axis, *method);
  }
  return b.Convert(rounds ? b.RoundNearestEven(x) : x, element);
}

constexpr Lowering kLowerings[] = {
    {"Resize", LowerResize},
    {"Upsample", LowerResize, /*since=*/7},
};

}  // namespace

llvm::ArrayRef<Lowering> ResizeLowerings() { return kLowerings; }

}  // namespace graphcc::onnx
