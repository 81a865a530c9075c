#include "backends/cpu/emitters/kernel_library.h"

#include "backends/cpu/emitters/emitters.h"
#include "hlo/analysis/accesses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include "mlir/IR/OperationSupport.h"

namespace graphcc::cpu {
namespace {

using Equivalence = mlir::OperationEquivalence;

size_t HashOf(hlo::FusionOp fusion) {
  llvm::hash_code hash = llvm::hash_combine_range(fusion.getOperandTypes());
  for (mlir::Operation& op : *fusion.getBody()) {
    hash = llvm::hash_combine(
        hash, Equivalence::computeHash(&op, Equivalence::ignoreHashValue,
                                       Equivalence::ignoreHashValue, Equivalence::IgnoreLocations));
  }
  return hash;
}

void EmitBody(Kernel& kernel) {
  if (kernel.fusion().getUnrolled()) return EmitUnrolled(kernel);
  llvm::TypeSwitch<mlir::Operation*>(kernel.fusion().getHero())
      .Case<hlo::AccumulateOp, hlo::ConcatenateOp, hlo::DftOp, hlo::DynamicUpdateSliceOp,
            hlo::ExchangeOp, hlo::PackedDotOp, hlo::ReduceOp, hlo::RestoreTiesOp, hlo::ScatterOp,
            hlo::SortOp>([&](auto hero) { EmitHero(kernel, hero); })
      .Default([&](mlir::Operation*) { EmitLoop(kernel); });
}

}  // namespace

KernelFunction KernelLibrary::For(hlo::FusionOp fusion) {
  const size_t hash = HashOf(fusion);
  for (auto [other, kernel] :
       llvm::make_second_range(llvm::make_range(by_hash_.equal_range(hash)))) {
    if (other.getRowBlocksAttr() == fusion.getRowBlocksAttr() &&
        other.getUnrolled() == fusion.getUnrolled() &&
        Equivalence::isRegionEquivalentTo(&other.getComputation(), &fusion.getComputation(),
                                          Equivalence::IgnoreLocations)) {
      return kernel;
    }
  }
  const KernelFunction kernel = Emit(fusion);
  by_hash_.emplace(hash, std::pair(fusion, kernel));
  return kernel;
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
