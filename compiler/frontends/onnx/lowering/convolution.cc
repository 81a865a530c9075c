// Convolutions: plain, transposed, quantized, deformable and causal, and Col2Im.

#include "hlo/builder/convolution.h"

#include "compiler/frontends/onnx/lowering/pixels.h"
#include "compiler/frontends/onnx/lowering/table.h"
#include "compiler/frontends/onnx/lowering/windows.h"
#include "hlo/builder/indexing.h"
#include "hlo/builder/reductions.h"
#include "hlo/ir/types.h"
#include "hlo/transforms/expand/expr/expr.h"

namespace graphcc::onnx {
namespace {

using hlo::Dims;
using hlo::ElementTypeOf;
using hlo::Expr;
using hlo::Join;
using hlo::RankOf;
using hlo::ShapeOf;
using hlo::Window;
using mlir::FailureOr;
using mlir::Value;
using Ints = llvm::ArrayRef<int64_t>;

mlir::LogicalResult CheckRanks(const Site& site, size_t weights) {
  const int64_t rank = RankOf(site.inputs[0]);
  if (failed(site.CheckRank(0, 3))) return mlir::failure();
  return site.CheckRank(weights, rank, rank);
}

mlir::LogicalResult CheckGroups(const Site& site, llvm::StringRef name, int64_t channels) {
  const int64_t groups = site.Int(name);
  if (groups >= 1 && groups <= INT32_MAX && channels % groups == 0) return mlir::success();
  return site.Error() << "cannot divide " << channels << " channels by " << name << " = " << groups;
}

mlir::InFlightDiagnostic ChannelMismatch(const Site& site, Value weights) {
  return site.Error() << "has " << ShapeOf(site.inputs[0])[1]
                      << " input channels, which do not suit the weights "
                      << hlo::FormatType(weights.getType())
                      << " with group = " << site.Int("group");
}

// Checks input 0 against the input `weights`.
FailureOr<Window> ReadConvolution(const Site& site, size_t weights) {
  if (failed(CheckRanks(site, weights))) return mlir::failure();
  const Ints x = ShapeOf(site.inputs[0]);
  const Ints w = ShapeOf(site.inputs[weights]);
  if (failed(CheckGroups(site, "group", x[1])) || failed(CheckGroups(site, "group", w[0]))) {
    return mlir::failure();
  }
  if (x[1] / site.Int("group") != w[1]) return ChannelMismatch(site, site.inputs[weights]);
  FailureOr<Window> window = ReadSlidingWindow(site, w.drop_front(2), x);
  if (failed(window)) return mlir::failure();
  const Dims counts = hlo::PositionCounts(*window, x.drop_front(2));
  if (failed(site.CheckShape(Join(Dims{x[0], w[0]}, counts, window->sizes))))
    return mlir::failure();
  return window;
}

FailureOr<Value> AddBias(const Site& site, Value y, size_t input) {
  if (!site.Input(input)) return y;
  if (failed(site.CheckInputShape(input, ShapeOf(y)[1]))) return mlir::failure();
  return site.b.Add(y, hlo::PerChannel(site.b, site.inputs[input], y, kChannels));
}

Lowered LowerConv(const Site& site) {
  const FailureOr<Window> window = ReadConvolution(site, 1);
  if (failed(window)) return mlir::failure();
  const Value y =
      hlo::Convolve(site.b, site.inputs[0], site.inputs[1], *window, site.Int("group"), kChannels);
  return AddBias(site, y, 2);
}

// The spatial shape of the result. Sets the window's padding where the node leaves it to be
// derived.
FailureOr<Dims> TransposedSizes(const Site& site, Window& window, Ints input) {
  const int64_t rank = window.rank();
  const Dims extra = site.Ints("output_padding", Dims(rank, 0));
  Dims sizes = site.Ints("output_shape", Dims(rank, 0));
  if (std::ssize(sizes) == rank + 2) sizes = Dims(Ints(sizes).drop_front(2));  // As older files do.
  const FailureOr<AutoPad> auto_pad = ReadAutoPad(site);
  if (failed(auto_pad) || failed(CheckList(site, "output_padding", extra, rank, 0)) ||
      failed(CheckList(site, "output_shape", sizes, rank, 0)) ||
      failed(CheckList(site, "the input's spatial shape", input, rank, 1))) {
    return mlir::failure();
  }
  const auto odd =
      *auto_pad == AutoPad::kSameUpper ? hlo::OddPadding::kHigh : hlo::OddPadding::kLow;
  for (int64_t d = 0; d < rank; ++d) {
    const int64_t full = (input[d] - 1) * window.strides[d] + hlo::WindowSpan(window, d) + extra[d];
    if (!site.Has("output_shape")) {
      sizes[d] = *auto_pad == AutoPad::kNotSet
                     ? full - window.padding_low[d] - window.padding_high[d]
                 : *auto_pad == AutoPad::kValid ? full
                                                : input[d] * window.strides[d];
    }
    if (site.Has("output_shape") || *auto_pad != AutoPad::kNotSet) {
      hlo::SplitPadding(window, d, full - sizes[d], odd);
    }
  }
  return sizes;
}

Lowered LowerConvTranspose(const Site& site) {
  if (failed(CheckRanks(site, 1))) return mlir::failure();
  const Ints x = ShapeOf(site.inputs[0]);
  const Ints w = ShapeOf(site.inputs[1]);
  const int64_t groups = site.Int("group");
  if (failed(CheckGroups(site, "group", x[1]))) return mlir::failure();
  if (x[1] != w[0]) return ChannelMismatch(site, site.inputs[1]);
  FailureOr<Window> window = ReadWindow(site, w.drop_front(2), std::ssize(x) - 2);
  if (failed(window)) return mlir::failure();
  const FailureOr<Dims> sizes = TransposedSizes(site, *window, x.drop_front(2));
  if (failed(sizes) || failed(site.CheckShape(*sizes))) return mlir::failure();
  Dims reach = *sizes;
  for (int64_t d = 0; d < window->rank(); ++d) reach[d] += hlo::WindowSpan(*window, d) + w[2 + d];
  if (failed(site.CheckShape(Join(Dims{x[0], groups, w[1]}, reach))) ||
      failed(site.CheckShape(Join(x.take_front(2), reach, window->sizes)))) {
    return mlir::failure();
  }
  const Value y = hlo::ConvolveTransposed(site.b, site.inputs[0], site.inputs[1], *window, groups,
                                          kChannels, *sizes);
  return AddBias(site, y, 2);
}

// A quantization parameter, for the whole of `like` or along one of its axes, in its shape and
// type.
FailureOr<Value> Parameter(const Site& site, size_t input, Value like, int64_t axis = -1) {
  hlo::HloBuilder& b = site.b;
  if (!site.Input(input)) return b.ZerosLike(like);
  if (axis >= 0 && ShapeOf(site.inputs[input]) == Ints(ShapeOf(like)[axis])) {
    return b.Broadcast(b.Convert(site.inputs[input], ElementTypeOf(like)), ShapeOf(like), axis);
  }
  const FailureOr<Value> scalar = site.ScalarInput(input);
  if (failed(scalar)) return mlir::failure();
  return b.BroadcastLike(b.Convert(*scalar, ElementTypeOf(like)), like);
}

// The i32 convolution of input 0, less its zero point, so that padding stands for a real zero.
FailureOr<Value> ConvolveIntegers(const Site& site, size_t x_zero_point, size_t weights,
                                  size_t w_zero_point) {
  hlo::HloBuilder& b = site.b;
  const FailureOr<Window> window = ReadConvolution(site, weights);
  if (failed(window)) return mlir::failure();
  const Value x = b.Convert(site.inputs[0], b.getI32Type());
  const Value w = b.Convert(site.inputs[weights], b.getI32Type());
  const FailureOr<Value> x_zero = Parameter(site, x_zero_point, x);
  const FailureOr<Value> w_zero = Parameter(site, w_zero_point, w, 0);
  if (failed(x_zero) || failed(w_zero)) return mlir::failure();
  return hlo::Convolve(b, b.Sub(x, *x_zero), b.Sub(w, *w_zero), *window, site.Int("group"),
                       kChannels);
}

Lowered LowerConvInteger(const Site& site) { return ConvolveIntegers(site, 2, 1, 3); }

Lowered LowerQLinearConv(const Site& site) {
  hlo::HloBuilder& b = site.b;
  FailureOr<Value> sums = ConvolveIntegers(site, 2, 3, 5);
  if (succeeded(sums)) sums = AddBias(site, *sums, 8);
  if (failed(sums)) return mlir::failure();
  const Value real = b.Convert(*sums, b.getF32Type());
  const Value channels = b.Splat(hlo::TensorTypeOf(real).clone(ShapeOf(real)[1]), 0);
  const FailureOr<Value> x_scale = Parameter(site, 1, channels);
  const FailureOr<Value> w_scale = Parameter(site, 4, channels, 0);
  const FailureOr<Value> y_scale = Parameter(site, 6, channels);
  const FailureOr<Value> y_zero = Parameter(site, 7, real);
  if (failed(x_scale) || failed(w_scale) || failed(y_scale) || failed(y_zero)) {
    return mlir::failure();
  }
  const Value scale =
      hlo::PerChannel(b, b.Div(b.Mul(*x_scale, *w_scale), *y_scale), real, kChannels);
  const Value y = b.Add(b.RoundNearestEven(b.Mul(real, scale)), *y_zero);
  return b.Convert(y, ElementTypeOf(site.inputs[7]));  // Saturates.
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
  const auto wide = [&](size_t input) { return Expr(b, hlo::AtLeastF32(b, site.inputs[input])); };
  const Dims points = {x[0] * groups, taps * positions, 1};
  const Expr offsets = Reshape(wide(2), {x[0] * groups, taps, rank, positions});
  llvm::SmallVector<Taps> around;
  for (int64_t d = 0; d < rank; ++d) {
    const Expr offset = Reshape(Slice(offsets, 2, d, d + 1), points);
    around.push_back(LinearTaps(offset + RegularPlaces(offset, *window, counts, d)));
  }
  const Expr image = Reshape(wide(0), Join(Dims{x[0] * groups, x[1] / groups}, x.drop_front(2)));
  Expr samples = Sample(image, around);
  if (site.Input(4)) samples = samples * Reshape(wide(4), points);
  samples =
      Transpose(Reshape(samples, {x[0], groups, taps, positions, x[1] / groups}), {0, 1, 4, 2, 3});

  const Ints w = ShapeOf(site.inputs[1]);
  const Dims ones(rank, 1);
  const Value y = hlo::Convolve(b, Reshape(samples, Join(Dims{x[0], x[1] * taps}, counts)).value(),
                                Reshape(wide(1), Join(Dims{w[0], w[1] * taps}, ones)).value(),
                                Window::OfSizes(ones), site.Int("group"), kChannels);
  return AddBias(site, b.Convert(y, ElementTypeOf(site.inputs[0])), 3);
}

// `axis` of `x` is tap * position along spatial dimension `d`. Each of the `size` elements that
// replace it collects the taps that fall on it.
Expr OverlapAndAdd(Expr x, int64_t axis, const Window& window, int64_t d, int64_t size) {
  hlo::HloBuilder& b = x.builder();
  const int64_t count = x.size(axis) / window.sizes[d];
  const auto table = mlir::RankedTensorType::get({window.sizes[d], size}, b.getI64Type());
  const Expr tap(b, b.Iota(table, 0));
  const Expr start =
      Expr(b, b.Iota(table, 1)) + window.padding_low[d] - tap * window.window_dilations[d];
  const Expr position = start / window.strides[d];
  const Expr falls = (start >= 0) & (start % window.strides[d] == 0) & (position < count);
  const Value terms = hlo::Take(b, x.value(), (tap * count + position).value(), axis);
  const Value mask = b.Broadcast(falls.value(), ShapeOf(terms), {axis, axis + 1});
  return x.With(b.Sum(b.Select(mask, terms, b.ZerosLike(terms)), axis));
}

Lowered LowerCol2Im(const Site& site) {
  const FailureOr<Dims> image = site.KnownInts(1);
  const FailureOr<Dims> block = site.KnownInts(2);
  if (failed(image) || failed(block) || failed(site.CheckRank(0, 3, 3)) ||
      failed(site.CheckShape(*image)) || failed(site.CheckShape(*block))) {
    return mlir::failure();
  }
  Expr x(site.b, site.inputs[0]);
  const int64_t taps = hlo::Product(*block);
  const Dims leading = {x.size(0), x.size(1) / std::max<int64_t>(taps, 1)};
  const FailureOr<Window> window = ReadSlidingWindow(site, *block, Join(leading, *image));
  if (failed(window) || failed(site.CheckShape(Join(leading, *image, *block)))) {
    return mlir::failure();
  }
  const Dims counts = hlo::PositionCounts(*window, *image);
  if (failed(site.CheckInputShape(0, {x.size(0), leading[1] * taps, hlo::Product(counts)}))) {
    return mlir::failure();
  }
  Dims order = {0, 1};
  Dims paired = leading;
  for (int64_t d = 0; d < window->rank(); ++d) {
    order.append({2 + d, 2 + window->rank() + d});
    paired.push_back((*block)[d] * counts[d]);
  }
  x = Reshape(Transpose(Reshape(x, Join(leading, *block, counts)), order), paired);
  for (int64_t d = 0; d < window->rank(); ++d) x = OverlapAndAdd(x, 2 + d, *window, d, (*image)[d]);
  return x.value();
}

Lowered LowerCausalConvWithState(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const int64_t dilation = site.Int("dilation", 1);
  const FailureOr<size_t> activation = site.Choice("activation", {"none", "silu", "swish"});
  if (failed(activation) || failed(site.CheckRank(0, 3, 3)) || failed(site.CheckRank(1, 3, 3))) {
    return mlir::failure();
  }
  const Ints x = ShapeOf(site.inputs[0]);
  const int64_t taps = ShapeOf(site.inputs[1])[2];
  if (failed(CheckList(site, "the kernel's size and dilation", {taps, dilation}, 2, 1))) {
    return mlir::failure();
  }
  const Dims state = {x[0], x[1], (taps - 1) * dilation};
  if (failed(site.CheckShape({x[0], x[1], state[2] + x[2], taps})) ||
      failed(site.CheckInputShape(1, {x[1], 1, taps})) || failed(site.CheckInputShape(3, state)) ||
      failed(site.CheckInputShape(2, x[1]))) {
    return mlir::failure();
  }
  const mlir::RankedTensorType type = hlo::TensorTypeOf(site.inputs[0]);
  const Value past = site.Input(3) ? site.inputs[3] : b.Splat(type.clone(state), 0);
  const Value samples = b.Concatenate({past, site.inputs[0]}, 2);
  Window window = Window::OfSizes(taps);
  window.window_dilations = {dilation};
  Value y = hlo::Convolve(b, hlo::AtLeastF32(b, samples), hlo::AtLeastF32(b, site.inputs[1]),
                          window, std::max<int64_t>(x[1], 1), kChannels);
  if (site.Input(2))
    y = b.Add(y, hlo::PerChannel(b, hlo::AtLeastF32(b, site.inputs[2]), y, kChannels));
  if (*activation != 0) y = b.Mul(y, b.Logistic(y));
  return Values{b.Convert(y, type.getElementType()),
                b.SliceInDim(samples, 2, x[2], x[2] + state[2])};
}

constexpr Lowering kLowerings[] = {
    {"CausalConvWithState", LowerCausalConvWithState},
    {"Col2Im", LowerCol2Im},
    {"Conv", LowerConv},
    {"ConvInteger", LowerConvInteger},
    {"ConvTranspose", LowerConvTranspose},
    {"DeformConv", LowerDeformConv},
    {"QLinearConv", LowerQLinearConv},
};

}  // namespace

llvm::ArrayRef<Lowering> ConvolutionLowerings() { return kLowerings; }

}  // namespace graphcc::onnx
