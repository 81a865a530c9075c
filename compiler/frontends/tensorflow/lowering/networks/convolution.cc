// Convolutions, their gradients, and biases. A filter is [spatial..., input channel in the group,
// output channel], or for a depthwise convolution [spatial..., input channel, multiplier].

#include "hlo/builder/convolution.h"

#include "compiler/frontends/tensorflow/lowering/networks/families.h"
#include "compiler/frontends/tensorflow/lowering/networks/formulas.h"
#include "compiler/frontends/tensorflow/lowering/networks/layers.h"
#include "compiler/frontends/tensorflow/lowering/networks/windows.h"
#include "hlo/builder/slices.h"

namespace graphcc::tf::networks {
namespace {

using hlo::HloBuilder;
using hlo::Join;

struct Convolution : Sliding {
  int64_t groups;

  // The filter as the builder wants it.
  Value Kernel(HloBuilder& b, Value filter) const {
    const int64_t rank = window.rank();
    filter = b.Reshape(filter, Join(window.sizes, Dims{input.depth / groups, output.depth}));
    return b.Transpose(filter, Join(Dims{rank + 1, rank}, hlo::Sequence(0, rank)));
  }

  bool IsEmpty() const { return llvm::is_contained(Join(input.Shape(), output.Shape()), 0); }
};

FailureOr<Convolution> ReadConvolution(const Site& site, Ints image, Ints filter, int64_t rank) {
  const FailureOr<Image> input = ReadImage(site, image, rank);
  if (failed(input)) return mlir::failure();
  if (filter.size() != image.size()) {
    return site.Error() << "needs a filter of rank " << image.size() << ", but has the shape "
                        << FormatInts(filter);
  }
  const bool is_depthwise = site.op.contains("Depthwise");
  const int64_t inputs = is_depthwise ? 1 : filter[rank];
  const int64_t outputs = is_depthwise ? filter[rank] * filter.back() : filter.back();
  const int64_t groups = inputs == 0 ? 0 : input->depth / inputs;
  if (groups == 0 || groups * inputs != input->depth || outputs % groups != 0 ||
      (is_depthwise && filter[rank] != input->depth)) {
    return site.Error() << "has " << input->depth << " input channels, which do not suit a filter "
                        << "of the shape " << FormatInts(filter);
  }
  FailureOr<Sliding> sliding =
      ReadSliding(site, *input,
                  {.sizes = hlo::ImageShape(1, 1, filter.take_front(rank), input->channels),
                   .strides = site.Ints("strides"),
                   .dilations = site.Ints("dilations")});
  if (failed(sliding)) return mlir::failure();
  sliding->output.depth = outputs;
  if (failed(site.CheckShape(Join(sliding->output.Shape(), sliding->window.sizes)))) {
    return mlir::failure();
  }
  return Convolution{*sliding, groups};
}

FailureOr<Value> Convolve(const Site& site, Value x, int64_t rank) {
  const Value filter = site.inputs[1];
  const FailureOr<Convolution> conv = ReadConvolution(site, ShapeOf(x), ShapeOf(filter), rank);
  if (failed(conv)) return mlir::failure();
  return hlo::Convolve(site.b, x, conv->Kernel(site.b, filter), conv->window, conv->groups,
                       conv->input.channels);
}

template <int64_t Rank>
Lowered LowerConvolution(const Site& site) {
  return ConvolveInputs(site, Rank);
}

// This form has any number of batch dimensions, and of spatial ones.
Lowered LowerConv(const Site& site) {
  if (failed(site.CheckRank(1, 3))) return mlir::failure();
  const Ints shape = ShapeOf(site.inputs[0]);
  const int64_t rank = RankOf(site.inputs[1]) - 2;
  const int64_t batch_rank = site.Int("batch_dims", 1);
  if (batch_rank < 0 || batch_rank != std::ssize(shape) - rank - 1) {
    return site.Error() << "cannot find batch_dims = " << batch_rank << ", " << rank
                        << " spatial dimensions and the channels in " << FormatInts(shape);
  }
  const Ints batch = shape.take_front(batch_rank);
  const Dims flat = Join(Dims{hlo::Product(batch)}, shape.drop_front(batch_rank));
  const FailureOr<Value> y = Convolve(site, site.b.Reshape(site.inputs[0], flat), rank);
  if (failed(y)) return mlir::failure();
  return site.b.Reshape(*y, Join(batch, ShapeOf(*y).drop_front()));
}

// Input 2 is the gradient of the convolution's result.
FailureOr<Convolution> ReadGradient(const Site& site, Ints image, Ints filter, int64_t rank) {
  FailureOr<Convolution> conv = ReadConvolution(site, image, filter, rank);
  if (failed(conv) || failed(site.CheckInputShape(2, conv->output.Shape()))) return mlir::failure();
  return conv;
}

Value Zeros(const Site& site, Ints shape) {
  return site.b.Splat(hlo::TensorTypeOf(site.inputs[2]).clone(shape), 0);
}

template <int64_t Rank>
Lowered LowerInputGradient(const Site& site) {
  const Value filter = site.inputs[1];
  const Value gradient = site.inputs[2];
  FailureOr<Dims> shape = site.KnownShape(0);
  const FailureOr<Image> output = ReadImage(site, ShapeOf(gradient), Rank);
  if (failed(shape) || failed(output) || failed(site.CheckRank(1, Rank + 2, Rank + 2))) {
    return mlir::failure();
  }
  if (std::ssize(*shape) == Rank) {
    shape = hlo::ImageShape(output->batch, ShapeOf(filter)[Rank], *shape, output->channels);
  }
  const FailureOr<Convolution> conv = ReadGradient(site, *shape, ShapeOf(filter), Rank);
  if (failed(conv)) return mlir::failure();
  if (conv->IsEmpty()) return Zeros(site, *shape);
  return hlo::ConvolveTransposed(site.b, gradient, conv->Kernel(site.b, filter), conv->window,
                                 conv->groups, output->channels, conv->input.spatial);
}

// For the filter's gradient, that of the result slides over the input. So strides and dilations
// change places.
hlo::Window CorrelationWindow(const Convolution& conv) {
  hlo::Window window = conv.window;
  window.sizes = conv.output.spatial;
  std::swap(window.strides, window.window_dilations);
  for (int64_t d = 0; d < window.rank(); ++d) {
    const int64_t reach = hlo::WindowSpan(window, d) + hlo::WindowSpan(conv.window, d) - 1;
    window.padding_high[d] = reach - conv.input.spatial[d] - window.padding_low[d];
  }
  return window;
}

// The sum runs over the batch, which changes places with the channels.
Value Correlate(HloBuilder& b, Value x, Value gradient, const Convolution& conv) {
  const int64_t rank = conv.window.rank();
  const int64_t channel = hlo::ChannelDimension(x, conv.input.channels);
  const Dims spatial = hlo::SpatialDimensions(x, conv.input.channels);
  const auto dimensions =
      hlo::ConvDimensionNumbersAttr::get(b.getContext(), channel, 0, spatial, 0, channel, spatial,
                                         rank, rank + 1, hlo::Sequence(0, rank));
  return b.create<hlo::ConvolutionOp>(x, gradient, CorrelationWindow(conv), dimensions,
                                      /*feature_group_count=*/1,
                                      /*batch_group_count=*/conv.groups);
}

// With one channel in each group, vectors are best laid across the channels. So those stay, and the
// batch becomes one more spatial dimension, which the window spans.
Value CorrelateDepthwise(HloBuilder& b, Value x, Value gradient, const Convolution& conv) {
  const hlo::Window inner = CorrelationWindow(conv);
  hlo::Window window = hlo::Window::OfSizes(Join(Dims{conv.input.batch}, inner.sizes));
  window.strides = Join(Dims{1}, inner.strides);
  window.window_dilations = Join(Dims{1}, inner.window_dilations);
  window.padding_low = Join(Dims{0}, inner.padding_low);
  window.padding_high = Join(Dims{0}, inner.padding_high);
  const Dims channel = {hlo::ChannelDimension(x, conv.input.channels)};
  const Dims others = hlo::DimensionsExcept(RankOf(x), channel);
  x = hlo::InsertDimension(b, b.Transpose(x, Join(others, channel)), 0);
  gradient = hlo::InsertDimension(b, b.Transpose(gradient, Join(channel, others)), 1);
  return hlo::Convolve(b, x, gradient, window, conv.groups, hlo::Channels::kLast);
}

template <int64_t Rank>
Lowered LowerFilterGradient(const Site& site) {
  const FailureOr<Dims> shape = site.KnownShape(1);
  if (failed(shape)) return mlir::failure();
  const FailureOr<Convolution> conv = ReadGradient(site, ShapeOf(site.inputs[0]), *shape, Rank);
  if (failed(conv)) return mlir::failure();
  if (conv->IsEmpty()) return Zeros(site, *shape);
  const bool is_depthwise = conv->groups > 1 && conv->groups == conv->input.depth;
  const auto correlate = is_depthwise ? CorrelateDepthwise : Correlate;
  return site.b.Reshape(correlate(site.b, site.inputs[0], site.inputs[2], *conv), *shape);
}

Lowered LowerBiasAdd(const Site& site) {
  if (failed(site.CheckRank(0, 2))) return mlir::failure();
  return AddBias(site, site.inputs[0], 1);
}

Lowered LowerBiasGradient(const Site& site) {
  const FailureOr<hlo::Channels> channels = ReadChannels(site);
  if (failed(channels) || failed(site.CheckRank(0, 2))) return mlir::failure();
  const Value x = site.inputs[0];
  return site.b.Sum(x, hlo::DimensionsExcept(RankOf(x), hlo::ChannelDimension(x, *channels)));
}

constexpr Lowering kLowerings[] = {
    {"Conv", "rr", LowerConv},
    {"Conv2D", "rr", LowerConvolution<2>},
    {"Conv3D", "ff", LowerConvolution<3>},
    {"DepthwiseConv2dNative", "ff", LowerConvolution<2>},

    {"Conv2DBackpropInput", "irr", LowerInputGradient<2>},
    {"Conv3DBackpropInputV2", "iff", LowerInputGradient<3>},
    {"DepthwiseConv2dNativeBackpropInput", "iff", LowerInputGradient<2>},

    {"Conv2DBackpropFilter", "fif", LowerFilterGradient<2>},
    {"Conv3DBackpropFilterV2", "fif", LowerFilterGradient<3>},
    {"DepthwiseConv2dNativeBackpropFilter", "fif", LowerFilterGradient<2>},

    {"BiasAdd", "nn", LowerBiasAdd},
    {"BiasAddGrad", "n", LowerBiasGradient},
    {"BiasAddV1", "nn", LowerBiasAdd},
};

}  // namespace

FailureOr<Value> ConvolveInputs(const Site& site, int64_t spatial_rank) {
  return Convolve(site, site.inputs[0], spatial_rank);
}

FailureOr<Value> AddBias(const Site& site, Value x, size_t bias) {
  const FailureOr<hlo::Channels> channels = ReadChannels(site);
  if (failed(channels) || failed(site.CheckInputShape(bias, Image(ShapeOf(x), *channels).depth))) {
    return mlir::failure();
  }
  return site.b.Add(x, hlo::PerChannel(site.b, site.inputs[bias], x, *channels));
}

llvm::ArrayRef<Lowering> ConvolutionLowerings() { return kLowerings; }

}  // namespace graphcc::tf::networks
