// A site is a set of tensors whose dimensions can be reordered together: those of one op, or one
// piece of the state of a loop or branch. Labels tie their dimensions to each other, as in einsum:
//
//   reduce over dimension 1     abc -> ac
//   transpose                   abc -> cab
//   reshape [2,3,4] to [2,12]   abb -> ab
//
// Any order of a site's labels then gives each of its tensors an order.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "hlo/ir/dims.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/Operation.h"
#include "mlir/IR/Value.h"

namespace graphcc::hlo::layout {

// Dimensions or labels, from the outermost in memory to the innermost.
using Order = Dims;

struct Port {
  int64_t size() const;

  // Dimensions that share a label stay together and in sequence.
  Order OrderUnder(llvm::ArrayRef<int64_t> label_order) const;

  // Those of `order` that are longer than 1. The others have no place in memory.
  Order Wide(llvm::ArrayRef<int64_t> order) const;

  mlir::Value value;
  mlir::OpOperand* use;  // Null if the site defines the value.
  Dims labels;           // One for each dimension.
};

struct Site {
  // The order of labels that gives `port` this order, if there is one. Labels that the port lacks
  // go outermost.
  std::optional<Order> LabelOrderFor(const Port& port, llvm::ArrayRef<int64_t> order) const;

  const Port& LargestPort() const;

  mlir::Operation* op;
  llvm::SmallVector<Port, 3> ports;  // Operands before results. Scalars are left out.
};

// In program order. An op that has none keeps its dimensions as they are.
std::vector<Site> FindSites(mlir::Operation* root);

}  // namespace graphcc::hlo::layout
