// Padding that is made of a tensor's own elements.

#pragma once

#include <cstdint>

#include "hlo/builder/builder.h"
#include "llvm/ADT/ArrayRef.h"
#include "mlir/IR/Value.h"

namespace graphcc::hlo {

// What follows 1 2 3.
enum class EdgeMode : uint8_t {
  kRepeat,     // 3 3 3 3
  kReflect,    // 2 1 2 3
  kSymmetric,  // 3 2 1 1
  kWrap,       // 1 2 3 1
};

// The amounts are not negative, and are zero for an empty dimension. They may exceed its size.
mlir::Value ExtendEdges(HloBuilder& b, mlir::Value x, EdgeMode mode, llvm::ArrayRef<int64_t> low,
                        llvm::ArrayRef<int64_t> high);

}  // namespace graphcc::hlo
