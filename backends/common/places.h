// Where the tensors of a planned function lie.

#pragma once

#include <compare>
#include <cstdint>

#include "backends/common/weight_layout.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir/IR/Attributes.h"
#include "mlir/IR/Value.h"

namespace graphcc::codegen {

struct Place {
  enum class Base : uint8_t { kInput, kOutput, kWorkspace, kWeights };

  auto operator<=>(const Place&) const = default;

  Base base;
  int64_t index = 0;   // Of the input or output.
  int64_t offset = 0;  // In bytes.
};

class Places {
 public:
  // Constants join `weights` as they are asked for.
  explicit Places(WeightLayout& weights) : weights_(weights) {}

  Place Of(mlir::Value value);

 private:
  WeightLayout& weights_;
  llvm::DenseMap<mlir::Attribute, int64_t> weight_offsets_;
};

}  // namespace graphcc::codegen
