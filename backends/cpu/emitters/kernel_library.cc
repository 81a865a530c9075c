#include "backends/cpu/emitters/kernel_library.h"

#include "backends/cpu/emitters/emitters.h"
#include "hlo/analysis/accesses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

namespace graphcc::cpu {
namespace {

void EmitBody(Kernel& kernel) {
  if (kernel.fusion().getUnrolled()) return EmitUnrolled(kernel);
  llvm::TypeSwitch<mlir::Operation*>(kernel.fusion().getHero())
      .Case<hlo::AccumulateOp, hlo::DftOp, hlo::ExchangeOp, hlo::PackedDotOp, hlo::ReduceOp,
            hlo::RestoreTiesOp, hlo::ScatterOp, hlo::SortOp>(
          [&](auto hero) { EmitHero(kernel, hero); })
      .Default([&](mlir::Operation*) { EmitLoop(kernel); });
}

}  // namespace

KernelFunction KernelLibrary::For(hlo::FusionOp fusion) {
  const auto [entry, is_new] = kernels_.try_emplace(distinct_.Representative(fusion));
  if (is_new) entry->second = Emit(fusion);
  return entry->second;
}

KernelFunction KernelLibrary::Emit(hlo::FusionOp fusion) {
  codegen::KernelBuilder b(fusion.getLoc(), fusion.getContext());
  b.setInsertionPointToEnd(module_.getBody());
  llvm::SmallVector<mlir::Type> parameters(fusion.getNumOperands() + fusion.getNumResults() + 1,
                                           b.getType<mlir::LLVM::LLVMPointerType>());
  parameters.append(2, b.getI64Type());
  auto function = b.create<mlir::LLVM::LLVMFuncOp>(
      llvm::formatv("kernel{0}_{1}", emitted_++, fusion.getHero()->getName().stripDialect()).str(),
      mlir::LLVM::LLVMFunctionType::get(b.getType<mlir::LLVM::LLVMVoidType>(), parameters),
      mlir::LLVM::Linkage::Internal);

  // No result shares these operands' memory, so their loads may move out of loops.
  const llvm::BitVector untouched = hlo::OverwritableOperands(fusion).flip();
  for (const unsigned i : untouched.set_bits()) {
    function.setArgAttr(i, mlir::LLVM::LLVMDialect::getNoAliasAttrName(), b.getUnitAttr());
  }
  const unsigned scratch = fusion.getNumOperands() + fusion.getNumResults();
  function.setArgAttr(scratch, mlir::LLVM::LLVMDialect::getNoAliasAttrName(), b.getUnitAttr());

  b.setInsertionPointToStart(function.addEntryBlock(b));
  Kernel kernel(b, target_, fusion, function.getArguments());
  fusion.isRowGroup() ? EmitRowGroup(kernel, *this) : EmitBody(kernel);
  b.create<mlir::LLVM::ReturnOp>(mlir::ValueRange());
  return {function, kernel.task_count(), kernel.scratch_bytes()};
}

}  // namespace graphcc::cpu
