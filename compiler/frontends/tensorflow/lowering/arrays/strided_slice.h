// Python's `x[begin:end:strides]`, as TensorFlow encodes it in three inputs and five masks.

#pragma once

#include <cstddef>
#include <cstdint>

#include "compiler/frontends/tensorflow/lowering/site.h"
#include "hlo/builder/slices.h"

namespace graphcc::tf {

// A slice whose shape is known. If its place is not, it is moved to lie inside the tensor.
class StridedSlice {
 public:
  // For a tensor of `shape`. The three inputs are those from `begin` on.
  static mlir::FailureOr<StridedSlice> From(const Site& site, llvm::ArrayRef<int64_t> shape,
                                            size_t begin);

  const hlo::Dims& shape() const { return shape_; }

  mlir::Value Read(hlo::HloBuilder& b, mlir::Value x) const;
  // `part` has the slice's shape.
  mlir::Value Write(hlo::HloBuilder& b, mlir::Value x, mlir::Value part) const;
  // The same for a tensor of zeros.
  mlir::Value Spread(hlo::HloBuilder& b, mlir::Value part) const;

 private:
  class Parser;

  void Append(const hlo::SliceSpan& span, mlir::Value run_time_start = nullptr);
  bool IsKnown() const { return llvm::count(run_time_starts_, nullptr) == std::ssize(starts_); }
  Values Starts(hlo::HloBuilder& b) const;
  // `part` in the tensor's own order and rank, with zeros in the gaps between its elements.
  mlir::Value Dilate(hlo::HloBuilder& b, mlir::Value part) const;

  hlo::Dims shape_;
  hlo::Dims reversed_;
  // For each dimension of the tensor.
  hlo::Dims whole_;
  hlo::Dims starts_;
  Values run_time_starts_;  // Null, or an i64.
  hlo::Dims reaches_;
  hlo::Dims strides_;
  hlo::Dims counts_;
};

}  // namespace graphcc::tf
