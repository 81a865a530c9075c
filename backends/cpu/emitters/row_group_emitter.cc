// Each member of a row group is a kernel whose task `t` is block `t` of the rows, so the group's
// task `t` calls them all with it.
//
// A value that only the group reads has room for one block, in scratch memory. Its kernels do not
// know: they get the address at which the whole tensor would start if this block lay there.

#include <vector>

#include "backends/common/planning/row_temporaries.h"
#include "backends/cpu/emitters/emitters.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace graphcc::cpu {
namespace {

using hlo::Index;
using mlir::Value;

int64_t RowBytes(Value value, hlo::RowBlocksAttr blocks) {
  return hlo::ByteSize(value.getType()) / blocks.getAllRows();
}

}  // namespace

void EmitRowGroup(Kernel& kernel, KernelLibrary& library) {
  codegen::KernelBuilder& b = kernel.builder();
  hlo::FusionOp group = kernel.fusion();
  const hlo::RowBlocksAttr blocks = group.getRowBlocksAttr();

  llvm::DenseMap<Value, Value> pointers;
  for (const Value argument : group.getBody()->getArguments()) {
    pointers[argument] = kernel.elements().Input(argument).pointer;
  }
  for (auto [i, value] : llvm::enumerate(group.getYielded()))
    pointers[value] = kernel.Result(i).pointer;

  const codegen::RowTemporaries temporaries =
      codegen::PlaceRowTemporaries(group, blocks.getAllRows(), blocks.getBlock());
  const Value blocks_scratch = kernel.AllocateScratch(temporaries.bytes);
  std::vector<KernelFunction> callees;
  int64_t member_bytes = 0;
  for (hlo::FusionOp member : group.getOps<hlo::FusionOp>()) {
    callees.push_back(library.For(member));
    member_bytes = std::max(member_bytes, callees.back().scratch_bytes);
  }
  const Value member_scratch = kernel.AllocateScratch(member_bytes);

  const int64_t per_slab = blocks.getBlocksPerSlab();
  kernel.ForTasks({blocks.getSlabs(), per_slab}, [&](const hlo::Coordinates& at) {
    const Index task = at[0] * per_slab + at[1];
    const Index first_row = at[0] * blocks.getRows() + at[1] * blocks.getBlock();
    for (const auto& [value, offset] : temporaries.offsets) {
      pointers[value] =
          b.create<mlir::LLVM::GEPOp>(blocks_scratch.getType(), b.getI8Type(), blocks_scratch,
                                      b.Evaluate(offset - first_row * RowBytes(value, blocks)));
    }
    for (auto [member, callee] : llvm::zip(group.getOps<hlo::FusionOp>(), callees)) {
      codegen::Values arguments;
      for (const Value operand : member.getInputs())
        arguments.push_back(pointers.at(hlo::SkipViews(operand)));
      for (const Value result : member.getResults()) arguments.push_back(pointers.at(result));
      arguments.append({member_scratch, b.Evaluate(task), b.Evaluate(task + 1)});
      b.create<mlir::LLVM::CallOp>(callee.function, arguments);
    }
  });
}

}  // namespace graphcc::cpu
