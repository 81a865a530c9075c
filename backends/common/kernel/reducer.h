// The arithmetic of a reduce, for emitters that decide who takes which terms.

#pragma once

#include <cstdint>
#include <vector>

#include "backends/common/kernel/fusion_kernel.h"
#include "hlo/analysis/accesses.h"
#include "hlo/ir/dims.h"

namespace graphcc::codegen {

// Terms and partial results have a value for each input of the op.
class Reducer {
 public:
  Reducer(FusionKernel& kernel, hlo::ReduceOp op);

  llvm::ArrayRef<int64_t> result_shape() const { return result_shape_; }
  int64_t terms() const { return hlo::Product(reduced_shape_); }
  bool commutes() const { return !identities_.empty(); }

  Values Combine(mlir::ValueRange left, mlir::ValueRange right);

 protected:
  // What is read for the term at `reduced`, of any result.
  std::vector<hlo::Access> AlongTerms(const hlo::Coordinates& reduced,
                                      hlo::Unknowns& unknowns) const;

  Values Inputs(const hlo::Coordinates& at, const hlo::Coordinates& reduced);
  Values Initial(int64_t lanes);
  Values Identities(int64_t lanes);

  // Combines the halves of each vector, until at most `lanes` are left.
  Values Halve(Values partial, int64_t lanes);

  KernelBuilder& b_;
  mutable hlo::ReduceOp op_;
  const llvm::ArrayRef<int64_t> result_shape_;
  const hlo::Dims reduced_shape_;
  const llvm::SmallVector<mlir::Attribute> identities_;

 private:
  ElementEmitter& elements_;
};

}  // namespace graphcc::codegen
