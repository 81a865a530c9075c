// Ops that read an image at places that come with their inputs: grids and offsets.

#include "compiler/frontends/onnx/lowering/convolution.h"
#include "compiler/frontends/onnx/lowering/formulas.h"
#include "compiler/frontends/onnx/lowering/pixels.h"
#include "compiler/frontends/onnx/lowering/table.h"
#include "compiler/frontends/onnx/lowering/windows.h"
#include "hlo/builder/convolution.h"
#include "hlo/builder/image.h"
#include "hlo/ir/types.h"
#include "hlo/transforms/expand/expr/expr.h"

namespace graphcc::onnx {
namespace {

using hlo::Join;
using hlo::Window;

// Folds a pixel outside back into the image, whose mirrors stand `margin` beyond its last pixels.
Expr Reflect(Expr pixel, int64_t size, double margin) {
  const double period = 2 * (static_cast<double>(size) - 1 + 2 * margin);
  if (period == 0) return FullLike(pixel, 0);
  const Expr phase = (pixel + margin) - Floor((pixel + margin) / period) * period;
  return Min(phase, period - phase) - margin;
}

Lowered LowerGridSample(const Site& site) {
  const auto mode = site.opset < 20 ? site.Choice("mode", {"nearest", "bilinear", "bicubic"})
                                    : site.Choice("mode", {"nearest", "linear", "cubic"});
  const auto padding = site.Choice("padding_mode", {"zeros", "border", "reflection"});
  const int64_t rank = RankOf(site.inputs[0]);
  if (failed(mode) || failed(padding) || failed(site.CheckRank(0, 3, kMaxSampledRank)) ||
      failed(site.CheckRank(1, rank, rank))) {
    return mlir::failure();
  }
  if (hlo::IsComplex(ElementTypeOf(site.inputs[0]))) {
    return site.Error() << "cannot sample a complex image";
  }
  const Expr image = FloatImage(site);
  const Ints sizes = ShapeOf(site.inputs[1]).drop_front().drop_back();
  const Dims shape = Join(image.shape().take_front(2), sizes);
  if (failed(site.CheckInputShape(1, Join(Dims{image.size(0)}, sizes, Dims{rank - 2}))) ||
      failed(site.CheckShape(shape))) {
    return mlir::failure();
  }
  const Expr grid = Reshape(Cast(image.With(site.inputs[1]), image.element()),
                            {image.size(0), hlo::Product(sizes), rank - 2});
  const double margin = site.Flag("align_corners") ? 0 : 0.5;
  llvm::SmallVector<Taps> taps;
  for (int64_t d = 2; d < rank; ++d) {
    const int64_t size = image.size(d);
    const Expr unit = (Slice(grid, 2, rank - 1 - d, rank - d) + 1) * 0.5;  // The grid has x first.
    const Expr place = unit * (static_cast<double>(size) - 1 + 2 * margin) - margin;
    taps.push_back(*mode == 0   ? Taps{{place.With(site.b.RoundNearestEven(place.value()))}}
                   : *mode == 1 ? LinearTaps(place)
                                : CubicTaps(place));
    for (Tap& tap : taps.back()) {
      if (*padding == 2) tap.pixel = Reflect(tap.pixel, size, margin);
      if (*padding != 0) tap.pixel = Min(Max(tap.pixel, 0), size - 1);
    }
  }
  const Expr y = Reshape(Transpose(Sample(image, taps), {0, 2, 1}), shape);
  return Cast(y, ElementTypeOf(site.inputs[0])).value();
}

Lowered LowerAffineGrid(const Site& site) {
  const FailureOr<Dims> image = site.KnownInts(1);
  if (failed(image) || failed(site.CheckShape(*image))) return mlir::failure();
  const int64_t rank = std::ssize(*image) - 2;
  if (rank != 2 && rank != 3) {
    return site.Error() << "needs 4 or 5 values for size, but has " << FormatInts(*image);
  }
  const int64_t batch = image->front();
  const Dims shape = Join(Dims{batch}, Ints(*image).drop_front(2), Dims{rank});
  if (failed(site.CheckInputShape(0, {batch, rank, rank + 1})) || failed(site.CheckShape(shape))) {
    return mlir::failure();
  }
  const Expr theta = WideInput(site, 0);
  const auto column = [&](int64_t i) {
    return Reshape(Slice(theta, 2, i, i + 1), Join(Dims{batch}, Dims(rank, 1), Dims{rank}));
  };
  const double margin = site.Flag("align_corners") ? 0 : 0.5;
  Expr grid = BroadcastTo(column(rank), shape);
  for (int64_t d = 1; d <= rank; ++d) {
    const double extent = std::max(static_cast<double>(shape[d]) - 1 + 2 * margin, 1.0);
    const Expr place = (Cast(Indices(grid, d), theta.element()) + margin) * (2 / extent) - 1;
    grid = grid + place * column(rank - d);
  }
  return Cast(grid, ElementTypeOf(site.inputs[0])).value();
}

// Where each tap of each position reads along spatial dimension `d`, as [1, tap * position, 1].
Expr RegularPlaces(Expr like, const Window& window, Ints counts, int64_t d) {
  const Expr all = Full(like.builder(), Join(window.sizes, counts), like.element(), 0);
  const Expr tap = Cast(Indices(all, d), like.element());
  const Expr position = Cast(Indices(all, window.rank() + d), like.element());
  const Expr places =
      tap * window.window_dilations[d] + position * window.strides[d] - window.padding_low[d];
  return Reshape(BroadcastTo(places, all.shape()), {1, hlo::Product(all.shape()), 1});
}

// Samples each tap where its offset says, and convolves the samples with a kernel of one tap.
Lowered LowerDeformConv(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const Ints x = ShapeOf(site.inputs[0]);
  if (failed(site.CheckRank(0, 3, kMaxSampledRank))) return mlir::failure();
  const FailureOr<Window> window = ReadConvolution(site, 1);
  if (failed(window) || failed(CheckGroups(site, "offset_group", x[1]))) return mlir::failure();
  const int64_t rank = window->rank();
  const int64_t groups = site.Int("offset_group");
  const Dims counts = hlo::PositionCounts(*window, x.drop_front(2));
  const int64_t taps = hlo::Product(window->sizes);
  const int64_t positions = hlo::Product(counts);
  if (failed(site.CheckShape({x[0], groups, taps, rank, positions})) ||
      failed(site.CheckInputShape(2, Join(Dims{x[0], groups * taps * rank}, counts))) ||
      failed(site.CheckInputShape(4, Join(Dims{x[0], groups * taps}, counts)))) {
    return mlir::failure();
  }
  const Dims points = {x[0] * groups, taps * positions, 1};
  const Expr offsets = Reshape(WideInput(site, 2), {x[0] * groups, taps, rank, positions});
  llvm::SmallVector<Taps> around;
  for (int64_t d = 0; d < rank; ++d) {
    const Expr offset = Reshape(Slice(offsets, 2, d, d + 1), points);
    around.push_back(LinearTaps(offset + RegularPlaces(offset, *window, counts, d)));
  }
  const Expr image =
      Reshape(WideInput(site, 0), Join(Dims{x[0] * groups, x[1] / groups}, x.drop_front(2)));
  Expr samples = Sample(image, around);
  if (site.Input(4)) samples = samples * Reshape(WideInput(site, 4), points);
  samples =
      Transpose(Reshape(samples, {x[0], groups, taps, positions, x[1] / groups}), {0, 1, 4, 2, 3});

  const Ints w = ShapeOf(site.inputs[1]);
  const Dims ones(rank, 1);
  const Value y =
      hlo::Convolve(b, Reshape(samples, Join(Dims{x[0], x[1] * taps}, counts)).value(),
                    Reshape(WideInput(site, 1), Join(Dims{w[0], w[1] * taps}, ones)).value(),
                    Window::OfSizes(ones), site.Int("group"), kChannels);
  return AddBias(site, b.Convert(y, ElementTypeOf(site.inputs[0])), 3);
}

constexpr Lowering kLowerings[] = {
    {"AffineGrid", LowerAffineGrid},
    {"DeformConv", LowerDeformConv},
    {"GridSample", LowerGridSample},
};

}  // namespace

llvm::ArrayRef<Lowering> SamplingLowerings() { return kLowerings; }

}  // namespace graphcc::onnx
