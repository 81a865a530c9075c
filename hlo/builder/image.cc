#include "hlo/builder/image.h"

#include <algorithm>

#include "hlo/ir/dims.h"
#include "hlo/ir/types.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::hlo {
namespace {

// How far the window can move from its first position.
int64_t Slack(const Window& window, DimsRef input, int64_t d) {
  return window.padding_low[d] + input[d] + window.padding_high[d] - WindowSpan(window, d);
}

}  // namespace

int64_t ChannelDimension(mlir::Value image, Channels channels) {
  return channels == Channels::kFirst ? 1 : RankOf(image) - 1;
}

Dims SpatialDimensions(mlir::Value image, Channels channels) {
  return Sequence(channels == Channels::kFirst ? 2 : 1, RankOf(image) - 2);
}

Dims SpatialShape(mlir::Value image, Channels channels) {
  return SelectDimensions(ShapeOf(image), SpatialDimensions(image, channels));
}

Dims ImageShape(int64_t batch, int64_t channel, DimsRef spatial, Channels channels) {
  return channels == Channels::kFirst ? Join(Dims{batch, channel}, spatial)
                                      : Join(Dims{batch}, spatial, Dims{channel});
}

mlir::Value PerChannel(HloBuilder& b, mlir::Value vector, mlir::Value image, Channels channels) {
  return b.Broadcast(vector, ShapeOf(image), ChannelDimension(image, channels));
}

int64_t WindowSpan(const Window& window, int64_t dimension) {
  return (window.sizes[dimension] - 1) * window.window_dilations[dimension] + 1;
}

Dims PositionCounts(const Window& window, DimsRef input) {
  Dims counts;
  for (int64_t d = 0; d < window.rank(); ++d) {
    counts.push_back(llvm::divideFloorSigned(Slack(window, input, d), window.strides[d]) + 1);
  }
  return counts;
}

void SplitPadding(Window& window, int64_t dimension, int64_t total, OddPadding odd) {
  const int64_t half = total / 2;
  // A negative total extends the result of a transposed convolution, always at its high end.
  window.padding_low[dimension] = total < 0 ? 0 : odd == OddPadding::kHigh ? half : total - half;
  window.padding_high[dimension] = total - window.padding_low[dimension];
}

void PadSame(Window& window, DimsRef input, OddPadding odd) {
  for (int64_t d = 0; d < window.rank(); ++d) {
    const int64_t last = llvm::divideCeilSigned(input[d], window.strides[d]) - 1;
    const int64_t needed = last * window.strides[d] + WindowSpan(window, d);
    SplitPadding(window, d, std::max<int64_t>(needed - input[d], 0), odd);
  }
}

void PadForPartialWindows(Window& window, DimsRef input) {
  for (int64_t d = 0; d < window.rank(); ++d) {
    const int64_t slack = Slack(window, input, d);
    const int64_t stride = window.strides[d];
    int64_t last_start = llvm::divideCeilSigned(slack, stride) * stride;
    if (last_start >= window.padding_low[d] + input[d]) last_start -= stride;
    window.padding_high[d] += last_start - slack;
  }
}

}  // namespace graphcc::hlo
