#include "hlo/builder/broadcast.h"

#include <utility>

#include "hlo/ir/dims.h"
#include "hlo/ir/types.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace graphcc::hlo {

using mlir::Value;

std::optional<Dims> BroadcastShape(DimsRef first, DimsRef second) {
  if (first.size() < second.size()) std::swap(first, second);
  Dims shape(first);
  for (auto [size, other] : llvm::zip(llvm::reverse(shape), llvm::reverse(second))) {
    if (size == 1) size = other;
    if (other != size && other != 1) return std::nullopt;
  }
  return shape;
}

std::optional<Dims> BroadcastShape(mlir::ValueRange values) {
  std::optional<Dims> shape = Dims();
  for (const Value value : values) {
    shape = BroadcastShape(*shape, ShapeOf(value));
    if (!shape) break;
  }
  return shape;
}

bool BroadcastsTo(DimsRef from, DimsRef to) {
  const std::optional<Dims> shape = BroadcastShape(from, to);
  return shape && DimsRef(*shape) == to;
}

Value BroadcastTo(HloBuilder& b, Value x, DimsRef shape) {
  return b.Broadcast(x, shape, Sequence(std::ssize(shape) - RankOf(x), RankOf(x)));
}

std::optional<HloBuilder::Values> BroadcastTogether(HloBuilder& b, mlir::ValueRange values) {
  const std::optional<Dims> shape = BroadcastShape(values);
  if (!shape) return std::nullopt;
  return llvm::map_to_vector(values, [&](Value x) { return BroadcastTo(b, x, *shape); });
}

}  // namespace graphcc::hlo
