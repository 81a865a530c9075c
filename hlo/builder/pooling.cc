#include "hlo/builder/pooling.h"

#include <limits>

#include "hlo/builder/reductions.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"

namespace graphcc::hlo {
namespace {

using mlir::Value;
using mlir::ValueRange;
using Values = HloBuilder::Values;

Values Pool(HloBuilder& b, ValueRange inputs, ValueRange inits, const Window& window,
            Channels channels, HloBuilder::RegionFn reducer) {
  Window whole = Window::OfSizes(ImageShape(1, 1, window.sizes, channels));
  whole.strides = ImageShape(1, 1, window.strides, channels);
  whole.window_dilations = ImageShape(1, 1, window.window_dilations, channels);
  whole.padding_low = ImageShape(0, 0, window.padding_low, channels);
  whole.padding_high = ImageShape(0, 0, window.padding_high, channels);

  auto pool = b.create<ReduceWindowOp>(inputs, inits, whole);
  llvm::SmallVector<mlir::Type> arguments(inits.getTypes());
  llvm::append_range(arguments, inits.getTypes());
  b.BuildRegion(pool.getBody(), arguments, reducer);
  return pool.getResults();
}

template <typename Op>
Value Pool(HloBuilder& b, Value x, Value init, const Window& window, Channels channels) {
  return Pool(b, x, init, window, channels,
              [&](ValueRange pair) { return Values{b.Binary<Op>(pair[0], pair[1])}; })[0];
}

// How many taps are not padding at each position along spatial dimension `d`, which has `size`.
Value TapCounts(HloBuilder& b, mlir::Type element, const Window& window, int64_t d, int64_t size) {
  if (window.padding_low[d] <= 0 && window.padding_high[d] <= 0) {
    return b.Splat(mlir::RankedTensorType::get({1}, element), static_cast<double>(window.sizes[d]));
  }
  Window line = Window::OfSizes(window.sizes[d]);
  line.strides = {window.strides[d]};
  line.window_dilations = {window.window_dilations[d]};
  line.padding_low = {window.padding_low[d]};
  line.padding_high = {window.padding_high[d]};
  const Value ones = b.Splat(mlir::RankedTensorType::get({1, 1, size}, element), 1);
  const Value counts = SumPool(b, ones, line, Channels::kFirst);
  return b.Reshape(counts, ShapeOf(counts).back());
}

}  // namespace

Value SumPool(HloBuilder& b, Value x, const Window& window, Channels channels) {
  return Pool<AddOp>(b, x, b.Scalar(ElementTypeOf(x), 0), window, channels);
}

Value AveragePool(HloBuilder& b, Value x, const Window& window, Channels channels) {
  const Value sums = SumPool(b, AtLeastF32(b, x), window, channels);
  const Dims input = SpatialShape(x, channels);
  const Dims output = SpatialShape(sums, channels);
  const mlir::Type element = ElementTypeOf(sums);
  Value counts = b.Scalar(element, 1);
  for (int64_t d = 0; d < window.rank(); ++d) {
    counts = b.Mul(counts, b.Broadcast(TapCounts(b, element, window, d, input[d]), output, d));
  }
  counts = b.Broadcast(counts, ShapeOf(sums), SpatialDimensions(x, channels));
  return b.Convert(b.Div(sums, counts), ElementTypeOf(x));
}

Value MaxPool(HloBuilder& b, Value x, const Window& window, Channels channels) {
  return Pool<MaxOp>(b, x, LowestValue(b, ElementTypeOf(x)), window, channels);
}

Value ArgMaxPool(HloBuilder& b, Value x, const Window& window, Channels channels) {
  const auto flat = mlir::RankedTensorType::get({Product(ShapeOf(x))}, b.getI64Type());
  const Value places = b.Reshape(b.Iota(flat, 0), ShapeOf(x));
  const Value nowhere = b.I64(std::numeric_limits<int64_t>::max());
  const auto keep_first_maximum = [&](ValueRange arguments) {
    const Value left = arguments[0], left_place = arguments[1];
    const Value right = arguments[2], right_place = arguments[3];
    const Value left_reaches = b.Or(b.Ge(left, right), b.IsNan(left));
    const Value right_reaches = b.Or(b.Ge(right, left), b.IsNan(right));
    const Value is_left =
        b.And(left_reaches, b.Or(b.Not(right_reaches), b.Lt(left_place, right_place)));
    return Values{b.Select(is_left, left, right), b.Select(is_left, left_place, right_place)};
  };
  return Pool(b, {x, places}, {LowestValue(b, ElementTypeOf(x)), nowhere}, window, channels,
              keep_first_maximum)[1];
}

}  // namespace graphcc::hlo
