#pragma once

#include "mlir/IR/Builders.h"

namespace graphcc::tf {

// A place in a block, for an attempt at lowering that may be given up.
class EffectsSince {
 public:
  explicit EffectsSince(const mlir::OpBuilder& builder);

  // Lets the calls that have been built since go with the other unused ops.
  void Forget() const;

 private:
  mlir::Block* block_;
  mlir::Operation* last_;  // Null at the start of the block.
};

}  // namespace graphcc::tf
