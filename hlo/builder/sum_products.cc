#include "hlo/builder/sum_products.h"

#include "hlo/ir/dims.h"

namespace graphcc::hlo {

mlir::Value SumProducts(HloBuilder& b, DotGeneralOp dot, bool sums_last) {
  const DotDimensionNumbersAttr dims = dot.getDotDimensionNumbers();
  const Dims depth = SelectDimensions(ShapeOf(dot.getLhs()), dims.getLhsContractingDimensions());
  const int64_t batch = std::ssize(dims.getLhsBatchingDimensions());
  const int64_t first_summed = sums_last ? RankOf(dot) : batch;
  const Dims summed = Sequence(first_summed, std::ssize(depth));
  const Dims shape =
      Join(ShapeOf(dot).take_front(first_summed), depth, ShapeOf(dot).drop_front(first_summed));
  int64_t next_free = sums_last ? batch : batch + std::ssize(depth);
  const auto spread = [&](mlir::Value x, DimsRef batching, DimsRef contracting) {
    const Dims free = DimensionsExcept(RankOf(x), batching, contracting);
    const Dims targets = Join(Sequence(0, batch), Sequence(next_free, std::ssize(free)), summed);
    next_free += std::ssize(free);
    return b.Broadcast(
        x, shape, SelectDimensions(targets, InversePermutation(Join(batching, free, contracting))));
  };
  const mlir::Value lhs =
      spread(dot.getLhs(), dims.getLhsBatchingDimensions(), dims.getLhsContractingDimensions());
  const mlir::Value rhs =
      spread(dot.getRhs(), dims.getRhsBatchingDimensions(), dims.getRhsContractingDimensions());
  return b.Sum(b.Mul(lhs, rhs), summed);
}

}  // namespace graphcc::hlo
