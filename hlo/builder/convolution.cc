// A transposed convolution with stride s is a convolution over an input with s - 1 zeros between
// its elements, most of whose products are wasted. Result q * s + r only ever meets the taps
// r, r + s, ..., so each of these s *phases* becomes an output channel of a convolution with no
// zeros, and the channels are interleaved afterwards. Where s does not divide the kernel, the later
// phases have one tap fewer, and so a convolution of their own.

#include "hlo/builder/convolution.h"

#include "hlo/ir/dims.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::hlo {
namespace {

using mlir::Value;

Dims Interleave(DimsRef first, DimsRef second) {
  Dims pairs;
  for (auto [left, right] : llvm::zip_equal(first, second)) pairs.append({left, right});
  return pairs;
}

// [group * input, output, tap * phase...] becomes [group, phase..., output, input, tap...], with
// its taps reversed. A phase that lacks a tap starts with a zero.
Value KernelOfPhases(HloBuilder& b, Value kernel, int64_t groups, DimsRef taps, DimsRef phases) {
  const DimsRef shape = ShapeOf(kernel);
  Dims missing(shape.size(), 0);
  Dims tap_dimensions;
  Dims phase_dimensions;
  for (int64_t d = 0; d < std::ssize(taps); ++d) {
    missing[2 + d] = taps[d] * phases[d] - shape[2 + d];
    tap_dimensions.push_back(3 + 2 * d);
    phase_dimensions.push_back(4 + 2 * d);
  }
  kernel = b.Pad(kernel, b.Scalar(ElementTypeOf(kernel), 0), Dims(shape.size(), 0), missing);
  kernel =
      b.Reshape(kernel, Join(Dims{groups, shape[0] / groups, shape[1]}, Interleave(taps, phases)));
  return b.Transpose(b.Reverse(kernel, tap_dimensions),
                     Join(Dims{0}, phase_dimensions, Dims{2, 1}, tap_dimensions));
}

// Gives [batch, position..., group, phase..., output]. Along each spatial dimension from `d` on,
// the phases from `full[d]` on lack their first tap.
Value ConvolvePhases(HloBuilder& b, Value x, Value kernel, const Window& window, DimsRef full,
                     int64_t d = 0) {
  const int64_t rank = window.rank();
  const DimsRef shape = ShapeOf(kernel);
  if (d == rank) {
    const DimsRef outputs = shape.take_front(rank + 2);
    kernel = b.Reshape(kernel, Join(Dims{Product(outputs)}, shape.drop_front(rank + 2)));
    const Value y = Convolve(b, x, kernel, window, shape[0], Channels::kLast);
    return b.Reshape(y, Join(ShapeOf(y).drop_back(), outputs));
  }
  const int64_t phases = shape[1 + d];
  const Value early =
      ConvolvePhases(b, x, b.SliceInDim(kernel, 1 + d, 0, full[d]), window, full, d + 1);
  if (full[d] == phases) return early;
  Window shorter = window;
  --shorter.sizes[d];
  --shorter.padding_low[d];
  kernel =
      b.SliceInDim(b.SliceInDim(kernel, 1 + d, full[d], phases), rank + 3 + d, 1, window.sizes[d]);
  return b.Concatenate({early, ConvolvePhases(b, x, kernel, shorter, full, d + 1)}, rank + 2 + d);
}

// [batch, position..., group, phase..., output] becomes [batch, position * phase..., channel].
Value InterleavePhases(HloBuilder& b, Value y, int64_t rank) {
  const DimsRef parts = ShapeOf(y);
  Dims shape = Join(parts.take_front(rank + 1), Dims{parts[rank + 1] * parts.back()});
  for (int64_t d = 0; d < rank; ++d) shape[1 + d] *= parts[rank + 2 + d];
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
                         Channels channels, DimsRef sizes) {
  const int64_t rank = window.rank();
  const Dims input = SpatialShape(x, channels);
  Window inverse = Window::OfSizes(window.sizes);
  inverse.window_dilations = window.window_dilations;
  Dims phases(rank, 1);
  Dims full(rank);
  Dims starts(rank);
  Dims limits(rank);
  for (int64_t d = 0; d < rank; ++d) {
    const int64_t stride = window.strides[d];
    if (window.window_dilations[d] == 1 && stride <= window.sizes[d]) phases[d] = stride;
    inverse.sizes[d] = llvm::divideCeilSigned(window.sizes[d], phases[d]);
    full[d] = (window.sizes[d] - 1) % phases[d] + 1;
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
  kernel = KernelOfPhases(b, kernel, groups, inverse.sizes, phases);
  Value y =
      InterleavePhases(b, ConvolvePhases(b, b.Transpose(x, order), kernel, inverse, full), rank);
  y = b.Slice(y, ImageShape(0, 0, starts, Channels::kLast),
              ImageShape(ShapeOf(y).front(), ShapeOf(y).back(), limits, Channels::kLast));
  return b.Transpose(y, InversePermutation(order));
}

}  // namespace graphcc::hlo
