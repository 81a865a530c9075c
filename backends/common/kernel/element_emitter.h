// Emits the ops of a fusion as functions from index to value.

#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "backends/common/elementwise/elementwise_emitter.h"
#include "backends/common/kernel/kernel_builder.h"
#include "hlo/analysis/index.h"
#include "hlo/ir/plan_ops.h"
#include "llvm/ADT/DenseMap.h"

namespace graphcc::codegen {

// The buffer behind `pointer` that holds a tensor like `value`.
Buffer BufferFor(mlir::Value value, mlir::Value pointer);

// Elements are in register form. One that is the same in all lanes is a scalar.
class ElementEmitter {
 public:
  // `pointers` has one for each operand of `fusion`, and then one for each result.
  ElementEmitter(KernelBuilder& builder, ArithmeticFeatures features, hlo::FusionOp fusion,
                 mlir::ValueRange pointers);

  // Each call starts afresh, and so may be made anywhere in the kernel. Work that `values` share is
  // done once. Elements of side results that are computed on the way are stored, after all loads.
  Values Emit(mlir::ValueRange values, const hlo::Coordinates& at);
  mlir::Value Emit(mlir::Value value, const hlo::Coordinates& at) {
    return Emit(mlir::ValueRange(value), at)[0];
  }

  // Supplies the element of a hero's result, wherever it is asked for from now on.
  void Bind(mlir::Value value, mlir::Value element) { bound_[value] = element; }

  // Applies a region of scalar ops, such as a reducer, to each lane of `arguments`.
  Values Apply(mlir::Region& region, mlir::ValueRange arguments);
  Values Apply(mlir::Region& region, mlir::ValueRange left, mlir::ValueRange right);

  // An element of the integer tensor `starts`, clamped to between 0 and `limit`.
  hlo::Index EmitStart(mlir::Value starts, const hlo::Coordinates& at, int64_t limit);

  const Buffer& Input(mlir::Value argument) const { return inputs_.at(argument); }
  ElementwiseEmitter& elementwise() { return elementwise_; }

 private:
  class Scope;
  using Cache = std::map<std::pair<const void*, hlo::Coordinates>, mlir::Value>;

  struct SideElement {
    mlir::Value value;
    hlo::Index offset;
    mlir::Value element;
  };

  mlir::Value Element(mlir::Value value, const hlo::Coordinates& at);
  hlo::Index Start(mlir::Value starts, const hlo::Coordinates& at, int64_t limit);
  mlir::Value Compute(mlir::Value value, const hlo::Coordinates& at);
  mlir::Value Compute(hlo::IotaOp op, const hlo::Coordinates& at);
  mlir::Value Compute(hlo::PadOp op, const hlo::Coordinates& at);
  mlir::Value Compute(hlo::DynamicSliceOp op, hlo::Coordinates at);
  mlir::Value Compute(hlo::GatherOp op, const hlo::Coordinates& at);

  KernelBuilder& builder_;
  ElementwiseEmitter elementwise_;
  llvm::DenseMap<mlir::Value, Buffer> inputs_;
  llvm::DenseMap<mlir::Value, Buffer> side_results_;
  std::vector<SideElement> unstored_;
  llvm::DenseMap<mlir::Value, mlir::Value> bound_;
  Cache cache_;
  std::vector<Cache::iterator> cached_in_order_;
  mlir::Value mask_;  // The lanes whose coordinates are inside their tensor, or null for all.
};

}  // namespace graphcc::codegen
