#include "compiler/frontends/lowering/arrays/rearrange.h"

#include <algorithm>
#include <array>

#include "hlo/builder/indexing.h"
#include "hlo/builder/slices.h"

namespace graphcc::lowering {
namespace {

using hlo::Dims;
using hlo::FormatType;
using hlo::RankOf;
using hlo::ShapeOf;
using mlir::FailureOr;
using mlir::Value;

// The batch, channels, height and width of input 0.
FailureOr<std::array<int64_t, 4>> ImageSizes(const Site& site, hlo::Channels channels) {
  if (failed(site.CheckRank(0, 4, 4))) return mlir::failure();
  const Value x = site.inputs[0];
  const Dims spatial = hlo::SpatialShape(x, channels);
  return std::array{ShapeOf(x)[0], ShapeOf(x)[hlo::ChannelDimension(x, channels)], spatial[0],
                    spatial[1]};
}

mlir::InFlightDiagnostic BlockError(const Site& site, int64_t size) {
  return site.Error() << "cannot divide " << FormatType(site.inputs[0].getType())
                      << " into blocks of " << size;
}

}  // namespace

FailureOr<Dims> DistinctAxes(const Site& site, llvm::ArrayRef<int64_t> axes, int64_t rank) {
  Dims named;
  for (const int64_t given : axes) {
    const FailureOr<int64_t> axis = site.Axis(given, rank);
    if (failed(axis)) return mlir::failure();
    named.push_back(*axis);
  }
  return hlo::DimensionsExcept(rank, hlo::DimensionsExcept(rank, named));
}

Lowered Squeeze(const Site& site, Value x, llvm::ArrayRef<int64_t> axes) {
  const FailureOr<Dims> removed = site.Axes(axes, RankOf(x));
  if (failed(removed)) return mlir::failure();
  Dims shape;
  for (const auto [axis, size] : llvm::enumerate(ShapeOf(x))) {
    if (axes.empty() ? size != 1 : !llvm::is_contained(*removed, axis)) {
      shape.push_back(size);
    } else if (size != 1) {
      return site.Error() << "cannot remove axis " << axis << " of " << FormatType(x.getType());
    }
  }
  return site.b.Reshape(x, shape);
}

FailureOr<Value> Transpose(const Site& site, Value x, llvm::ArrayRef<int64_t> permutation) {
  if (std::ssize(permutation) != RankOf(x)) {
    return site.Error() << "cannot permute " << FormatType(x.getType()) << " by "
                        << FormatInts(permutation);
  }
  const FailureOr<Dims> axes = site.Axes(permutation, RankOf(x));
  if (failed(axes)) return mlir::failure();
  return site.b.Transpose(x, *axes);
}

Lowered LowerTile(const Site& site) {
  const Value x = site.inputs[0];
  if (failed(site.CheckInputShape(1, RankOf(x)))) return mlir::failure();
  const FailureOr<Dims> repeats = site.KnownInts(1);
  if (failed(repeats)) return mlir::failure();
  if (!IsSupportedShape(hlo::Join(ShapeOf(x), *repeats))) {
    return site.Error() << "cannot repeat " << FormatType(x.getType()) << " "
                        << FormatInts(*repeats) << " times";
  }
  return hlo::Tile(site.b, x, *repeats);
}

Lowered ReverseSequences(const Site& site, int64_t batch_axis, int64_t time_axis) {
  const Value x = site.inputs[0];
  const FailureOr<Dims> axes = site.Axes({batch_axis, time_axis}, RankOf(x));
  if (failed(axes) || failed(site.CheckInputShape(1, ShapeOf(x)[axes->front()]))) {
    return mlir::failure();
  }
  return hlo::ReverseSequences(site.b, x, site.inputs[1], axes->front(), axes->back());
}

Lowered DepthToSpace(const Site& site, const Blocks& blocks) {
  hlo::HloBuilder& b = site.b;
  const auto sizes = ImageSizes(site, blocks.channels);
  if (failed(sizes)) return mlir::failure();
  const auto [n, depth, h, w] = *sizes;
  const int64_t k = blocks.size;
  if (k < 1 || k > depth / k || depth % (k * k) != 0) return BlockError(site, k);
  const int64_t c = depth / (k * k);
  const Dims split = hlo::ImageShape(n, c, {h, k, w, k}, blocks.channels);
  const Value deep = b.Reshape(site.inputs[0], hlo::SelectDimensions(split, blocks.depth_order));
  return b.Reshape(b.Transpose(deep, hlo::InversePermutation(blocks.depth_order)),
                   hlo::ImageShape(n, c, {h * k, w * k}, blocks.channels));
}

Lowered SpaceToDepth(const Site& site, const Blocks& blocks) {
  hlo::HloBuilder& b = site.b;
  const auto sizes = ImageSizes(site, blocks.channels);
  if (failed(sizes)) return mlir::failure();
  const auto [n, c, h, w] = *sizes;
  const int64_t k = blocks.size;
  if (k < 1 || k > std::min(h, w) || h % k != 0 || w % k != 0) return BlockError(site, k);
  const Value split =
      b.Reshape(site.inputs[0], hlo::ImageShape(n, c, {h / k, k, w / k, k}, blocks.channels));
  return b.Reshape(b.Transpose(split, blocks.depth_order),
                   hlo::ImageShape(n, c * k * k, {h / k, w / k}, blocks.channels));
}

}  // namespace graphcc::lowering
