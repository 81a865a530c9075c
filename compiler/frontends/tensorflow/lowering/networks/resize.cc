// Resizing of [batch, height, width, channel] images, and its gradients. Where each result comes
// from is worked out here, in f32 as TensorFlow does it, because that decides which pixel is
// nearest.

#include "hlo/builder/resize.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "compiler/frontends/tensorflow/lowering/networks/families.h"
#include "compiler/frontends/tensorflow/lowering/networks/formulas.h"
#include "compiler/frontends/tensorflow/lowering/networks/layers.h"
#include "compiler/frontends/tensorflow/lowering/networks/windows.h"

namespace graphcc::tf::networks {
namespace {

using hlo::Blend;
using Blends = std::vector<Blend>;

// Bounds the tables, which have an entry for each tap of each result along one axis.
constexpr int64_t kMaxTableSize = int64_t{1} << 26;

struct Axis {
  float Scale() const {
    const int64_t lost = aligns_corners && to > 1 ? 1 : 0;
    return static_cast<float>(from - lost) / static_cast<float>(to - lost);
  }

  // How far result `i` is from the input's edge.
  float Distance(int64_t i) const {
    return (static_cast<float>(i) + (has_half_pixels ? 0.5F : 0)) * Scale();
  }

  int64_t dimension;
  int64_t from;
  int64_t to;
  bool aligns_corners;
  bool has_half_pixels;
};

using ResizeFn = llvm::function_ref<Value(Value x, const Axis& axis)>;

enum class Direction { kForward, kBackward };

// Takes `x` to the height and width `size`. Backward, that is the size of the axes' input.
FailureOr<Value> ResizeAxes(const Site& site, Value x, Ints size, Direction direction,
                            ResizeFn resize) {
  if (failed(site.CheckRank(0, 4, 4))) return mlir::failure();
  const Ints from = ShapeOf(x);
  const Dims to = {from[0], size[0], size[1], from[3]};
  const int64_t height = std::max(from[1], to[1]);
  const int64_t width = std::max(from[2], to[2]);
  if (std::min({from[1], from[2], to[1], to[2]}) == 0 || std::max(height, width) > kMaxTableSize) {
    return site.Error() << "cannot resize " << FormatInts(from) << " to " << FormatInts(to)
                        << ": each side needs 1 to " << kMaxTableSize << " pixels";
  }
  // Leaves room for the taps of a filter.
  if (failed(site.CheckShape({from[0], height, width, from[3], 16}))) return mlir::failure();
  if (site.Flag("align_corners") && site.Flag("half_pixel_centers")) {
    return site.Error() << "cannot have both align_corners and half_pixel_centers";
  }
  for (const int64_t d : hlo::ResizeOrder(from, to)) {
    if (d != 1 && d != 2) continue;
    Axis axis = {d, from[d], to[d], site.Flag("align_corners"), site.Flag("half_pixel_centers")};
    if (direction == Direction::kBackward) std::swap(axis.from, axis.to);
    x = resize(x, axis);
  }
  return x;
}

// To the size in input 1.
Lowered Resize(const Site& site, Value x, ResizeFn resize) {
  const FailureOr<Dims> size = ReadImageSize(site, 1);
  if (failed(size)) return mlir::failure();
  return ResizeAxes(site, x, *size, Direction::kForward, resize);
}

Value InputAsF32(const Site& site) { return site.b.Convert(site.inputs[0], site.b.getF32Type()); }

Dims NearestSources(const Axis& axis) {
  return llvm::map_to_vector(llvm::seq(axis.to), [&](int64_t i) {
    const float distance = axis.Distance(i);
    return static_cast<int64_t>(axis.aligns_corners ? std::round(distance) : distance);
  });
}

Floats Places(const Axis& axis) {
  return llvm::map_to_vector(llvm::seq(axis.to), [&](int64_t i) -> double {
    return axis.Distance(i) - (axis.has_half_pixels ? 0.5F : 0);
  });
}

Blends NearestBlends(const Axis& axis) {
  Blends blends;
  for (const int64_t source : NearestSources(axis)) blends.push_back({{source, 1}});
  return blends;
}

Blends LinearBlends(const Axis& axis) { return hlo::BlendsAt(Places(axis), axis.from, {}); }

Blends CubicBlends(const Axis& axis) {
  // TensorFlow looks its weights up in a table with this many steps.
  constexpr double kSteps = 1024;
  Floats places = Places(axis);
  for (double& place : places) place = std::nearbyint(place * kSteps) / kSteps;
  return hlo::BlendsAt(places, axis.from,
                       {.kernel = hlo::ResizeFilter::Kernel::kCubic,
                        .cubic_coefficient = axis.has_half_pixels ? -0.5 : -0.75,
                        .exclude_outside = axis.has_half_pixels});
}

// Each pixel weighs as much as the result covers of it.
Blends AreaBlends(const Axis& axis) {
  Blends blends(axis.to);
  for (auto [i, blend] : llvm::enumerate(blends)) {
    const double start = axis.Distance(i);
    const double end = axis.Distance(i + 1);
    for (auto pixel = static_cast<int64_t>(start); pixel < end; ++pixel) {
      const double overlap = std::min<double>(pixel + 1, end) - std::max<double>(pixel, start);
      blend.push_back({pixel, overlap / axis.Scale()});
    }
  }
  return blends;
}

Blends Transposed(const Blends& blends, int64_t size) {
  Blends transposed(size);
  for (auto [i, blend] : llvm::enumerate(blends)) {
    for (const auto [source, weight] : blend) {
      if (weight == 0) continue;
      transposed[std::clamp<int64_t>(source, 0, size - 1)].push_back(
          {static_cast<int64_t>(i), weight});
    }
  }
  return transposed;
}

Lowered LowerNearest(const Site& site) {
  return Resize(site, site.inputs[0], [&](Value x, const Axis& axis) {
    return hlo::ResizeNearest(site.b, x, axis.dimension, NearestSources(axis));
  });
}

template <Blends (*BlendsOf)(const Axis&)>
Lowered LowerBlended(const Site& site) {
  return Resize(site, InputAsF32(site), [&](Value x, const Axis& axis) {
    return axis.from == axis.to ? x : hlo::Resample(site.b, x, axis.dimension, BlendsOf(axis));
  });
}

FailureOr<Value> ResizeBackward(const Site& site, Ints size, Blends (*blends_of)(const Axis&)) {
  const auto spread = [&](Value x, const Axis& axis) {
    return hlo::Resample(site.b, x, axis.dimension, Transposed(blends_of(axis), axis.from));
  };
  return ResizeAxes(site, site.inputs[0], size, Direction::kBackward, spread);
}

Lowered LowerNearestGradient(const Site& site) {
  const FailureOr<Dims> size = ReadImageSize(site, 1);
  if (failed(size)) return mlir::failure();
  return ResizeBackward(site, *size, NearestBlends);
}

// Input 1 is the image that was resized.
template <Blends (*BlendsOf)(const Axis&)>
Lowered LowerGradient(const Site& site) {
  if (failed(site.CheckRank(1, 4, 4))) return mlir::failure();
  const Value image = site.inputs[1];
  const FailureOr<Value> gradient = ResizeBackward(site, ShapeOf(image).slice(1, 2), BlendsOf);
  if (failed(gradient)) return mlir::failure();
  return site.b.Convert(*gradient, ElementTypeOf(image));
}

// A weight by the distance from the sample, up to `radius`.
struct Kernel {
  llvm::StringLiteral name;
  float radius;
  double (*weight)(double distance);
};

template <int Radius>
double Lanczos(double t) {
  const auto sinc = [](double x) {
    return std::sin(std::numbers::pi * x) / (std::numbers::pi * x);
  };
  return t <= 1e-3 ? 1 : t > Radius ? 0 : sinc(t) * sinc(t / Radius);
}

// The family of Mitchell and Netravali.
double Cubic(double t, double b, double c) {
  if (t < 1) return (((12 - 9 * b - 6 * c) * t + 12 * b + 6 * c - 18) * t * t + 6 - 2 * b) / 6;
  return t < 2 ? (2 - t) * (2 - t) * (b * (2 - t) + 6 * c * (1 - t)) / 6 : 0;
}

constexpr Kernel kKernels[] = {
    {"lanczos1", 1, Lanczos<1>},
    {"lanczos3", 3, Lanczos<3>},
    {"lanczos5", 5, Lanczos<5>},
    {"gaussian", 1.5, [](double t) { return t < 1.5 ? std::exp(-2 * t * t) : 0; }},
    {"box", 1, [](double t) { return t < 0.5    ? 1
                                     : t == 0.5 ? 0.5
                                                : 0; }},
    {"triangle", 1, [](double t) { return std::max(1 - t, 0.0); }},
    {"keyscubic", 2, [](double t) { return Cubic(t, 0, 0.5); }},
    {"mitchellcubic", 2, [](double t) { return Cubic(t, 1.0 / 3, 1.0 / 3); }},
};

// The pixels around `center`, which is measured from the edge. Outside the image, there are none.
Blend BlendAround(float center, const Kernel& kernel, float stretch, int64_t size) {
  if (!(center >= 0 && center <= static_cast<float>(size))) return {};
  const auto inside = [&](double pixel) {
    return static_cast<int64_t>(std::clamp<double>(pixel, 0, size - 1));
  };
  const float reach = kernel.radius * stretch;
  const int64_t last = inside(std::floor(center + reach - 0.5F));
  Blend blend;
  double total = 0;
  for (int64_t pixel = inside(std::ceil(center - reach - 0.5F)); pixel <= last; ++pixel) {
    const float offset = (static_cast<float>(pixel) + 0.5F - center) * (1 / stretch);
    blend.push_back({pixel, kernel.weight(std::abs(offset))});
    total += blend.back().weight;
  }
  if (total == 0) return {};
  for (hlo::WeightedSource& tap : blend) tap.weight /= total;
  return blend;
}

mlir::LogicalResult CheckScales(const Site& site, const Floats& scales, const Kernel& kernel) {
  const FailureOr<Dims> size = ReadImageSize(site, 1);
  if (failed(size) || failed(site.CheckRank(0, 4, 4))) return mlir::failure();
  for (auto [scale, from, to] : llvm::zip(scales, ShapeOf(site.inputs[0]).drop_front(), *size)) {
    if (!(scale > 0)) return site.Error() << "needs positive scales, but has " << scale;
    if (std::min<double>(2 * kernel.radius / scale, from) * to <= kMaxTableSize) continue;
    return site.Error() << "needs too many weights to make " << to << " pixels of " << from
                        << " at the scale " << scale << ": the limit is " << kMaxTableSize;
  }
  return mlir::success();
}

Lowered LowerScaleAndTranslate(const Site& site) {
  const std::string name = llvm::StringRef(site.String("kernel_type", "lanczos3")).lower();
  const Kernel* kernel = llvm::find_if(kKernels, [&](const Kernel& k) { return k.name == name; });
  if (kernel == std::end(kKernels)) return site.Error() << "has the unknown kernel_type " << name;
  if (failed(site.CheckInputShapes({2, 3}, 2))) return mlir::failure();
  const FailureOr<Floats> scales = site.KnownFloats(2);
  const FailureOr<Floats> shifts = site.KnownFloats(3);
  if (failed(scales) || failed(shifts)) return mlir::failure();
  if (failed(CheckScales(site, *scales, *kernel))) return mlir::failure();
  return Resize(site, InputAsF32(site), [&](Value x, const Axis& axis) {
    const auto step = static_cast<float>(1 / (*scales)[axis.dimension - 1]);
    const float origin = -step * static_cast<float>((*shifts)[axis.dimension - 1]);
    const float stretch = site.Flag("antialias", true) ? std::max(step, 1.0F) : 1;
    Blends blends;
    for (int64_t i = 0; i < axis.to; ++i) {
      const float distance = (static_cast<float>(i) + 0.5F) * step;
      blends.push_back(BlendAround(distance + origin, *kernel, stretch, axis.from));
    }
    return hlo::Resample(site.b, x, axis.dimension, blends);
  });
}

constexpr Lowering kLowerings[] = {
    {"ResizeArea", "ri", LowerBlended<AreaBlends>},
    {"ResizeBicubic", "ri", LowerBlended<CubicBlends>},
    {"ResizeBicubicGrad", "fg", LowerGradient<CubicBlends>},
    {"ResizeBilinear", "ri", LowerBilinear},
    {"ResizeBilinearGrad", "fg", LowerGradient<LinearBlends>},
    {"ResizeNearestNeighbor", "ri", LowerNearest},
    {"ResizeNearestNeighborGrad", "ri", LowerNearestGradient},
    {"ScaleAndTranslate", "riff", LowerScaleAndTranslate},
};

}  // namespace

Lowered LowerBilinear(const Site& site) {
  return Resize(site, InputAsF32(site), [&](Value x, const Axis& axis) {
    return axis.from == axis.to ? x : hlo::Lerp(site.b, x, axis.dimension, Places(axis));
  });
}

llvm::ArrayRef<Lowering> ResizeLowerings() { return kLowerings; }

}  // namespace graphcc::tf::networks
