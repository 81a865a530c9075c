// Pooling over sliding windows and over whole images, and MaxUnpool.

#include "hlo/builder/pooling.h"

#include "compiler/frontends/onnx/lowering/table.h"
#include "compiler/frontends/onnx/lowering/windows.h"
#include "hlo/builder/indexing.h"
#include "hlo/builder/reductions.h"
#include "hlo/ir/types.h"

namespace graphcc::onnx {
namespace {

using hlo::HloBuilder;
using hlo::Window;

FailureOr<Window> ReadPool(const Site& site) {
  if (failed(site.CheckRank(0, 3))) return mlir::failure();
  return ReadSlidingWindow(site, site.Ints("kernel_shape"), ShapeOf(site.inputs[0]));
}

Window WithCeilMode(const Site& site, Window window) {
  if (site.Flag("ceil_mode")) {
    hlo::PadForPartialWindows(window, hlo::SpatialShape(site.inputs[0], kChannels));
  }
  return window;
}

// Turns row-major indices into ones that run over each image's first spatial dimension fastest.
Value ToColumnMajor(HloBuilder& b, Value indices, Ints spatial) {
  Value place = b.ZerosLike(indices);
  for (const int64_t size : llvm::reverse(spatial)) {
    const Value sizes = b.IntLike(indices, size);
    place = b.Add(b.Mul(place, sizes), b.Rem(indices, sizes));
    indices = b.Div(indices, sizes);
  }
  return b.Add(b.Mul(indices, b.IntLike(indices, hlo::Product(spatial))), place);
}

Lowered LowerMaxPool(const Site& site) {
  const Value x = site.inputs[0];
  const FailureOr<Window> given = ReadPool(site);
  if (failed(given)) return mlir::failure();
  const Window window = WithCeilMode(site, *given);
  const Value y = hlo::MaxPool(site.b, x, window, kChannels);
  if (!site.WantsOutput(1)) return y;
  const Value indices = hlo::ArgMaxPool(site.b, x, window, kChannels);
  if (!site.Flag("storage_order")) return Values{y, indices};
  return Values{y, ToColumnMajor(site.b, indices, hlo::SpatialShape(x, kChannels))};
}

Lowered LowerAveragePool(const Site& site) {
  HloBuilder& b = site.b;
  Value x = site.inputs[0];
  const FailureOr<Window> given = ReadPool(site);
  if (failed(given)) return mlir::failure();
  Window window = WithCeilMode(site, *given);
  if (site.Flag("count_include_pad")) {
    // The padding that is given counts as input. That of ceil_mode never does.
    x = b.Pad(x, b.Scalar(ElementTypeOf(x), 0),
              hlo::ImageShape(0, 0, given->padding_low, kChannels),
              hlo::ImageShape(0, 0, given->padding_high, kChannels));
    for (int64_t d = 0; d < window.rank(); ++d) {
      window.padding_low[d] = 0;
      window.padding_high[d] -= given->padding_high[d];
    }
  }
  return hlo::AveragePool(b, x, window, kChannels);
}

// The p-norm of the groups of input 0 that `sum` adds up.
Lowered LpNorm(const Site& site, llvm::function_ref<Value(Value)> sum) {
  HloBuilder& b = site.b;
  const double p = site.Float("p", static_cast<double>(site.Int("p")));  // A float in opset 1.
  if (!(p > 0)) return site.Error() << "needs a positive p, but has " << p;
  const Value x = b.Abs(hlo::AtLeastF32(b, site.inputs[0]));
  const Value total = sum(p == 1 ? x : p == 2 ? b.Square(x) : b.Pow(x, b.Like(x, p)));
  const Value y = p == 1 ? total : p == 2 ? b.Sqrt(total) : b.Pow(total, b.Like(total, 1 / p));
  return b.Convert(y, ElementTypeOf(site.inputs[0]));
}

Lowered LowerLpPool(const Site& site) {
  const FailureOr<Window> given = ReadPool(site);
  if (failed(given)) return mlir::failure();
  return LpNorm(site, [&](Value powers) {
    return hlo::SumPool(site.b, powers, WithCeilMode(site, *given), kChannels);
  });
}

Value Sum(HloBuilder& b, Value x, Ints dimensions) { return b.Sum(x, dimensions); }

template <Value (*Reduce)(HloBuilder&, Value, Ints)>
Value PoolGlobally(HloBuilder& b, Value x) {
  const Dims spatial = hlo::SpatialDimensions(x, kChannels);
  return b.Reshape(Reduce(b, x, spatial), hlo::KeptShape(ShapeOf(x), spatial));
}

template <Value (*Reduce)(HloBuilder&, Value, Ints)>
Lowered LowerGlobalPool(const Site& site) {
  if (failed(site.CheckRank(0, 2))) return mlir::failure();
  return PoolGlobally<Reduce>(site.b, site.inputs[0]);
}

Lowered LowerGlobalLpPool(const Site& site) {
  if (failed(site.CheckRank(0, 2))) return mlir::failure();
  return LpNorm(site, [&](Value powers) { return PoolGlobally<Sum>(site.b, powers); });
}

FailureOr<Dims> UnpooledShape(const Site& site) {
  Dims shape(ShapeOf(site.inputs[0]));
  if (site.Input(2)) {
    if (failed(site.CheckInputShape(2, std::ssize(shape)))) return mlir::failure();
    return site.KnownInts(2);
  }
  const int64_t rank = std::ssize(shape) - 2;
  const FailureOr<Window> window = ReadWindow(site, site.Ints("kernel_shape"), rank);
  if (failed(window) ||
      failed(CheckList(site, "the input's spatial shape", Ints(shape).drop_front(2), rank, 0))) {
    return mlir::failure();
  }
  for (int64_t d = 0; d < rank; ++d) {
    shape[2 + d] = (shape[2 + d] - 1) * window->strides[d] + window->sizes[d] -
                   window->padding_low[d] - window->padding_high[d];
  }
  return shape;
}

Lowered LowerMaxUnpool(const Site& site) {
  HloBuilder& b = site.b;
  const Value x = site.inputs[0];
  if (failed(site.CheckRank(0, 3)) || failed(site.CheckInputShape(1, ShapeOf(x)))) {
    return mlir::failure();
  }
  const FailureOr<Dims> shape = UnpooledShape(site);
  if (failed(shape) || failed(site.CheckShape(*shape))) return mlir::failure();
  const int64_t count = hlo::Product(ShapeOf(x));
  const Value zeros = b.Splat(hlo::TensorTypeOf(x).clone(hlo::Product(*shape)), 0);
  const Value y = hlo::ScatterNd(b, zeros, b.Reshape(site.inputs[1], {count, 1}),
                                 b.Reshape(x, count), hlo::Overwrite);
  return b.Reshape(y, *shape);
}

constexpr Lowering kLowerings[] = {
    {"AveragePool", LowerAveragePool},
    {"GlobalAveragePool", LowerGlobalPool<hlo::ReduceMean>},
    {"GlobalLpPool", LowerGlobalLpPool},
    {"GlobalMaxPool", LowerGlobalPool<hlo::ReduceMax>},
    {"LpPool", LowerLpPool},
    {"MaxPool", LowerMaxPool},
    {"MaxUnpool", LowerMaxUnpool},
};

}  // namespace

llvm::ArrayRef<Lowering> PoolingLowerings() { return kLowerings; }

}  // namespace graphcc::onnx
