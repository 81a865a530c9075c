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

  Buffer Result(unsigned number);

  // The elements of all results at `offset`, in register form.
  Values LoadResults(const hlo::Index& offset);
  void StoreResults(const hlo::Index& offset, mlir::ValueRange elements);

  // Computes and stores the results that follow from the hero's element at `offset`.
  void EmitResults(const hlo::Index& offset);

 protected:
  KernelBuilder& builder_;
  hlo::FusionOp fusion_;

 private:
  Values pointers_;
  ElementEmitter elements_;
};

}  // namespace graphcc::codegen
