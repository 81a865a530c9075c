#include "compiler/frontends/tensorflow/lowering/networks/windows.h"

namespace graphcc::tf::networks {
namespace {

using hlo::Channels;
using hlo::Window;

// The spatial entries of a list. They are at least `neutral`, which the others must equal.
FailureOr<Dims> SpatialEntries(const Site& site, llvm::StringRef name, Ints list,
                               const Image& image, int64_t neutral = 1) {
  const size_t count = image.spatial.size() + 2;
  const auto is_in_range = [&](int64_t value) { return value >= neutral && value <= INT32_MAX; };
  if (list.size() != count || !llvm::all_of(list, is_in_range)) {
    return site.Error() << "needs " << count << " values from " << neutral << " to " << INT32_MAX
                        << " for " << name << ", but has " << FormatInts(list);
  }
  const Image entries(list, image.channels);
  if (entries.batch == neutral && entries.depth == neutral) return entries.spatial;
  return site.Error() << "needs " << neutral << " for the batch and the channels in " << name
                      << ", but has " << FormatInts(list);
}

mlir::LogicalResult ReadPadding(const Site& site, const Image& image, Window& window) {
  if (failed(site.Choice("padding", {"VALID", "SAME", "EXPLICIT"}))) return mlir::failure();
  if (site.String("padding") == "SAME") hlo::PadSame(window, image.spatial);
  if (site.String("padding") != "EXPLICIT") return mlir::success();
  Dims ends[2];
  for (auto [i, amount] : llvm::enumerate(site.Ints("explicit_paddings"))) {
    ends[i % 2].push_back(amount);
  }
  const auto low = SpatialEntries(site, "the starts of explicit_paddings", ends[0], image, 0);
  if (failed(low)) return mlir::failure();
  const auto high = SpatialEntries(site, "the ends of explicit_paddings", ends[1], image, 0);
  if (failed(high)) return mlir::failure();
  window.padding_low = *low;
  window.padding_high = *high;
  return mlir::success();
}

FailureOr<Sliding> Slide(const Site& site, const Image& input, const Window& window) {
  Image padded = input;
  Image output = input;
  output.spatial = hlo::PositionCounts(window, input.spatial);
  for (int64_t d = 0; d < window.rank(); ++d) {
    padded.spatial[d] += window.padding_low[d] + window.padding_high[d];
    if (output.spatial[d] >= 0) continue;
    return site.Error() << "has a window that spans " << hlo::WindowSpan(window, d)
                        << " elements of spatial dimension " << d
                        << ", but its padded input has only " << padded.spatial[d];
  }
  if (failed(site.CheckShape(hlo::Join(padded.Shape(), window.sizes)))) return mlir::failure();
  return Sliding{input, output, window};
}

}  // namespace

FailureOr<Channels> ReadChannels(const Site& site) {
  const FailureOr<size_t> choice = site.Choice(
      "data_format", {"NHWC", "NCHW", "NDHWC", "NCDHW", "CHANNELS_LAST", "CHANNELS_FIRST"}, "NHWC");
  if (failed(choice)) return mlir::failure();
  return *choice % 2 == 0 ? Channels::kLast : Channels::kFirst;
}

Image::Image(Ints shape, Channels channels)
    : channels(channels),
      batch(shape.front()),
      depth(channels == Channels::kFirst ? shape[1] : shape.back()),
      spatial(shape.slice(channels == Channels::kFirst ? 2 : 1, shape.size() - 2)) {}

FailureOr<Image> ReadImage(const Site& site, Ints shape, int64_t spatial_rank) {
  const FailureOr<Channels> channels = ReadChannels(site);
  if (failed(channels)) return mlir::failure();
  if (std::ssize(shape) == spatial_rank + 2) return Image(shape, *channels);
  return site.Error() << "needs images of rank " << spatial_rank + 2 << ", but has the shape "
                      << FormatInts(shape);
}

FailureOr<Sliding> ReadSliding(const Site& site, const Image& input, WindowLists lists) {
  if (lists.dilations.empty()) lists.dilations.resize(input.spatial.size() + 2, 1);
  const FailureOr<Dims> sizes = SpatialEntries(site, "the window's shape", lists.sizes, input);
  const FailureOr<Dims> strides = SpatialEntries(site, "strides", lists.strides, input);
  const FailureOr<Dims> dilations = SpatialEntries(site, "dilations", lists.dilations, input);
  if (failed(sizes) || failed(strides) || failed(dilations)) return mlir::failure();
  Window window = Window::OfSizes(*sizes);
  window.strides = *strides;
  window.window_dilations = *dilations;
  if (failed(ReadPadding(site, input, window))) return mlir::failure();
  return Slide(site, input, window);
}

FailureOr<Dims> ReadImageSize(const Site& site, size_t input) {
  // TensorFlow computes places in f32, which cannot tell more pixels apart.
  constexpr int64_t kMaxSize = int64_t{1} << 24;
  if (failed(site.CheckInputShape(input, 2))) return mlir::failure();
  FailureOr<Dims> size = site.KnownInts(input);
  if (failed(size) || llvm::all_of(*size, [](int64_t n) { return n > 0 && n <= kMaxSize; })) {
    return size;
  }
  return site.Error() << "needs a height and a width from 1 to " << kMaxSize << ", but has "
                      << FormatInts(*size);
}

}  // namespace graphcc::tf::networks
