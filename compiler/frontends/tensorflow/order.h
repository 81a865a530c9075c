#pragma once

#include "compiler/frontends/tensorflow/program.h"
#include "llvm/Support/Error.h"

namespace graphcc::tf {

// Keeps only the nodes that the results and targets need, each after its inputs, and otherwise in
// the order in which they were made. A NextIteration may follow the Merge that reads it.
llvm::Error PruneAndSort(Function& function);

}  // namespace graphcc::tf
