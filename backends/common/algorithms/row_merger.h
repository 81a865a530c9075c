// The steps of a stable merge sort of one row. Pass p merges neighbouring runs of 2^p elements. The
// passes go back and forth between the results and the fusion's scratch, starting wherever makes
// them end in the results.

#pragma once

#include <cstdint>
#include <vector>

#include "backends/common/kernel/fusion_kernel.h"

namespace graphcc::codegen {

class RowMerger {
 public:
  // Positions in the row, as i64.
  struct Span {
    mlir::Value begin;
    mlir::Value end;
  };

  // `row` is the place of the row's first element.
  RowMerger(FusionKernel& kernel, hlo::SortOp op, hlo::Coordinates row);

  int64_t length() const { return length_; }
  int64_t passes() const { return passes_; }

  // Computes an element of the inputs, for the first pass.
  void Fetch(const hlo::Index& position);

  // Applies the comparator to the elements that are at two positions before `pass`.
  mlir::Value Precedes(const hlo::Index& pass, mlir::Value first, mlir::Value second);

  // Has no branch to mispredict, and stays in bounds even if the comparator is not an order.
  void Merge(const hlo::Index& pass, Span left, Span right, Span to);

 private:
  hlo::Coordinates At(const hlo::Index& position);
  hlo::Index Offset(const hlo::Index& position);
  std::vector<Buffer> BuffersBefore(const hlo::Index& pass);
  Values Load(llvm::ArrayRef<Buffer> buffers, mlir::Value position);
  mlir::Value Compare(mlir::ValueRange stored_x, mlir::ValueRange stored_y);

  FusionKernel& kernel_;
  KernelBuilder& b_;
  hlo::SortOp op_;
  const hlo::Coordinates row_;
  const int64_t length_;
  const int64_t passes_;
};

}  // namespace graphcc::codegen
