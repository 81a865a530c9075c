// Ops that rearrange or repeat all the elements of their inputs.

#include "compiler/frontends/lowering/arrays/pieces.h"
#include "compiler/frontends/lowering/arrays/rearrange.h"
#include "compiler/frontends/onnx/lowering/table.h"
#include "hlo/builder/broadcast.h"

namespace graphcc::onnx {
namespace {

using hlo::FormatType;

Lowered LowerIdentity(const Site& site) { return site.inputs; }

Lowered LowerDropout(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const FailureOr<int64_t> is_training = site.KnownInt(2);
  if (failed(is_training)) return mlir::failure();
  const FailureOr<double> ratio = *is_training != 0 ? site.KnownFloat(1, 0.5) : 0.0;
  if (failed(ratio)) return mlir::failure();
  if (*ratio != 0) return site.Error() << "is in training mode, which is not supported";
  const Value x = site.inputs[0];
  const mlir::Type mask = site.opset < 10 ? ElementTypeOf(x) : b.getI1Type();
  return Values{x, b.Splat(mlir::RankedTensorType::get(ShapeOf(x), mask), 1)};
}

// A size of 0 is copied from the input, and one of -1 takes what is left.
Lowered LowerReshape(const Site& site) {
  const Value x = site.inputs[0];
  const FailureOr<Dims> given = site.KnownInts(1, "shape");
  if (failed(given)) return mlir::failure();
  Dims shape = *given;
  for (auto [size, original] : llvm::zip(shape, ShapeOf(x))) {
    if (size == 0 && !site.Flag("allowzero")) size = original;
  }
  auto* open = llvm::find(shape, -1);
  if (open != shape.end()) *open = 1;
  const int64_t count = hlo::Product(ShapeOf(x));
  const int64_t fixed = IsSupportedShape(shape) ? hlo::Product(shape) : -1;
  if (open != shape.end() ? fixed <= 0 || count % fixed != 0 : fixed != count) {
    return site.Error() << "cannot reshape " << FormatType(x.getType()) << " to "
                        << FormatInts(*given);
  }
  if (open != shape.end()) *open = count / fixed;
  return site.b.Reshape(x, shape);
}

Lowered LowerFlatten(const Site& site) {
  const Ints shape = ShapeOf(site.inputs[0]);
  const int64_t rank = std::ssize(shape);
  const FailureOr<int64_t> axis =
      site.Int("axis") == rank ? rank : site.Axis(site.Int("axis"), rank);
  if (failed(axis)) return mlir::failure();
  return site.b.Reshape(site.inputs[0], {hlo::Product(shape.take_front(*axis)),
                                         hlo::Product(shape.drop_front(*axis))});
}

Lowered LowerSqueeze(const Site& site) {
  const FailureOr<Dims> axes = site.KnownInts(1, "axes");
  if (failed(axes)) return mlir::failure();
  return Squeeze(site, site.inputs[0], *axes);
}

Lowered LowerUnsqueeze(const Site& site) {
  const Value x = site.inputs[0];
  FailureOr<Dims> axes = site.KnownInts(1, "axes");
  if (failed(axes)) return mlir::failure();
  Dims shape(RankOf(x) + axes->size(), 1);
  if (failed(site.CheckShape(shape))) return mlir::failure();
  axes = site.Axes(*axes, std::ssize(shape));
  if (failed(axes)) return mlir::failure();
  const Dims kept = hlo::DimensionsExcept(std::ssize(shape), *axes);
  for (const auto [axis, size] : llvm::zip_equal(kept, ShapeOf(x))) shape[axis] = size;
  return site.b.Reshape(x, shape);
}

Lowered LowerExpand(const Site& site) {
  const Value x = site.inputs[0];
  const FailureOr<Dims> given = site.KnownInts(1);
  if (failed(given) || failed(site.CheckShape(*given))) return mlir::failure();
  const std::optional<Dims> shape = hlo::BroadcastShape(ShapeOf(x), *given);
  if (!shape) {
    return site.Error() << "cannot expand " << FormatType(x.getType()) << " to "
                        << FormatInts(*given);
  }
  if (failed(site.CheckShape(*shape))) return mlir::failure();
  return hlo::BroadcastTo(site.b, x, *shape);
}

Lowered LowerTranspose(const Site& site) {
  const Value x = site.inputs[0];
  const Dims reversed = hlo::Join(llvm::reverse(hlo::Sequence(0, RankOf(x))));
  return Transpose(site, x, site.Ints("perm", reversed));
}

Lowered LowerConcat(const Site& site) {
  return Concatenate(site, site.inputs, site.Int("axis", 1));
}

template <auto kMove>
Lowered LowerBlocks(const Site& site) {
  const FailureOr<size_t> mode = site.Choice("mode", {"DCR", "CRD"}, "DCR");
  if (failed(mode)) return mlir::failure();
  return kMove(site, {site.Int("blocksize"), hlo::Channels::kFirst,
                      *mode == 0 ? Dims{0, 3, 5, 1, 2, 4} : Dims{0, 1, 3, 5, 2, 4}});
}

constexpr Lowering kLowerings[] = {
    {"Concat", LowerConcat},       {"DepthToSpace", LowerBlocks<lowering::DepthToSpace>},
    {"Dropout", LowerDropout},     {"Expand", LowerExpand},
    {"Flatten", LowerFlatten},     {"Identity", LowerIdentity},
    {"Reshape", LowerReshape},     {"SpaceToDepth", LowerBlocks<lowering::SpaceToDepth>},
    {"Squeeze", LowerSqueeze},     {.op = "Tile", .lower = Shared<lowering::LowerTile>, .since = 6},
    {"Transpose", LowerTranspose}, {"Unsqueeze", LowerUnsqueeze},
};

}  // namespace

llvm::ArrayRef<Lowering> ShapeLowerings() { return kLowerings; }

}  // namespace graphcc::onnx
