// A gradient marker is an identity, but one that cannot be evaluated.

#pragma once

#include <utility>
#include <vector>

#include "mlir/IR/Value.h"

namespace graphcc::lowering {

// While this lives, the ops that compute a value read past any markers.
class PastMarkers {
 public:
  explicit PastMarkers(mlir::Value value);
  ~PastMarkers();
  PastMarkers(const PastMarkers&) = delete;
  PastMarkers& operator=(const PastMarkers&) = delete;

  mlir::Value value() const { return value_; }

 private:
  mlir::Value value_;
  std::vector<std::pair<mlir::OpOperand*, mlir::Value>> marked_;
};

}  // namespace graphcc::lowering
