// Each member of a row group is a kernel whose task `t` is block `t` of the rows, so the group's
// task `t` calls them all with it. For a softmax of f32[512,1024] in blocks of 4 rows, each of 128
// tasks finds 4 maxima, then the powers and their totals, and then the quotients. What passes
// between the members lies in scratch memory, and is still in cache.

#include "backends/common/kernel/row_group.h"
#include "backends/common/planning/row_temporaries.h"
#include "backends/cpu/emitters/emitters.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace graphcc::cpu {

using hlo::Index;
using mlir::Value;

void EmitRowGroup(Kernel& kernel, KernelLibrary& library) {
  codegen::KernelBuilder& b = kernel.builder();
  hlo::FusionOp group = kernel.fusion();
  const hlo::RowBlocksAttr blocks = group.getRowBlocksAttr();

  const codegen::RowTemporaries temporaries =
      codegen::PlaceRowTemporaries(group, blocks.getAllRows(), blocks.getBlock());
  const Value blocks_scratch = kernel.AllocateScratch(temporaries.bytes);
  int64_t member_bytes = 0;
  for (hlo::FusionOp member : group.getOps<hlo::FusionOp>()) {
    member_bytes = std::max(member_bytes, library.For(member).scratch_bytes);
  }
  const Value member_scratch = kernel.AllocateScratch(member_bytes);

  const int64_t per_slab = blocks.getBlocksPerSlab();
  kernel.ForTasks({blocks.getSlabs(), per_slab}, [&](const hlo::Coordinates& at) {
    const Index task = at[0] * per_slab + at[1];
    const Index first_row = at[0] * blocks.getRows() + at[1] * blocks.getBlock();
    const codegen::RowsInHand rows = {temporaries.offsets, blocks_scratch, first_row,
                                      blocks.getAllRows()};
    ForEachMember(kernel, rows, [&](hlo::FusionOp member, mlir::ValueRange pointers) {
      codegen::Values arguments(pointers);
      arguments.append({member_scratch, b.Evaluate(task), b.Evaluate(task + 1)});
      b.create<mlir::LLVM::CallOp>(library.For(member).function, arguments);
    });
  });
}

}  // namespace graphcc::cpu
