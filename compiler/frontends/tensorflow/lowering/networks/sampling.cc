// Reads [batch, height, width, channel] images at places that are computed at run time. Coordinates
// are f32, and broadcast to the result with one channel. The pixels stand at 0, 1, and so on.

#include "compiler/frontends/tensorflow/lowering/networks/families.h"
#include "compiler/frontends/tensorflow/lowering/networks/formulas.h"
#include "compiler/frontends/tensorflow/lowering/networks/windows.h"
#include "hlo/builder/indexing.h"

namespace graphcc::tf::networks {
namespace {

Expr AsF32(Expr x) { return Cast(x, x.builder().getF32Type()); }

Expr IsInside(Expr images, Expr y, Expr x) {
  return (y >= 0) & (y <= images.size(1) - 1) & (x >= 0) & (x <= images.size(2) - 1);
}

// At whole coordinates, or else at the nearest pixel that exists.
Expr Pixel(Expr images, Expr batch, Expr y, Expr x) {
  hlo::HloBuilder& b = images.builder();
  const int64_t count = hlo::Product(images.shape().drop_back());
  const mlir::Type type = hlo::IndexTypeFor(b, count);
  const auto along = [&](int64_t d, Expr i) { return Clamp(Cast(i, type), 0, images.size(d) - 1); };
  const Expr index =
      (along(0, batch) * images.size(1) + along(1, y)) * images.size(2) + along(2, x);
  return images.With(hlo::Take(b, Reshape(images, {count, images.size(3)}).value(),
                               Reshape(index, index.shape().drop_back()).value(), 0));
}

using PixelFn = llvm::function_ref<Expr(Expr y, Expr x)>;

Expr Nearest(PixelFn pixel, Expr y, Expr x) {
  return pixel(Apply<hlo::RoundOp>(y), Apply<hlo::RoundOp>(x));
}

Expr Bilinear(PixelFn pixel, Expr y, Expr x) {
  const auto between = [](Expr place, llvm::function_ref<Expr(Expr)> read) {
    const Expr below = Floor(place);
    const Expr first = AsF32(read(below));
    return first + (AsF32(read(Ceil(place))) - first) * (place - below);
  };
  return between(y, [&](Expr row) { return between(x, [&](Expr at) { return pixel(row, at); }); });
}

// Entry `i` of each row of a matrix, along the batch.
Expr Entry(Expr rows, int64_t i) {
  return Reshape(AsF32(Slice(rows, 1, i, i + 1)), {rows.size(0), 1, 1, 1});
}

// 0, 1, and so on, along one dimension.
Expr Count(hlo::HloBuilder& b, int64_t dimension, int64_t size) {
  Dims shape(4, 1);
  shape[dimension] = size;
  return {b, b.Iota(mlir::RankedTensorType::get(shape, b.getF32Type()), dimension)};
}

// Where the `count` samples of each box lie along dimension `d` of the images.
Expr PlacesInBoxes(Expr images, Expr boxes, int64_t d, int64_t count) {
  const Expr start = Entry(boxes, d - 1);
  const Expr end = Entry(boxes, d + 1);
  const double last = images.size(d) - 1;
  if (count == 1) return 0.5 * (start + end) * last;
  // The bound keeps products from fusing with the sum. If they rounded otherwise than TensorFlow's,
  // a box that ends on the edge could gain or lose its last row.
  constexpr double kFar = 0x1p100;
  const Expr step = (end - start) * last / (count - 1);
  return Min(start * last, kFar) + Min(Count(images.builder(), d, count) * step, kFar);
}

Lowered LowerCropAndResize(const Site& site) {
  const Expr images = InputExpr(site, 0);
  const Expr boxes = InputExpr(site, 1);
  const FailureOr<Dims> size = ReadImageSize(site, 3);
  if (failed(size) || failed(site.CheckRank(0, 4, 4)) || failed(site.CheckRank(2, 1, 1)) ||
      failed(site.Choice("method", {"bilinear", "nearest"}, "bilinear"))) {
    return mlir::failure();
  }
  const int64_t count = ShapeOf(site.inputs[2])[0];
  if (failed(site.CheckInputShape(1, {count, 4})) ||
      failed(site.CheckShape({count, (*size)[0], (*size)[1], images.size(3)}))) {
    return mlir::failure();
  }
  const Expr batch = Reshape(InputExpr(site, 2), {count, 1, 1, 1});
  const auto pixel = [&](Expr y, Expr x) { return AsF32(Pixel(images, batch, y, x)); };
  const Expr y = PlacesInBoxes(images, boxes, 1, (*size)[0]);
  const Expr x = PlacesInBoxes(images, boxes, 2, (*size)[1]);
  const Expr samples = (site.String("method") == "nearest" ? Nearest : Bilinear)(pixel, y, x);
  return Where(IsInside(images, y, x), samples, site.Float("extrapolation_value")).value();
}

// Brings a place into a dimension of `size`, except where a constant fills the outside.
Expr Fold(Expr place, double size, llvm::StringRef mode) {
  if (mode == "CONSTANT") return place;
  if (mode == "REFLECT") {
    const Expr phase = Where(place < 0, -1 - place, place) % (2 * size);
    place = Where(phase < size, phase, 2 * size - 1 - phase);
  } else if (mode == "WRAP" && size > 1) {
    // TensorFlow counts the turns in steps of size - 1.
    const Expr turns = Floor(Abs(place) / (size - 1));
    place = Where(place < 0, place + size * (turns + 1),
                  Where(place > size - 1, place - size * turns, place));
  }
  return Clamp(place, 0, size - 1);
}

mlir::LogicalResult CheckTransform(const Site& site, Ints size) {
  if (failed(site.CheckRank(0, 4, 4)) || failed(site.CheckRank(1, 2, 2)) ||
      failed(site.CheckInputShape(3, {})) ||
      failed(site.Choice("interpolation", {"NEAREST", "BILINEAR"})) ||
      failed(site.Choice("fill_mode", {"CONSTANT", "REFLECT", "WRAP", "NEAREST"}, "CONSTANT"))) {
    return mlir::failure();
  }
  const Ints shape = ShapeOf(site.inputs[0]);
  const bool is_shared = ShapeOf(site.inputs[1])[0] == 1;
  if (failed(site.CheckInputShape(1, {is_shared ? 1 : shape[0], 8}))) return mlir::failure();
  return site.CheckShape({shape[0], size[0], size[1], shape[3]});
}

Lowered LowerProjectiveTransform(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const FailureOr<Dims> size = ReadImageSize(site, 2);
  if (failed(size) || failed(CheckTransform(site, *size))) return mlir::failure();
  const Expr images = InputExpr(site, 0);
  const Expr matrices = InputExpr(site, 1);
  const Expr fill = site.Input(3) ? Cast(InputExpr(site, 3), images.element()) : Expr(0);

  const auto linear = [&](int64_t first) {
    const Expr across = Entry(matrices, first) * Count(b, 2, (*size)[1]);
    return across + Entry(matrices, first + 1) * Count(b, 1, (*size)[0]);
  };
  const Expr depth = linear(6) + 1;
  const std::string mode = site.String("fill_mode", "CONSTANT");
  const Expr x = Fold((linear(0) + Entry(matrices, 2)) / depth, images.size(2), mode);
  const Expr y = Fold((linear(3) + Entry(matrices, 5)) / depth, images.size(1), mode);
  const auto pixel = [&](Expr row, Expr column) {
    return Where(IsInside(images, row, column), Pixel(images, Indices(images, 0), row, column),
                 fill);
  };
  const Expr samples =
      (site.String("interpolation") == "NEAREST" ? Nearest : Bilinear)(pixel, y, x);
  return Where(depth == 0, fill, Cast(samples, images.element())).value();
}

constexpr Lowering kLowerings[] = {
    {"CropAndResize", "rfij", LowerCropAndResize},
    {"ImageProjectiveTransformV2", "rfi", LowerProjectiveTransform},
    {"ImageProjectiveTransformV3", "rfif", LowerProjectiveTransform},
};

}  // namespace

llvm::ArrayRef<Lowering> SamplingLowerings() { return kLowerings; }

}  // namespace graphcc::tf::networks
