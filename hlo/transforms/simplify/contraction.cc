// Rules for dots. Their emitters pack operands anyway, so they read any order of dimensions
// without the copy that a transpose would make.

#include <array>
#include <cstdint>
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

Value DotIsDotGeneral(HloBuilder& b, DotOp op) {
  const auto dimensions =
      DotDimensionNumbersAttr::get(b.getContext(), {}, {}, {RankOf(op.getLhs()) - 1}, {0});
  return b.create<DotGeneralOp>(op.getType(), op.getLhs(), op.getRhs(), dimensions,
                                op.getPrecisionConfigAttr(), nullptr);
}

struct DotOperand {
  Dims Free() const { return DimensionsExcept(RankOf(value), batching, contracting); }

  Value value;
  Dims batching;
  Dims contracting;
};

using DotOperands = std::array<DotOperand, 2>;

DotOperands OperandsOf(DotGeneralOp op) {
  const DotDimensionNumbersAttr dims = op.getDotDimensionNumbers();
  return {{{op.getLhs(), Dims(dims.getLhsBatchingDimensions()),
            Dims(dims.getLhsContractingDimensions())},
           {op.getRhs(), Dims(dims.getRhsBatchingDimensions()),
            Dims(dims.getRhsContractingDimensions())}}};
}

// A dot with the element type and the options of `op`.
Value DotLike(HloBuilder& b, DotGeneralOp op, const DotOperands& operands) {
  const auto& [lhs, rhs] = operands;
  auto dot = b.DotGeneral(lhs.value, rhs.value, lhs.batching, rhs.batching, lhs.contracting,
                          rhs.contracting, ElementTypeOf(op))
                 .getDefiningOp<DotGeneralOp>();
  dot.setPrecisionConfigAttr(op.getPrecisionConfigAttr());
  dot.setAlgorithmAttr(op.getAlgorithmAttr());
  return dot;
}

// Reads through a transpose, unless it reorders free dimensions: that would permute the result.
bool SkipTranspose(DotOperand& x) {
  auto transpose = Producer<TransposeOp>(x.value);
  if (!transpose) return false;
  const DimsRef permutation = transpose.getPermutation();
  if (!llvm::is_sorted(SelectDimensions(permutation, x.Free()))) return false;
  x = {transpose.getOperand(), SelectDimensions(permutation, x.batching),
       SelectDimensions(permutation, x.contracting)};
  return true;
}

Value DotOfTranspose(HloBuilder& b, DotGeneralOp op) {
  DotOperands operands = OperandsOf(op);
  return llvm::any_of(operands, SkipTranspose) ? DotLike(b, op, operands) : Value();
}

bool IsTransposeOrBroadcast(Value x) {
  return Producer<TransposeOp>(x) || Producer<BroadcastInDimOp>(x);
}

// Attention scales its keys after it has rearranged them, which hides that from the dot.
Value ScaleBeforeRearranging(HloBuilder& b, MulOp op) {
  auto reshape = Producer<ReshapeOp>(op.getLhs());
  auto transpose = Producer<TransposeOp>(op.getLhs());
  mlir::SplatElementsAttr scale = AsSplat(op.getRhs());
  if (!scale || !op.getLhs().hasOneUse()) return {};
  if (!transpose && !(reshape && IsTransposeOrBroadcast(reshape.getOperand()))) return {};
  const Value x = op.getLhs().getDefiningOp()->getOperand(0);
  const Value scaled = b.Mul(x, b.create<ConstantOp>(scale.resizeSplat(TensorTypeOf(x))));
  return reshape ? b.Reshape(scaled, ShapeOf(op)) : b.Transpose(scaled, transpose.getPermutation());
}

// Splits dimension `dimensions[i]` of `x` into dimensions of the sizes `parts[i]`, for every i.
DotOperand Split(HloBuilder& b, const DotOperand& x, DimsRef dimensions,
                 llvm::ArrayRef<Dims> parts) {
  Dims shape;
  llvm::SmallVector<Dims> places;
  for (auto [d, size] : llvm::enumerate(ShapeOf(x.value))) {
    const size_t i = llvm::find(dimensions, d) - dimensions.begin();
    const Dims sizes = i < parts.size() ? parts[i] : Dims{size};
    places.push_back(Sequence(std::ssize(shape), std::ssize(sizes)));
    llvm::append_range(shape, sizes);
  }
  const auto renumber = [&](DimsRef old) {
    Dims renumbered;
    for (const int64_t d : old) llvm::append_range(renumbered, places[d]);
    return renumbered;
  };
  return {b.Reshape(x.value, shape), renumber(x.batching), renumber(x.contracting)};
}

// If `x` merges the dimensions of a transpose or a broadcast, an operand that reads that op itself.
std::optional<DotOperand> Unmerge(const DotOperand& x, llvm::SmallVector<Dims>& shared_sizes) {
  auto reshape = Producer<ReshapeOp>(x.value);
  if (!reshape) return std::nullopt;
  const Value source = reshape.getOperand();
  if (!IsTransposeOrBroadcast(source)) return std::nullopt;
  const Dims wide = WideDimensions(ShapeOf(source));
  const std::optional<Factors> factors = Factors::Of(ShapeOf(source), ShapeOf(reshape));
  if (!factors || factors->sizes.size() != wide.size()) return std::nullopt;
  for (const int64_t d : Join(x.batching, x.contracting)) {
    shared_sizes.push_back(SelectDimensions(factors->sizes, factors->In(ShapeOf(reshape), d)));
  }
  return {{source, SelectDimensions(wide, factors->In(ShapeOf(reshape), x.batching)),
           SelectDimensions(wide, factors->In(ShapeOf(reshape), x.contracting))}};
}

// A batching dimension along which `x` only repeats itself is a free one of the other operand. That
// is how grouped-query attention shares its keys and values.
Dims RepeatedBatches(const DotOperand& x) {
  auto broadcast = Producer<BroadcastInDimOp>(x.value);
  if (!broadcast) return {};
  return llvm::filter_to_vector(x.batching, [&](int64_t d) {
    return ShapeOf(broadcast)[d] > 1 && !llvm::is_contained(WidePlaces(broadcast), d);
  });
}

// Merging the heads of attention would copy them. The dot runs over the unmerged dimensions
// instead.
Value DotOfMergedDimensions(HloBuilder& b, DotGeneralOp op) {
  for (const int side : {0, 1}) {
    DotOperands operands = OperandsOf(op);
    llvm::SmallVector<Dims> shared_sizes;
    const std::optional<DotOperand> unmerged = Unmerge(operands[side], shared_sizes);
    if (!unmerged) continue;
    operands[side] = *unmerged;
    if (!SkipTranspose(operands[side]) && RepeatedBatches(*unmerged).empty()) continue;
    DotOperand& other = operands[1 - side];
    other = Split(b, other, Join(other.batching, other.contracting), shared_sizes);
    return b.Reshape(DotLike(b, op, operands), ShapeOf(op));
  }
  return {};
}

Value DotOfRepeatedBatch(HloBuilder& b, DotGeneralOp op) {
  for (const int side : {0, 1}) {
    DotOperands operands = OperandsOf(op);
    DotOperand& x = operands[side];
    DotOperand& other = operands[1 - side];
    const Dims repeated = RepeatedBatches(x);
    if (repeated.empty()) continue;
    const int64_t batch = IndicesIn(x.batching, repeated).front();
    const int64_t freed = other.batching[batch];
    other.batching.erase(other.batching.begin() + batch);
    x.batching.erase(x.batching.begin() + batch);
    const Dims kept = DimensionsExcept(RankOf(x.value), repeated.front());
    x = {b.Reshape(b.SliceInDim(x.value, repeated.front(), 0, 1),
                   SelectDimensions(ShapeOf(x.value), kept)),
         IndicesIn(kept, x.batching), IndicesIn(kept, x.contracting)};

    const int64_t place = std::ssize(x.batching) + (side == 0 ? std::ssize(x.Free()) : 0) +
                          IndicesIn(other.Free(), freed).front();
    Dims permutation = DimensionsExcept(RankOf(op), place);
    permutation.insert(permutation.begin() + batch, place);
    return b.Transpose(DotLike(b, op, operands), permutation);
  }
  return {};
}

}  // namespace

void AddContractionRules(Rules& rules) {
  rules.Add(DotIsDotGeneral);
  rules.Add(DotOfTranspose);
  rules.Add(ScaleBeforeRearranging);
  rules.Add(DotOfMergedDimensions);
  rules.Add(DotOfRepeatedBatch);
}

}  // namespace graphcc::hlo::simplify
