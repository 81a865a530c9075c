// Ops that take each window of an image as it is: patches, and morphological dilation.

#include "compiler/frontends/tensorflow/lowering/networks/families.h"
#include "compiler/frontends/tensorflow/lowering/networks/formulas.h"
#include "compiler/frontends/tensorflow/lowering/networks/windows.h"
#include "hlo/builder/indexing.h"

namespace graphcc::tf::networks {
namespace {

using hlo::HloBuilder;
using hlo::Join;

constexpr hlo::Channels kChannels = hlo::Channels::kLast;

FailureOr<Sliding> ReadPatches(const Site& site, int64_t rank, const Dims& sizes) {
  if (failed(site.CheckRank(0, rank + 2, rank + 2))) return mlir::failure();
  return ReadSliding(site, Image(ShapeOf(site.inputs[0]), kChannels),
                     {sizes, site.Ints("strides"), site.Ints("rates")});
}

// Splits spatial dimension `d` of a padded image into positions and taps.
Value Unfold(HloBuilder& b, Value x, const Sliding& sliding, int64_t d) {
  const hlo::Window& window = sliding.window;
  const Dims grid = {sliding.output.spatial[d], window.sizes[d]};
  if (window.sizes[d] == window.strides[d] && window.window_dilations[d] == 1) {
    return b.Reshape(b.SliceInDim(x, 1 + d, 0, hlo::Product(grid)),
                     Join(ShapeOf(x).take_front(1 + d), grid, ShapeOf(x).drop_front(2 + d)));
  }
  const mlir::Type index = hlo::IndexTypeFor(b, ShapeOf(x)[1 + d]);
  const auto steps = [&](int64_t dimension, int64_t step) {
    return b.Mul(b.Iota(mlir::RankedTensorType::get(grid, index), dimension),
                 b.IntScalar(index, step));
  };
  const Value starts = steps(0, window.strides[d]);
  return hlo::Take(b, x, b.Add(starts, steps(1, window.window_dilations[d])), 1 + d);
}

// Gives [batch, position..., tap..., channel], with zeros for padding.
Value Patches(HloBuilder& b, Value x, const Sliding& sliding) {
  const int64_t rank = sliding.window.rank();
  x = b.Pad(x, b.Scalar(ElementTypeOf(x), 0),
            hlo::ImageShape(0, 0, sliding.window.padding_low, kChannels),
            hlo::ImageShape(0, 0, sliding.window.padding_high, kChannels));
  Dims positions;
  Dims taps;
  for (int64_t d = 0; d < rank; ++d) {
    x = Unfold(b, x, sliding, rank - 1 - d);
    positions.push_back(1 + 2 * d);
    taps.push_back(2 + 2 * d);
  }
  return b.Transpose(x, Join(Dims{0}, positions, taps, Dims{1 + 2 * rank}));
}

template <int64_t Rank>
Lowered LowerPatches(const Site& site) {
  FailureOr<Sliding> sliding = ReadPatches(site, Rank, site.Ints("ksizes"));
  if (failed(sliding)) return mlir::failure();
  const Value patches = Patches(site.b, site.inputs[0], *sliding);
  sliding->output.depth *= hlo::Product(sliding->window.sizes);
  return site.b.Reshape(patches, sliding->output.Shape());
}

Lowered LowerDilation(const Site& site) {
  HloBuilder& b = site.b;
  if (failed(site.CheckRank(1, 3, 3))) return mlir::failure();
  const Ints filter = ShapeOf(site.inputs[1]);
  const FailureOr<Sliding> sliding = ReadPatches(site, 2, {1, filter[0], filter[1], 1});
  if (failed(sliding) ||
      failed(site.CheckInputShape(1, {filter[0], filter[1], sliding->input.depth}))) {
    return mlir::failure();
  }
  const Expr patches(b, Patches(b, site.inputs[0], *sliding));
  const Expr everywhere =
      Full(b, hlo::ImageShape(1, 1, sliding->input.spatial, kChannels), b.getI1Type(), 1);
  const Expr sums = patches + Reshape(InputExpr(site, 1), Join(Dims(3, 1), filter));
  const Expr inside = Where({b, Patches(b, everywhere.value(), *sliding)}, sums,
                            {b, hlo::LowestValue(b, sums.element())});
  return hlo::ReduceMax(b, inside.value(), {3, 4});
}

constexpr Lowering kLowerings[] = {
    {"Dilation2D", "rr", LowerDilation},
    {"ExtractImagePatches", "a", LowerPatches<2>},
    {"ExtractVolumePatches", "r", LowerPatches<3>},
};

}  // namespace

llvm::ArrayRef<Lowering> PatchLowerings() { return kLowerings; }

}  // namespace graphcc::tf::networks
