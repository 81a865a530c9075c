// Convolutions: plain, transposed and causal, and Col2Im.

#include "compiler/frontends/onnx/lowering/convolution.h"

#include "compiler/frontends/onnx/lowering/table.h"
#include "compiler/frontends/onnx/lowering/windows.h"
#include "hlo/builder/convolution.h"
#include "hlo/builder/indexing.h"
#include "hlo/builder/reductions.h"
#include "hlo/ir/types.h"
#include "hlo/transforms/expand/expr/expr.h"

namespace graphcc::onnx {
namespace {

using hlo::Expr;
using hlo::Join;
using hlo::Window;

mlir::LogicalResult CheckRanks(const Site& site, size_t weights) {
  const int64_t rank = RankOf(site.inputs[0]);
  if (failed(site.CheckRank(0, 3))) return mlir::failure();
  return site.CheckRank(weights, rank, rank);
}

mlir::InFlightDiagnostic ChannelMismatch(const Site& site, Value weights) {
  return site.Error() << "has " << ShapeOf(site.inputs[0])[1]
                      << " input channels, which do not suit the weights "
                      << hlo::FormatType(weights.getType())
                      << " with group = " << site.Int("group");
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
    {"ConvTranspose", LowerConvTranspose},
};

}  // namespace

mlir::LogicalResult CheckGroups(const Site& site, llvm::StringRef name, int64_t channels) {
  const int64_t groups = site.Int(name);
  if (groups >= 1 && groups <= INT32_MAX && channels % groups == 0) return mlir::success();
  return site.Error() << "cannot divide " << channels << " channels by " << name << " = " << groups;
}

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

llvm::ArrayRef<Lowering> ConvolutionLowerings() { return kLowerings; }

}  // namespace graphcc::onnx
