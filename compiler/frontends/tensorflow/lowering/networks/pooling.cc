// Pooling and its gradients. Of equal maxima, the first gets the gradient.

#include "hlo/builder/pooling.h"

#include "compiler/frontends/tensorflow/lowering/networks/families.h"
#include "compiler/frontends/tensorflow/lowering/networks/formulas.h"
#include "compiler/frontends/tensorflow/lowering/networks/windows.h"
#include "hlo/builder/indexing.h"
#include "hlo/builder/slices.h"

namespace graphcc::tf::networks {
namespace {

using hlo::Channels;
using hlo::HloBuilder;
using hlo::Window;

// The second versions have these as their last two inputs.
FailureOr<WindowLists> ReadLists(const Site& site) {
  if (!site.op.ends_with("V2")) return WindowLists{site.Ints("ksize"), site.Ints("strides"), {}};
  const FailureOr<Dims> sizes = site.KnownInts(site.inputs.size() - 2);
  const FailureOr<Dims> strides = site.KnownInts(site.inputs.size() - 1);
  if (failed(sizes) || failed(strides)) return mlir::failure();
  return WindowLists{*sizes, *strides, {}};
}

int64_t SpatialRank(const Site& site) { return site.op.contains("3D") ? 3 : 2; }

FailureOr<Sliding> ReadPool(const Site& site, Ints shape) {
  const FailureOr<Image> image = ReadImage(site, shape, SpatialRank(site));
  const FailureOr<WindowLists> lists = ReadLists(site);
  if (failed(image) || failed(lists)) return mlir::failure();
  return ReadSliding(site, *image, *lists);
}

// Maxout: every dimension is a spatial one of an image with one channel.
Lowered PoolChannels(const Site& site, const WindowLists& lists) {
  const auto enclose = [](Ints list) { return hlo::ImageShape(1, 1, list, Channels::kFirst); };
  const Value x = site.b.Reshape(site.inputs[0], enclose(ShapeOf(site.inputs[0])));
  const FailureOr<Sliding> pool = ReadSliding(site, Image(ShapeOf(x), Channels::kFirst),
                                              {enclose(lists.sizes), enclose(lists.strides), {}});
  if (failed(pool)) return mlir::failure();
  const Value y = hlo::MaxPool(site.b, x, pool->window, Channels::kFirst);
  return site.b.Reshape(y, pool->output.spatial);
}

Lowered LowerMaxPool(const Site& site) {
  const Value x = site.inputs[0];
  const FailureOr<Image> image = ReadImage(site, ShapeOf(x), SpatialRank(site));
  const FailureOr<WindowLists> lists = ReadLists(site);
  if (failed(image) || failed(lists)) return mlir::failure();
  if (lists->sizes.size() == ShapeOf(x).size() && Image(lists->sizes, image->channels).depth > 1) {
    return PoolChannels(site, *lists);
  }
  const FailureOr<Sliding> pool = ReadSliding(site, *image, *lists);
  if (failed(pool)) return mlir::failure();
  return hlo::MaxPool(site.b, x, pool->window, image->channels);
}

Lowered LowerAveragePool(const Site& site) {
  const FailureOr<Sliding> pool = ReadPool(site, ShapeOf(site.inputs[0]));
  if (failed(pool)) return mlir::failure();
  return hlo::AveragePool(site.b, site.inputs[0], pool->window, pool->input.channels);
}

// Indices run over one image, or over the whole batch.
int64_t CountIndexed(const Site& site) {
  const Ints shape = ShapeOf(site.inputs[0]);
  return hlo::Product(shape.drop_front(site.Flag("include_batch_in_index") ? 0 : 1));
}

Lowered LowerMaxPoolWithArgmax(const Site& site) {
  HloBuilder& b = site.b;
  const Value x = site.inputs[0];
  const FailureOr<Sliding> pool = ReadPool(site, ShapeOf(x));
  const FailureOr<mlir::Type> index = site.IndexType("Targmax", 64);
  if (failed(pool) || failed(index)) return mlir::failure();
  const Value places = hlo::ArgMaxPool(b, x, pool->window, pool->input.channels);
  return Values{hlo::MaxPool(b, x, pool->window, pool->input.channels),
                b.Convert(b.Rem(places, b.I64(CountIndexed(site))), *index)};
}

Lowered LowerGradientWithArgmax(const Site& site) {
  HloBuilder& b = site.b;
  const Value x = site.inputs[0];
  const FailureOr<Sliding> pool = ReadPool(site, ShapeOf(x));
  if (failed(pool) || failed(site.CheckInputShapes({1, 2}, pool->output.Shape()))) {
    return mlir::failure();
  }
  if (hlo::Product(ShapeOf(x)) == 0) return x;
  const int64_t rows = hlo::Product(ShapeOf(x)) / CountIndexed(site);
  const auto in_rows = [&](Value y) {
    return b.Reshape(y, {rows, hlo::Product(ShapeOf(y)) / rows});
  };
  const Value sums =
      hlo::PutAlongAxis(b, in_rows(b.ZerosLike(x)), in_rows(site.inputs[2]),
                        in_rows(site.inputs[1]), 1, [&](Value p, Value q) { return b.Add(p, q); });
  return b.Reshape(sums, ShapeOf(x));
}

// The inputs are those of the pool, its result, and the gradient of that.
Lowered LowerMaxGradient(const Site& site) {
  HloBuilder& b = site.b;
  const Value x = site.inputs[0];
  const FailureOr<Sliding> pool = ReadPool(site, ShapeOf(x));
  if (failed(pool) || failed(site.CheckInputShape(2, pool->output.Shape()))) return mlir::failure();
  const Window& window = pool->window;
  const auto whole = [&](Ints spatial, int64_t neutral) {
    return hlo::ImageShape(neutral, neutral, spatial, pool->input.channels);
  };
  Dims padding;
  for (auto [low, high] :
       llvm::zip_equal(whole(window.padding_low, 0), whole(window.padding_high, 0))) {
    padding.append({low, high});
  }
  const Value zero = b.Scalar(ElementTypeOf(x), 0);
  const auto pairs = mlir::RankedTensorType::get({RankOf(x), 2}, b.getI64Type());
  auto op = b.create<hlo::SelectAndScatterOp>(
      x.getType(), x, site.inputs[2], zero, b.getDenseI64ArrayAttr(whole(window.sizes, 1)),
      b.getDenseI64ArrayAttr(whole(window.strides, 1)),
      mlir::DenseIntElementsAttr::get(pairs, Ints(padding)));
  b.BuildRegion(op.getSelect(), {zero.getType(), zero.getType()},
                [&](mlir::ValueRange pair) { return Values{b.Ge(pair[0], pair[1])}; });
  b.BuildRegion(op.getScatter(), {zero.getType(), zero.getType()},
                [&](mlir::ValueRange pair) { return Values{b.Add(pair[0], pair[1])}; });
  return op.getResult();
}

Lowered LowerMaxSecondGradient(const Site& site) {
  HloBuilder& b = site.b;
  const Value x = site.inputs[0];
  const FailureOr<Sliding> pool = ReadPool(site, ShapeOf(x));
  if (failed(pool) || failed(site.CheckInputShape(2, ShapeOf(x)))) return mlir::failure();
  return hlo::Take(b, b.Reshape(site.inputs[2], hlo::Product(ShapeOf(x))),
                   hlo::ArgMaxPool(b, x, pool->window, pool->input.channels), 0);
}

// Adds each element to all of its window along spatial dimension `d`.
Value Spread(HloBuilder& b, Value y, const Sliding& pool, int64_t d) {
  const int64_t dimension = hlo::SpatialDimensions(y, pool.input.channels)[d];
  const int64_t size = pool.window.sizes[d];
  const int64_t stride = pool.window.strides[d];
  const auto only = [&](int64_t amount) {
    Dims amounts(RankOf(y), 0);
    amounts[dimension] = amount;
    return amounts;
  };
  const Value zero = b.Scalar(ElementTypeOf(y), 0);
  if (size == stride) {
    Dims shape(ShapeOf(y));
    shape[dimension] *= size;
    Dims repeats(shape.size() + 1, 1);
    repeats[dimension + 1] = size;
    y = b.Reshape(hlo::Tile(b, hlo::InsertDimension(b, y, dimension + 1), repeats), shape);
  } else {
    Window line = Window::OfSizes(Dims(pool.window.rank(), 1));
    line.sizes[d] = size;
    y = b.Pad(y, zero, only(size - 1), only(size - 1), only(stride - 1));
    y = hlo::SumPool(b, y, line, pool.input.channels);
  }
  const int64_t low = pool.window.padding_low[d];
  return b.Pad(y, zero, only(-low), only(pool.input.spatial[d] + low - ShapeOf(y)[dimension]));
}

Lowered LowerAverageGradient(const Site& site) {
  HloBuilder& b = site.b;
  const FailureOr<Dims> shape = site.KnownShape(0);
  if (failed(shape)) return mlir::failure();
  const FailureOr<Sliding> pool = ReadPool(site, *shape);
  if (failed(pool) || failed(site.CheckInputShape(1, pool->output.Shape()))) return mlir::failure();
  const mlir::Type element = ElementTypeOf(site.inputs[1]);
  if (hlo::Product(pool->output.Shape()) == 0) return Full(b, *shape, element, 0).value();

  const Expr gradient = WideInput(site, 1);
  const Channels channels = pool->input.channels;
  const Expr ones =
      Full(b, hlo::ImageShape(1, 1, pool->input.spatial, channels), gradient.element(), 1);
  Value y = (gradient / ones.With(hlo::SumPool(b, ones.value(), pool->window, channels))).value();
  for (int64_t d = 0; d < pool->window.rank(); ++d) y = Spread(b, y, *pool, d);
  return b.Convert(y, element);
}

constexpr Lowering kLowerings[] = {
    {"AvgPool", "f", LowerAveragePool},
    {"AvgPool3D", "f", LowerAveragePool},
    {"AvgPool3DGrad", "if", LowerAverageGradient},
    {"AvgPoolGrad", "if", LowerAverageGradient},
    {"MaxPool", "r", LowerMaxPool},
    {"MaxPool3D", "r", LowerMaxPool},
    {"MaxPool3DGrad", "rrr", LowerMaxGradient},
    {"MaxPool3DGradGrad", "rrr", LowerMaxSecondGradient},
    {"MaxPoolGrad", "rrr", LowerMaxGradient},
    {"MaxPoolGradGrad", "rrr", LowerMaxSecondGradient},
    {"MaxPoolGradGradV2", "rrrii", LowerMaxSecondGradient},
    {"MaxPoolGradV2", "rrrii", LowerMaxGradient},
    {"MaxPoolGradWithArgmax", "rri", LowerGradientWithArgmax},
    {"MaxPoolV2", "rii", LowerMaxPool},
    {"MaxPoolWithArgmax", "r", LowerMaxPoolWithArgmax, "output argmax"},
};

}  // namespace

llvm::ArrayRef<Lowering> PoolingLowerings() { return kLowerings; }

}  // namespace graphcc::tf::networks
