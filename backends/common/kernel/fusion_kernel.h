// What the emitters of every backend work with: one fusion's elements, and its results.

#pragma once

#include "backends/common/kernel/element_emitter.h"
#include "backends/common/kernel/kernel_builder.h"
#include "hlo/ir/plan_ops.h"

namespace graphcc::codegen {

class FusionKernel {
 public:
  // `pointers` begins with one for each operand of `fusion`, and then one for each result.
  FusionKernel(KernelBuilder& builder, ArithmeticFeatures features, hlo::FusionOp fusion,
               mlir::ValueRange pointers);

  KernelBuilder& builder() { return builder_; }
  ElementEmitter& elements() { return elements_; }
  hlo::FusionOp fusion() const { return fusion_; }
  mlir::ValueRange pointers() const { return pointers_; }

  Buffer Result(unsigned number) const { return results_[number]; }

  // An element of each buffer, in register form. The buffers have the element types of `like`.
  Values Load(llvm::ArrayRef<Buffer> buffers, mlir::ValueRange like, const hlo::Index& offset);
  void Store(llvm::ArrayRef<Buffer> buffers, mlir::ValueRange like, const hlo::Index& offset,
             mlir::ValueRange elements);
  // The same for the fusion's results. There may be elements only for the leading ones.
  Values LoadResults(const hlo::Index& offset) {
    return Load(results_, fusion_.getResults(), offset);
  }
  void StoreResults(const hlo::Index& offset, mlir::ValueRange elements) {
    Store(results_, fusion_.getResults(), offset, elements);
  }

  // Computes and stores the results that follow from the hero's element at `offset`.
  void EmitResults(const hlo::Index& offset);
  // The same, where the hero's own loops have found those `elements`.
  void EmitResults(const hlo::Index& offset, mlir::Operation* hero, mlir::ValueRange elements);

 protected:
  KernelBuilder& builder_;
  hlo::FusionOp fusion_;

 private:
  Values pointers_;
  llvm::SmallVector<Buffer, 2> results_;
  ElementEmitter elements_;
};

}  // namespace graphcc::codegen
