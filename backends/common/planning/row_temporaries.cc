#include "backends/common/planning/row_temporaries.h"

#include "backends/common/planning/arena.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::codegen {

RowTemporaries PlaceRowTemporaries(hlo::FusionOp group, int64_t rows, int64_t taken) {
  llvm::MapVector<mlir::Value, Allocation> allocations;
  for (auto [turn, member] : llvm::enumerate(group.getOps<hlo::FusionOp>())) {
    const auto now = static_cast<int64_t>(turn);
    for (const mlir::Value operand : member.getInputs()) {
      auto* allocation = allocations.find(hlo::SkipViews(operand));
      if (allocation != allocations.end()) allocation->second.lifetime.last = now;
    }
    for (const mlir::Value result : member.getResults()) {
      if (llvm::is_contained(group.getYielded(), result)) continue;
      allocations[result] = {hlo::ByteSize(result.getType()) / rows * taken, {now, now}};
    }
  }
  const Arena arena = PackArena(llvm::to_vector(llvm::make_second_range(allocations)));
  RowTemporaries temporaries = {.bytes = arena.bytes};
  for (auto [value, offset] : llvm::zip_equal(llvm::make_first_range(allocations), arena.offsets)) {
    temporaries.offsets[value] = offset;
  }
  return temporaries;
}

}  // namespace graphcc::codegen
