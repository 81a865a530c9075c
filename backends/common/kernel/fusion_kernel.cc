#include "backends/common/kernel/fusion_kernel.h"

#include "hlo/analysis/accesses.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::codegen {

FusionKernel::FusionKernel(KernelBuilder& builder, ArithmeticFeatures features,
                           hlo::FusionOp fusion, mlir::ValueRange pointers)
    : builder_(builder),
      fusion_(fusion),
      pointers_(pointers.take_front(fusion.getNumOperands() + fusion.getNumResults())),
      elements_(builder, features, fusion, pointers) {}

Buffer FusionKernel::Result(unsigned number) {
  return BufferFor(fusion_.getResult(number), pointers_[fusion_.getNumOperands() + number]);
}

Values FusionKernel::LoadResults(const hlo::Index& offset) {
  Values elements;
  for (const mlir::OpResult result : fusion_.getResults()) {
    const mlir::Value stored = builder_.Load(Result(result.getResultNumber()), offset);
    elements.push_back(elements_.elementwise().FromStorage(stored, hlo::ElementTypeOf(result)));
  }
  return elements;
}

void FusionKernel::StoreResults(const hlo::Index& offset, mlir::ValueRange elements) {
  for (auto [result, element] : llvm::zip(fusion_.getResults(), elements)) {
    builder_.Store(Result(result.getResultNumber()), offset,
                   elements_.elementwise().ToStorage(element, hlo::ElementTypeOf(result)));
  }
}

void FusionKernel::EmitResults(const hlo::Index& offset) {
  const hlo::Index stored = hlo::RootOffset(fusion_, offset);
  const hlo::Coordinates at = Delinearize(stored, hlo::ShapeOf(fusion_.getResult(0)));
  StoreResults(stored, elements_.Emit(fusion_.getRootResults(), at));
}

}  // namespace graphcc::codegen
