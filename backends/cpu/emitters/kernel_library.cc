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
  const unsigned scratch = fusion.getNumOperands() + fusion.getNumResults();
  const std::string name =
      llvm::formatv("kernel{0}_{1}", emitted_++, fusion.getHero()->getName().stripDialect());
  auto function = b.Declare(module_, name, scratch + 1, {b.getI64Type(), b.getI64Type()});

  // No result shares these operands' memory, so their loads may move out of loops.
  const llvm::BitVector untouched = hlo::OverwritableOperands(fusion).flip();
  const mlir::DictionaryAttr no_alias = b.getDictionaryAttr(
      b.getNamedAttr(mlir::LLVM::LLVMDialect::getNoAliasAttrName(), b.getUnitAttr()));
  llvm::SmallVector<mlir::DictionaryAttr> attributes(function.getNumArguments());
  for (const unsigned i : untouched.set_bits()) attributes[i] = no_alias;
  attributes[scratch] = no_alias;
  function.setAllArgAttrs(attributes);

  KernelFunction emitted;
  b.Define(function, mlir::LLVM::Linkage::Internal, [&](mlir::ValueRange parameters) {
    Kernel kernel(b, target_, fusion, parameters);
    fusion.isRowGroup() ? EmitRowGroup(kernel, *this) : EmitBody(kernel);
    emitted = {function, kernel.task_count(), kernel.scratch_bytes()};
  });
  return emitted;
}

}  // namespace graphcc::cpu
