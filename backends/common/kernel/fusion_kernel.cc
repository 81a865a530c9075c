#include "backends/common/kernel/fusion_kernel.h"

#include "hlo/analysis/accesses.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::codegen {

FusionKernel::FusionKernel(KernelBuilder& builder, ArithmeticFeatures features,
                           hlo::FusionOp fusion, mlir::ValueRange pointers)
    : builder_(builder),
      fusion_(fusion),
      pointers_(pointers.take_front(fusion.getNumOperands() + fusion.getNumResults())),
      elements_(builder, features, fusion, pointers) {
  for (auto [result, pointer] :
       llvm::zip(fusion.getResults(), pointers.drop_front(fusion.getNumOperands()))) {
    results_.push_back(BufferFor(result, pointer));
  }
}

Values FusionKernel::Load(llvm::ArrayRef<Buffer> buffers, mlir::ValueRange like,
                          const hlo::Index& offset) {
  Values elements;
  for (auto [buffer, tensor] : llvm::zip_equal(buffers, like)) {
    const mlir::Value stored = builder_.Load(buffer, offset);
    elements.push_back(elements_.elementwise().FromStorage(stored, hlo::ElementTypeOf(tensor)));
  }
  return elements;
}

void FusionKernel::Store(llvm::ArrayRef<Buffer> buffers, mlir::ValueRange like,
                         const hlo::Index& offset, mlir::ValueRange elements) {
  for (auto [buffer, tensor, element] : llvm::zip(buffers, like, elements)) {
    builder_.Store(buffer, offset,
                   elements_.elementwise().ToStorage(element, hlo::ElementTypeOf(tensor)));
  }
}

void FusionKernel::EmitResults(const hlo::Index& offset, mlir::Operation* hero,
                               mlir::ValueRange elements) {
  for (auto [result, element] : llvm::zip_equal(hero->getResults(), elements)) {
    elements_.Bind(result, element);
  }
  EmitResults(offset);
}

void FusionKernel::EmitResults(const hlo::Index& offset) {
  const hlo::Index stored = hlo::RootOffset(fusion_, offset);
  const hlo::Coordinates at = Delinearize(stored, hlo::ShapeOf(fusion_.getResult(0)));
  StoreResults(stored, elements_.Emit(fusion_.getRootResults(), at));
}

}  // namespace graphcc::codegen
