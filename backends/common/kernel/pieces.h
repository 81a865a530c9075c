// The work of a kernel that computes each element once and stores it in a place of its own: one
// with no hero, a concatenate, or a dynamic update.

#pragma once

#include <vector>

#include "backends/common/kernel/fusion_kernel.h"
#include "backends/common/kernel/rows.h"
#include "hlo/analysis/accesses.h"

namespace graphcc::codegen {

// Parts of the hero's result, or else of the root's, that have one shape and share their work.
class Pieces {
 public:
  // Emits the start of a dynamic update where the builder points.
  static std::vector<Pieces> Of(FusionKernel& kernel);

  llvm::ArrayRef<int64_t> shape() const { return hlo::ShapeOf(values_[0]); }

  std::vector<hlo::Access> AccessesAt(const hlo::Coordinates& at, hlo::Unknowns& unknowns) const;
  Rows ChooseRows() const;
  void EmitAt(const hlo::Coordinates& at) const;

 private:
  Pieces(FusionKernel& kernel, mlir::ValueRange values, llvm::ArrayRef<hlo::Coordinates> origins)
      : kernel_(&kernel), values_(values), origins_(origins) {}

  mlir::Value whole() const { return kernel_->fusion().getHero()->getResult(0); }
  hlo::Index OffsetOf(const hlo::Coordinates& at) const {
    return Linearize(at, hlo::ShapeOf(whole()));
  }

  FusionKernel* kernel_;
  Values values_;
  std::vector<hlo::Coordinates> origins_;
};

}  // namespace graphcc::codegen
