// Ops that keep a part of a tensor, or add to its edges.

#include <algorithm>

#include "compiler/frontends/lowering/arrays/pieces.h"
#include "compiler/frontends/onnx/lowering/table.h"
#include "hlo/builder/edges.h"
#include "hlo/builder/slices.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::onnx {
namespace {

using hlo::FormatType;

// The axes that an optional input names, or else the first `count`.
FailureOr<Dims> KnownAxes(const Site& site, size_t input, int64_t count) {
  const FailureOr<Dims> axes = site.Input(input) || site.Has("axes") ? site.KnownInts(input, "axes")
                                                                     : hlo::Sequence(0, count);
  if (failed(axes)) return mlir::failure();
  return site.Axes(*axes, RankOf(site.inputs[0]));
}

Lowered LowerSlice(const Site& site) {
  const Value x = site.inputs[0];
  const FailureOr<Dims> starts = site.KnownInts(1, "starts");
  if (failed(starts)) return mlir::failure();
  const FailureOr<Dims> ends = site.KnownInts(2, "ends");
  const FailureOr<Dims> axes = KnownAxes(site, 3, std::ssize(*starts));
  const FailureOr<Dims> steps = site.Input(4) ? site.KnownInts(4) : Dims(starts->size(), 1);
  if (failed(ends) || failed(axes) || failed(steps)) return mlir::failure();
  if (!llvm::all_equal({starts->size(), ends->size(), axes->size(), steps->size()}) ||
      llvm::is_contained(*steps, 0)) {
    return site.Error() << "cannot slice the axes " << FormatInts(*axes) << " from "
                        << FormatInts(*starts) << " to " << FormatInts(*ends) << " by "
                        << FormatInts(*steps);
  }
  llvm::SmallVector<hlo::SliceRange> ranges(RankOf(x));
  for (const auto [axis, start, end, step] : llvm::zip_equal(*axes, *starts, *ends, *steps)) {
    // Unlike in Python, a start before the first element is the first, also going backwards.
    ranges[axis] = {std::max(start, -ShapeOf(x)[axis]), end, step};
  }
  return hlo::StridedSlice(site.b, x, ranges);
}

Lowered LowerSplit(const Site& site) {
  const Value x = site.inputs[0];
  const FailureOr<int64_t> axis = site.Axis(site.Int("axis"), RankOf(x));
  FailureOr<Dims> sizes = site.KnownInts(1, "split");
  if (failed(axis) || failed(sizes)) return mlir::failure();
  const int64_t count = std::ssize(site.outputs);
  const int64_t stated = sizes->empty() ? site.Int("num_outputs", count) : std::ssize(*sizes);
  if (stated != count) {
    return site.Error() << "makes " << stated << " pieces, but has " << count << " outputs";
  }
  if (sizes->empty()) {
    const int64_t size = ShapeOf(x)[*axis];
    sizes->assign(count, llvm::divideCeilSigned(size, count));
    if (site.opset >= 18) sizes->back() = size - (count - 1) * sizes->front();
  }
  return SplitBySizes(site, x, *axis, *sizes);
}

struct Padding {
  Dims low;
  Dims high;
};

FailureOr<Padding> KnownPadding(const Site& site) {
  const Value x = site.inputs[0];
  const FailureOr<Dims> pads = site.KnownInts(1, "pads");
  const FailureOr<Dims> axes = KnownAxes(site, 3, RankOf(x));
  if (failed(pads) || failed(axes)) return mlir::failure();
  const auto refuse = [&] {
    return site.Error() << "cannot pad the axes " << FormatInts(*axes) << " of "
                        << FormatType(x.getType()) << " by " << FormatInts(*pads);
  };
  if (pads->size() != 2 * axes->size()) return refuse();
  Padding padding = {Dims(RankOf(x)), Dims(RankOf(x))};
  Dims shape(ShapeOf(x));
  for (const auto [i, axis] : llvm::enumerate(*axes)) {
    const int64_t low = padding.low[axis] = (*pads)[i];
    const int64_t high = padding.high[axis] = (*pads)[axes->size() + i];
    if (std::min(low, high) < -hlo::kMaxElements || std::max(low, high) > hlo::kMaxElements) {
      return refuse();
    }
    shape[axis] += low + high;
  }
  if (!IsSupportedShape(shape)) return refuse();
  return padding;
}

// Negative amounts are cut off first.
Lowered PadWithEdges(const Site& site, Padding padding, hlo::EdgeMode mode) {
  Value x = site.inputs[0];
  for (int64_t axis = 0; axis < RankOf(x); ++axis) {
    int64_t& low = padding.low[axis];
    int64_t& high = padding.high[axis];
    const int64_t start = -std::min<int64_t>(low, 0);
    const int64_t limit = ShapeOf(x)[axis] + std::min<int64_t>(high, 0);
    low = std::max<int64_t>(low, 0);
    high = std::max<int64_t>(high, 0);
    if (start >= limit && low + high > 0) {
      return site.Error() << "has no elements of axis " << axis << " to pad with";
    }
    x = site.b.SliceInDim(x, axis, start, limit);
  }
  return hlo::ExtendEdges(site.b, x, mode, padding.low, padding.high);
}

Lowered LowerPad(const Site& site) {
  using enum hlo::EdgeMode;
  const FailureOr<size_t> mode = site.Choice("mode", {"edge", "reflect", "wrap", "constant"});
  const FailureOr<Padding> padding = KnownPadding(site);
  if (failed(mode) || failed(padding)) return mlir::failure();
  constexpr hlo::EdgeMode kEdgeModes[] = {kRepeat, kReflect, kWrap};
  if (*mode < std::size(kEdgeModes)) return PadWithEdges(site, *padding, kEdgeModes[*mode]);

  const Value x = site.inputs[0];
  // Some exporters write an empty tensor for a value that is left out.
  const bool has_value = site.Input(2) && hlo::Product(ShapeOf(site.inputs[2])) > 0;
  const FailureOr<Value> value =
      has_value ? site.ScalarInput(2) : site.b.Scalar(ElementTypeOf(x), site.Float("value"));
  if (failed(value)) return mlir::failure();
  return site.b.Pad(x, *value, padding->low, padding->high);
}

Lowered LowerTrilu(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const Value x = site.inputs[0];
  const FailureOr<Value> k = site.Input(1) ? site.ScalarInput(1) : b.I64(0);
  if (failed(k) || failed(site.CheckRank(0, 2))) return mlir::failure();
  const mlir::RankedTensorType type = hlo::TensorTypeOf(x).clone(b.getI64Type());
  const Value diagonal = b.Sub(b.Iota(type, RankOf(x) - 1), b.Iota(type, RankOf(x) - 2));
  return b.Select(site.Flag("upper") ? b.Ge(diagonal, *k) : b.Le(diagonal, *k), x, b.ZerosLike(x));
}

constexpr Lowering kLowerings[] = {
    {.op = "Pad", .lower = LowerPad, .since = 2},
    {"Slice", LowerSlice},
    {"Split", LowerSplit},
    {"Trilu", LowerTrilu},
};

}  // namespace

llvm::ArrayRef<Lowering> SlicingLowerings() { return kLowerings; }

}  // namespace graphcc::onnx
