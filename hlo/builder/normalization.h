// Normalization over some dimensions of a float tensor, as plain reductions of the tensor itself.

#pragma once

#include <cstdint>

#include "hlo/builder/builder.h"
#include "llvm/ADT/ArrayRef.h"
#include "mlir/IR/Value.h"

namespace graphcc::hlo {

// The mean and the variance keep the reduced dimensions, with size 1.
struct Moments {
  mlir::Value mean;
  mlir::Value variance;    // The mean of the squared deviations.
  mlir::Value deviations;  // x - mean, in the shape of x.
};
Moments MomentsOver(HloBuilder& b, mlir::Value x, llvm::ArrayRef<int64_t> dimensions);

mlir::Value Softmax(HloBuilder& b, mlir::Value x, llvm::ArrayRef<int64_t> dimensions);
mlir::Value LogSoftmax(HloBuilder& b, mlir::Value x, llvm::ArrayRef<int64_t> dimensions);

}  // namespace graphcc::hlo
