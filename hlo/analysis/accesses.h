// What the ops of a fusion read from memory to produce one element.

#pragma once

#include <vector>

#include "hlo/analysis/index.h"
#include "hlo/ir/plan_ops.h"
#include "llvm/ADT/BitVector.h"
#include "mlir/IR/Value.h"

namespace graphcc::hlo {

struct Access {
  // An argument of the fusion's body. Null where an iota or a pad computes with a coordinate.
  mlir::BlockArgument argument;
  // The offset into the argument, or that coordinate.
  Index index;
};

// The results of `given` are taken to be at hand.
std::vector<Access> CollectAccesses(mlir::ValueRange values, const Coordinates& at,
                                    Unknowns& unknowns, mlir::Operation* given = nullptr);

// Between a hero and the root lie only element-wise ops, reshapes and transposes. This gives the
// offset of the root's element that the hero's element at `offset` becomes.
Index RootOffset(FusionOp fusion, Index offset);

// What is accessed to compute and store that element of the root. The last access is the store.
std::vector<Access> EpilogueAccesses(FusionOp fusion, const Index& offset, Unknowns& unknowns);

// The operands whose buffer a result may take over: the destinations, and those from which each
// element of the results reads only the bytes that it would replace.
llvm::BitVector OverwritableOperands(FusionOp fusion);

}  // namespace graphcc::hlo
