#include "compiler/frontends/onnx/lowering/windows.h"

#include "llvm/ADT/STLExtras.h"

namespace graphcc::onnx {
namespace {

using hlo::Window;

mlir::LogicalResult CheckFits(const Site& site, Window window, Ints image) {
  const Ints input = image.drop_front(2);
  if (site.Flag("ceil_mode")) hlo::PadForPartialWindows(window, input);
  const Dims counts = hlo::PositionCounts(window, input);
  Dims padded(image);
  for (int64_t d = 0; d < window.rank(); ++d) {
    padded[2 + d] += window.padding_low[d] + window.padding_high[d];
    if (counts[d] > 0) continue;
    return site.Error() << "has a window that spans " << hlo::WindowSpan(window, d)
                        << " elements of axis " << 2 + d << ", but its padded input has only "
                        << padded[2 + d];
  }
  if (failed(site.CheckShape(padded))) return mlir::failure();
  return site.CheckShape(hlo::Join(image.take_front(2), counts, window.sizes));
}

}  // namespace

mlir::LogicalResult CheckList(const Site& site, llvm::StringRef name, Ints values, int64_t count,
                              int64_t min) {
  if (std::ssize(values) != count) {
    return site.Error() << "needs " << count << " values for " << name << ", but has "
                        << FormatInts(values);
  }
  if (llvm::all_of(values, [&](int64_t value) { return value >= min && value <= INT32_MAX; })) {
    return mlir::success();
  }
  return site.Error() << "needs values from " << min << " to " << INT32_MAX << " for " << name
                      << ", but has " << FormatInts(values);
}

FailureOr<Window> ReadWindow(const Site& site, Ints sizes, int64_t rank) {
  Window window = Window::OfSizes(sizes);
  window.strides = site.Ints("strides", Dims(rank, 1));
  window.window_dilations = site.Ints("dilations", Dims(rank, 1));
  const Dims pads = site.Ints("pads", Dims(2 * rank, 0));
  if (failed(CheckList(site, "the kernel's shape", sizes, rank, 1)) ||
      failed(CheckList(site, "strides", window.strides, rank, 1)) ||
      failed(CheckList(site, "dilations", window.window_dilations, rank, 1)) ||
      failed(CheckList(site, "pads", pads, 2 * rank, 0))) {
    return mlir::failure();
  }
  if (const Dims declared = site.Ints("kernel_shape", sizes); Ints(declared) != sizes) {
    return site.Error() << "has kernel_shape = " << FormatInts(declared)
                        << ", but its weights have a kernel of " << FormatInts(sizes);
  }
  window.padding_low = Dims(Ints(pads).take_front(rank));
  window.padding_high = Dims(Ints(pads).take_back(rank));
  return window;
}

FailureOr<AutoPad> ReadAutoPad(const Site& site) {
  if (site.String("auto_pad").empty()) return AutoPad::kNotSet;
  const auto choice = site.Choice("auto_pad", {"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"});
  if (failed(choice)) return mlir::failure();
  return static_cast<AutoPad>(*choice);
}

FailureOr<Window> ReadSlidingWindow(const Site& site, Ints sizes, Ints image) {
  const Ints input = image.drop_front(2);
  FailureOr<Window> window = ReadWindow(site, sizes, std::ssize(input));
  if (failed(window)) return mlir::failure();
  const FailureOr<AutoPad> auto_pad = ReadAutoPad(site);
  if (failed(auto_pad)) return mlir::failure();
  if (*auto_pad == AutoPad::kValid) window->padding_low = window->padding_high = Dims(input.size());
  if (*auto_pad == AutoPad::kSameUpper) hlo::PadSame(*window, input, hlo::OddPadding::kHigh);
  if (*auto_pad == AutoPad::kSameLower) hlo::PadSame(*window, input, hlo::OddPadding::kLow);
  if (failed(CheckFits(site, *window, image))) return mlir::failure();
  return window;
}

}  // namespace graphcc::onnx
