#include "backends/common/algorithms/signals.h"

#include <algorithm>
#include <cstdlib>

#include "hlo/analysis/accesses.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::codegen {

bool ReadsBetterAlongSignals(hlo::DftOp op, int64_t lanes) {
  const llvm::ArrayRef<int64_t> shape = hlo::ShapeOf(op.getOperand(0));
  const auto count_scattered = [&](size_t dimension) {
    hlo::Unknowns unknowns;
    hlo::Coordinates at = unknowns.Inside(shape);
    const int64_t size = std::min(lanes, shape[dimension]);
    at[dimension] = unknowns.Below(shape[dimension] / size) * size + hlo::Index::Lanes(size);
    return llvm::count_if(hlo::CollectAccesses(op.getParts(), at, unknowns), [](const auto& read) {
      return std::abs(read.index.LaneStride().value_or(3)) > 2;
    });
  };
  return count_scattered(1) < count_scattered(shape[2] > 1 ? 2 : 0);
}

}  // namespace graphcc::codegen
