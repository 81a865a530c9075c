#include "backends/common/kernel/row_group.h"

#include "backends/common/kernel/steps.h"
#include "hlo/literal/literal.h"

namespace graphcc::codegen {

void ForEachMember(FusionKernel& group, const RowsInHand& rows,
                   llvm::function_ref<void(hlo::FusionOp, mlir::ValueRange)> visit) {
  hlo::FusionOp fusion = group.fusion();
  Values passed(mlir::ValueRange(fusion.getBody()->getArguments()));
  llvm::append_range(passed, fusion.getYielded());
  llvm::DenseMap<mlir::Value, mlir::Value> pointers;
  for (auto [value, pointer] : llvm::zip_equal(passed, group.pointers())) pointers[value] = pointer;
  for (const auto& [value, offset] : rows.offsets) {
    const int64_t row_bytes = hlo::ByteSize(value.getType()) / rows.all_rows;
    pointers[value] = group.builder().Advance(rows.memory, offset - rows.first_row * row_bytes);
  }
  for (hlo::FusionOp member : fusion.getOps<hlo::FusionOp>()) {
    visit(member, llvm::map_to_vector(TensorsOf(member), [&](mlir::Value tensor) {
            return pointers.at(hlo::SkipViews(tensor));
          }));
  }
}

}  // namespace graphcc::codegen
