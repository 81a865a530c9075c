// A ragged dot is a plain one of `lhs` repeated once per group, each copy zero outside its group.
// As on XLA:CPU, the work grows with the number of groups.

#include "hlo/ir/dims.h"
#include "hlo/transforms/expand/ops/expanders.h"

namespace graphcc::hlo::expand {
namespace {

// The dimensions of `lhs` that the leading ones of `group_sizes` run over, if it has any: the
// batch, and those of the ragged dimension's kind that come before it.
Dims GroupedBy(chlo::RaggedDotOp op, DimsRef peers, int64_t ragged) {
  if (RankOf(op.getGroupSizes()) == 1) return {};
  return Join(op.getRaggedDotDimensionNumbers().getLhsBatchingDimensions(),
              peers.take_until([&](int64_t d) { return d == ragged; }));
}

// As [group, dimensions of lhs...].
Value SplitIntoGroups(HloBuilder& b, Value lhs, int64_t ragged, Value sizes, DimsRef grouped_by) {
  sizes = b.Convert(sizes, b.getI64Type());
  const int64_t last = RankOf(sizes) - 1;
  const int64_t groups = ShapeOf(sizes)[last];
  const Dims pairs = Join(ShapeOf(sizes), Dims{groups});
  const auto pairs_type = TensorTypeOf(sizes).clone(pairs);
  const Value is_earlier = b.Lt(b.Iota(pairs_type, last), b.Iota(pairs_type, last + 1));
  const Value spread_sizes = b.Broadcast(sizes, pairs, Sequence(0, last + 1));
  const Value starts = b.Sum(b.Select(is_earlier, spread_sizes, b.I64(0)), last);

  const Dims shape = Join(Dims{groups}, ShapeOf(lhs));
  const Dims places = Join(Shifted(grouped_by), Dims{0});
  const Value position = b.Iota(TensorTypeOf(sizes).clone(shape), ragged + 1);
  const Value has_started = b.Ge(position, b.Broadcast(starts, shape, places));
  const Value has_not_ended = b.Lt(position, b.Broadcast(b.Add(starts, sizes), shape, places));
  const Value copies = b.Broadcast(lhs, shape, Sequence(1, RankOf(lhs)));
  return b.Select(b.And(has_started, has_not_ended), copies, b.ZerosLike(copies));
}

// CHLO has an attribute of its own for the same precisions.
mlir::ArrayAttr PrecisionsOf(HloBuilder& b, chlo::RaggedDotOp op) {
  if (!op.getPrecisionConfig()) return nullptr;
  return b.getArrayAttr(llvm::map_to_vector(
      op.getPrecisionConfigAttr().getValue().take_front(2),
      [&](mlir::Attribute precision) -> mlir::Attribute {
        return b.getAttr<PrecisionAttr>(mlir::cast<chlo::PrecisionAttr>(precision).getValue());
      }));
}

}  // namespace

mlir::FailureOr<Values> Expand(HloBuilder& b, chlo::RaggedDotOp op) {
  const chlo::RaggedDotDimensionNumbersAttr dims = op.getRaggedDotDimensionNumbers();
  const DimsRef batching = dims.getLhsBatchingDimensions();
  const DimsRef contracting = dims.getLhsContractingDimensions();
  const int64_t ragged = dims.getLhsRaggedDimensions().front();
  const auto dot = [&](Value lhs, DimsRef lhs_batching, DimsRef lhs_contracting) {
    const Value product = b.DotGeneral(
        lhs, op.getRhs(), lhs_batching, dims.getRhsBatchingDimensions(), lhs_contracting,
        Join(dims.getRhsGroupDimensions(), dims.getRhsContractingDimensions()), ElementTypeOf(op));
    product.getDefiningOp<DotGeneralOp>().setPrecisionConfigAttr(PrecisionsOf(b, op));
    return product;
  };
  if (llvm::is_contained(batching, ragged)) return Values{dot(op.getLhs(), batching, contracting)};

  const bool contracts = llvm::is_contained(contracting, ragged);
  const Dims free = DimensionsExcept(RankOf(op.getLhs()), batching, contracting);
  const Dims grouped_by = GroupedBy(op, contracts ? contracting : DimsRef(free), ragged);
  const Value sizes = op.getGroupSizes();
  if (ShapeOf(sizes).drop_back() != DimsRef(SelectDimensions(ShapeOf(op.getLhs()), grouped_by))) {
    return op.emitOpError() << "cannot cut " << FormatType(op.getLhs().getType())
                            << " into groups by " << FormatType(sizes.getType());
  }
  const Value split = SplitIntoGroups(b, op.getLhs(), ragged, sizes, grouped_by);
  if (!contracts) return Values{dot(split, Shifted(batching), Join(Dims{0}, Shifted(contracting)))};

  const Value sums = dot(split, Shifted(batching), Shifted(contracting));
  const int64_t group = std::ssize(batching);
  return Values{b.Transpose(sums, Join(Dims{group}, DimensionsExcept(RankOf(sums), group)))};
}

}  // namespace graphcc::hlo::expand
