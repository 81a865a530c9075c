// A transposed convolution with stride s is a convolution over an input with s - 1 zeros between
// its elements, most of whose products are wasted. Result q * s + r only ever meets the taps
// r, r + s, ..., so where s divides the kernel, each of these s *phases* becomes an output channel
// of a convolution with no zeros, and the channels are interleaved afterwards.

#include "hlo/builder/convolution.h"

#include "hlo/ir/dims.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::hlo {
namespace {

using mlir::Value;
using Ints = llvm::ArrayRef<int64_t>;

Dims Interleave(Ints first, Ints second) {
  Dims pairs;
  for (auto [left, right] : llvm::zip_equal(first, second)) pairs.append({left, right});
  return pairs;
}

// [group * input, output, tap * phase...] becomes [group * phase... * output, input, tap...].
Value KernelOfPhases(HloBuilder& b, Value kernel, int64_t groups, Ints taps, Ints phases) {
  const int64_t inputs = ShapeOf(kernel)[0] / groups;
  const int64_t outputs = ShapeOf(kernel)[1];
  const Dims tap_dimensions =
      llvm::map_to_vector(Sequence(0, std::ssize(taps)), [](int64_t d) { return 3 + 2 * d; });
  const Dims phase_dimensions =
      llvm::map_to_vector(tap_dimensions, [](int64_t d) { return d + 1; });
  kernel = b.Reshape(kernel, Join(Dims{groups, inputs, outputs}, Interleave(taps, phases)));
  kernel = b.Transpose(b.Reverse(kernel, tap_dimensions),
                       Join(Dims{0}, phase_dimensions, Dims{2, 1}, tap_dimensions));
  return b.Reshape(kernel, Join(Dims{groups * Product(phases) * outputs, inputs}, taps));
}

// [batch, position..., group * phase... * output] becomes [batch, position * phase..., channel].
Value InterleavePhases(HloBuilder& b, Value y, int64_t groups, Ints phases) {
  const int64_t rank = std::ssize(phases);
  const int64_t outputs = ShapeOf(y).back() / groups / Product(phases);
  Dims shape(ShapeOf(y));
  for (int64_t d = 0; d < rank; ++d) shape[1 + d] *= phases[d];
  shape.back() = groups * outputs;
  y = b.Reshape(y, Join(ShapeOf(y).drop_back(), Dims{groups}, phases, Dims{outputs}));
  y = b.Transpose(y, Join(Dims{0}, Interleave(Sequence(1, rank), Sequence(rank + 2, rank)),
                          Dims{rank + 1, 2 * rank + 2}));
  return b.Reshape(y, shape);
}

}  // namespace

Value Convolve(HloBuilder& b, Value x, Value kernel, const Window& window, int64_t groups,
               Channels channels) {
  const int64_t channel = ChannelDimension(x, channels);
  const Dims spatial = SpatialDimensions(x, channels);
  const auto dimensions = ConvDimensionNumbersAttr::get(
      b.getContext(), 0, channel, spatial, 1, 0, Sequence(2, window.rank()), 0, channel, spatial);
  return b.create<ConvolutionOp>(x, kernel, window, dimensions, groups);
}

Value ConvolveTransposed(HloBuilder& b, Value x, Value kernel, const Window& window, int64_t groups,
                         Channels channels, Ints sizes) {
  const int64_t rank = window.rank();
  const Dims input = SpatialShape(x, channels);
  Window inverse = Window::OfSizes(window.sizes);
  inverse.window_dilations = window.window_dilations;
  Dims phases(rank, 1);
  Dims starts(rank);
  Dims limits(rank);
  for (int64_t d = 0; d < rank; ++d) {
    const int64_t stride = window.strides[d];
    if (window.window_dilations[d] == 1 && window.sizes[d] % stride == 0) phases[d] = stride;
    inverse.sizes[d] /= phases[d];
    inverse.base_dilations[d] = stride / phases[d];

    const int64_t first = llvm::divideFloorSigned(window.padding_low[d], phases[d]);
    starts[d] = window.padding_low[d] - first * phases[d];
    limits[d] = starts[d] + sizes[d];
    const int64_t dilated = input[d] == 0 ? 0 : (input[d] - 1) * inverse.base_dilations[d] + 1;
    inverse.padding_low[d] = WindowSpan(inverse, d) - 1 - first;
    inverse.padding_high[d] = first + llvm::divideCeilSigned(limits[d], phases[d]) - dilated;
  }

  const Dims order =
      Join(Dims{0}, SpatialDimensions(x, channels), Dims{ChannelDimension(x, channels)});
  Value y =
      Convolve(b, b.Transpose(x, order), KernelOfPhases(b, kernel, groups, inverse.sizes, phases),
               inverse, groups, Channels::kLast);
  y = InterleavePhases(b, y, groups, phases);
  y = b.Slice(y, ImageShape(0, 0, starts, Channels::kLast),
              ImageShape(ShapeOf(y).front(), ShapeOf(y).back(), limits, Channels::kLast));
  return b.Transpose(y, InversePermutation(order));
}

}  // namespace graphcc::hlo
