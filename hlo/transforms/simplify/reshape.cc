// Rules for ops that keep every element: reshape, transpose and reverse. Whatever leaves the
// elements in their order becomes a reshape, which costs a backend nothing.

#include <optional>

#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "hlo/transforms/simplify/factors.h"
#include "hlo/transforms/simplify/match.h"
#include "hlo/transforms/simplify/rules.h"
#include "hlo/transforms/simplify/unit_dimensions.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::hlo::simplify {
namespace {

bool CopiesFromFirstOperand(Operation* op) {
  return mlir::isa<BroadcastInDimOp, ReshapeOp, TransposeOp, ReverseOp, SliceOp, DynamicSliceOp>(
      op);
}

Value RearrangeSplat(HloBuilder& b, Operation* op) {
  mlir::SplatElementsAttr splat = AsSplat(op->getOperand(0));
  if (!splat) return {};
  return b.create<ConstantOp>(splat.resizeSplat(TensorTypeOf(op->getResult(0))));
}

Value ReshapeToSameShape(HloBuilder& /*b*/, ReshapeOp op) {
  return ShapeOf(op) == ShapeOf(op.getOperand()) ? op.getOperand() : Value();
}

Value ReshapeOfReshape(HloBuilder& b, ReshapeOp op) {
  auto inner = Producer<ReshapeOp>(op.getOperand());
  return inner ? b.Reshape(inner.getOperand(), ShapeOf(op)) : Value();
}

Value TransposeOfTranspose(HloBuilder& b, TransposeOp op) {
  auto inner = Producer<TransposeOp>(op.getOperand());
  if (!inner) return {};
  return b.Transpose(inner.getOperand(),
                     SelectDimensions(inner.getPermutation(), op.getPermutation()));
}

// transpose(reshape(transpose(x))) = reshape(transpose(reshape(x))), in a shape that is fine enough
// for both transposes.
Value TransposeOfReshapedTranspose(HloBuilder& b, TransposeOp op) {
  auto reshape = Producer<ReshapeOp>(op.getOperand());
  auto inner = reshape ? Producer<TransposeOp>(reshape.getOperand()) : nullptr;
  if (!inner) return {};
  const std::optional<Factors> factors = Factors::Of(ShapeOf(inner), ShapeOf(reshape));
  if (!factors) return {};
  const Dims first = factors->In(ShapeOf(inner), InversePermutation(inner.getPermutation()));
  const Dims last = factors->In(ShapeOf(reshape), op.getPermutation());
  const Value x = b.Reshape(inner.getOperand(), SelectDimensions(factors->sizes, first));
  return b.Reshape(b.Transpose(x, IndicesIn(first, last)), ShapeOf(op));
}

// PyTorch merges leading dimensions to transpose the last two, and then splits them again.
Value SplitOfReshapedTranspose(HloBuilder& b, ReshapeOp op) {
  auto transpose = Producer<TransposeOp>(op.getOperand());
  auto inner = transpose ? Producer<ReshapeOp>(transpose.getOperand()) : nullptr;
  if (!inner || !transpose->hasOneUse()) return {};
  const Dims wide = WideDimensions(ShapeOf(op));
  const std::optional<Factors> factors = Factors::Of(ShapeOf(transpose), ShapeOf(op));
  if (!factors || factors->sizes.size() != wide.size()) return {};
  const Dims sources =
      factors->In(ShapeOf(transpose), InversePermutation(transpose.getPermutation()));
  Dims order = Sequence(0, RankOf(op));
  for (auto [place, source] : llvm::zip_equal(wide, sources)) order[place] = wide[source];
  return b.Transpose(b.Reshape(inner.getOperand(), SelectDimensions(ShapeOf(op), order)),
                     InversePermutation(order));
}

Value TransposeOfIota(HloBuilder& b, TransposeOp op) {
  auto iota = Producer<IotaOp>(op.getOperand());
  if (!iota) return {};
  return b.Iota(op.getType(), InversePermutation(op.getPermutation())[iota.getIotaDimension()]);
}

Value TransposeOfUnitDimensions(HloBuilder& b, TransposeOp op) {
  const auto sources = SelectDimensions(op.getPermutation(), WideDimensions(ShapeOf(op)));
  return llvm::is_sorted(sources) ? b.Reshape(op.getOperand(), ShapeOf(op)) : Value();
}

Value ReverseOfUnitDimensions(HloBuilder& /*b*/, ReverseOp op) {
  const auto sizes = SelectDimensions(ShapeOf(op), op.getDimensions());
  return WideDimensions(sizes).empty() ? op.getOperand() : Value();
}

}  // namespace

void AddReshapeRules(Rules& rules) {
  rules.Add(CopiesFromFirstOperand, RearrangeSplat);
  rules.Add(ReshapeToSameShape);
  rules.Add(ReshapeOfReshape);
  rules.Add(TransposeOfTranspose);
  rules.Add(TransposeOfUnitDimensions);
  rules.Add(TransposeOfReshapedTranspose);
  rules.Add(SplitOfReshapedTranspose);
  rules.Add(TransposeOfIota);
  rules.Add(ReverseOfUnitDimensions);
}

}  // namespace graphcc::hlo::simplify
