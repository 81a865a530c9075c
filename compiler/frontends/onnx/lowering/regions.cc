// Pooling over regions of interest, which come with the inputs.

#include <cmath>

#include "compiler/frontends/onnx/lowering/formulas.h"
#include "compiler/frontends/onnx/lowering/pixels.h"
#include "compiler/frontends/onnx/lowering/table.h"
#include "compiler/frontends/onnx/lowering/windows.h"
#include "hlo/ir/types.h"
#include "hlo/transforms/expand/expr/expr.h"

namespace graphcc::onnx {
namespace {

using hlo::Join;

// Each region of interest is cut into a grid of bins, and all bins of all regions are pooled side
// by side. Values that differ between them are [1, region * row * column, 1].
class Bins {
 public:
  // `image` is [batch, channel, height, width], and `batch` has an index for each region.
  Bins(Expr image, Expr batch, Ints grid)
      : image_(Reshape(Transpose(image, {1, 0, 2, 3}),
                       {1, image.size(1), image.size(0), image.size(2), image.size(3)})),
        all_(Full(image.builder(), Join(Dims{batch.size(0)}, grid), image.element(), 0)),
        batch_(PerRegion(batch)) {}

  Expr PerRegion(Expr values) const { return Flatten(Reshape(values, {all_.size(0), 1, 1})); }
  // A bin's row for axis 0, and its column for axis 1.
  Expr Index(int axis) const { return Flatten(Indices(all_, 1 + axis)); }
  int64_t ImageSize(int axis) const { return image_.size(3 + axis); }

  llvm::SmallVector<Expr> Read(const Taps& rows, const Taps& columns) const {
    return WeightedPixels(image_, {Taps{{batch_}}, rows, columns});
  }

  // Folds `step` over as many rows and columns of samples as the largest bin has.
  Expr Fold(Expr rows, Expr columns, double initial,
            llvm::function_ref<Expr(Expr total, Expr row, Expr column)> step) const {
    Expr total = Full(all_.builder(), {1, batch_.size(1), image_.size(1)}, all_.element(), initial);
    Repeat(rows, total, [&](Expr row) {
      Repeat(columns, total, [&](Expr column) { total = step(total, row, column); });
    });
    return total;
  }

  // As [region, channel, row, column].
  Expr Arrange(Expr totals) const {
    return Transpose(Reshape(totals, Join(all_.shape(), Dims{image_.size(1)})), {0, 3, 1, 2});
  }

 private:
  Expr Flatten(Expr x) const {
    return Reshape(BroadcastTo(Cast(x, all_.element()), all_.shape()),
                   {1, hlo::Product(all_.shape()), 1});
  }

  static void Repeat(Expr counts, Expr& total, llvm::function_ref<void(Expr)> body) {
    const Expr most = MaxOver(Cast(counts, counts.builder().getI32Type()), {0, 1, 2}, 0);
    Expr index = FullLike(most, 0);
    hlo::While(
        {&index, &total}, [&] { return index < most; },
        [&] {
          body(Cast(index, total.element()));
          index = index + 1;
        });
  }

  Expr image_;  // With the batch as a spatial dimension.
  Expr all_;    // [region, row, column]
  Expr batch_;
};

// Input 1 has `fields` numbers for each region.
mlir::LogicalResult CheckRegions(const Site& site, int64_t fields, Ints grid) {
  if (failed(site.CheckRank(0, 4, 4)) || failed(site.CheckRank(1, 2, 2)) ||
      failed(CheckList(site, "the pooled height and width", grid, 2, 1))) {
    return mlir::failure();
  }
  const int64_t count = ShapeOf(site.inputs[1])[0];
  if (failed(site.CheckInputShape(1, {count, fields}))) return mlir::failure();
  return site.CheckShape(Join(Dims{count, ShapeOf(site.inputs[0])[1]}, grid));
}

// Field `index` of each region, scaled to the image.
Expr Corner(const Site& site, const Bins& bins, int64_t index) {
  const Expr regions(site.b, site.inputs[1]);
  return bins.PerRegion(Slice(regions, 1, index, index + 1)) * site.Float("spatial_scale");
}

// The evenly spaced samples of each of RoiAlign's bins, along one axis.
struct Samples {
  Expr start, step;
  Expr count;
  Expr first, visits;  // The ones that can touch the image, so that a huge region takes no longer.
  int64_t size;

  Taps TapsOf(Expr visit) const {
    const Expr place = start + (first + visit + 0.5) * step;
    const Expr is_near = (place >= -1) & (place <= size);
    Taps taps = LinearTaps(Min(Max(place, 0), size - 1));
    for (Tap& tap : taps) tap.pixel = Where(is_near, tap.pixel, -1);
    return taps;
  }
};

Samples SamplesAlong(const Site& site, const Bins& bins, int axis, int64_t bin_count) {
  const bool is_half_pixel = site.String("coordinate_transformation_mode") == "half_pixel";
  const Expr low = Corner(site, bins, 1 - axis);
  const Expr length = Corner(site, bins, 3 - axis) - low;
  const Expr bin = (is_half_pixel ? length : Max(length, 1)) / bin_count;
  const Expr start = low - (is_half_pixel ? 0.5 : 0) + bins.Index(axis) * bin;
  const int64_t size = bins.ImageSize(axis);
  if (const int64_t ratio = site.Int("sampling_ratio"); ratio > 0) {
    return {start, bin / ratio, FullLike(bin, ratio), FullLike(bin, 0), FullLike(bin, ratio), size};
  }
  // Several samples are more than half a pixel apart.
  const Expr count = Max(Ceil(bin), 0);
  const Expr step = bin / Max(count, 1);
  const Expr first = Max(Min(Floor((-1 - start) / step) - 1, count - 1), 0);
  return {start, step, count, first, Min(count - first, 2 * size + 8), size};
}

Lowered LowerRoiAlign(const Site& site) {
  const Dims grid = {site.Int("output_height"), site.Int("output_width")};
  const auto mode = site.Choice("mode", {"avg", "max"});
  if (failed(mode) || failed(CheckRegions(site, 4, grid)) ||
      failed(site.CheckInputShape(2, ShapeOf(site.inputs[1])[0])) ||
      (site.opset >= 16 && failed(site.Choice("coordinate_transformation_mode",
                                              {"half_pixel", "output_half_pixel"})))) {
    return mlir::failure();
  }
  const Bins bins(FloatImage(site), {site.b, site.inputs[2]}, grid);
  const Samples y = SamplesAlong(site, bins, 0, grid[0]);
  const Samples x = SamplesAlong(site, bins, 1, grid[1]);
  // ONNX's maximum is over the weighted corners of each sample, not over the samples.
  const bool is_max = *mode == 1;
  const Expr totals =
      bins.Fold(y.visits, x.visits, is_max ? -INFINITY : 0, [&](Expr total, Expr row, Expr column) {
        Expr next = total;
        for (const Expr& term : bins.Read(y.TapsOf(row), x.TapsOf(column))) {
          next = is_max ? Max(next, term) : next + term;
        }
        return Where((row < y.visits) & (column < x.visits), next, total);
      });
  const Expr count = y.count * x.count;
  const Expr pooled = Where(count == 0, 0, is_max ? totals : totals / count);
  return Cast(bins.Arrange(pooled), ElementTypeOf(site.inputs[0])).value();
}

// The whole pixels of each of MaxRoiPool's bins, along one axis.
struct Pixels {
  Expr first, count;

  Taps TapsOf(Expr index) const { return {{first + Min(index, count - 1)}}; }
};

Pixels PixelsAlong(const Site& site, const Bins& bins, int axis, int64_t bin_count) {
  const auto corner = [&](int64_t index) {
    return Expr(site.b, site.b.Round(Corner(site, bins, index).value()));
  };
  const Expr low = corner(2 - axis);
  const Expr bin = Max(corner(4 - axis) - low + 1, 1) / bin_count;
  const auto clip = [&](Expr offset) { return Min(Max(low + offset, 0), bins.ImageSize(axis)); };
  const Expr first = clip(Floor(bins.Index(axis) * bin));
  return {first, clip(Ceil((bins.Index(axis) + 1) * bin)) - first};
}

Lowered LowerMaxRoiPool(const Site& site) {
  const Dims grid = site.Ints("pooled_shape");
  if (failed(CheckRegions(site, 5, grid))) return mlir::failure();
  const Bins bins(FloatImage(site), Slice(Expr(site.b, site.inputs[1]), 1, 0, 1), grid);
  const Pixels y = PixelsAlong(site, bins, 0, grid[0]);
  const Pixels x = PixelsAlong(site, bins, 1, grid[1]);
  const Expr maxima =
      bins.Fold(y.count, x.count, -INFINITY, [&](Expr total, Expr row, Expr column) {
        return Max(total, bins.Read(y.TapsOf(row), x.TapsOf(column)).front());
      });
  const Expr pooled = Where((y.count > 0) & (x.count > 0), maxima, 0);
  return Cast(bins.Arrange(pooled), ElementTypeOf(site.inputs[0])).value();
}

constexpr Lowering kLowerings[] = {
    {"MaxRoiPool", LowerMaxRoiPool},
    {"RoiAlign", LowerRoiAlign},
};

}  // namespace

llvm::ArrayRef<Lowering> RegionLowerings() { return kLowerings; }

}  // namespace graphcc::onnx
