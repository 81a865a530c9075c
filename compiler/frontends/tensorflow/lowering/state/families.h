// An op that writes a resource has a twin that writes one of TensorFlow 1's references and returns
// it. One lowering serves both, since an output that a node does not have is dropped.

#pragma once

#include "compiler/frontends/tensorflow/lowering/lowering.h"

namespace graphcc::tf {

llvm::ArrayRef<Lowering> OptimizerLowerings();
llvm::ArrayRef<Lowering> VariableLowerings();

}  // namespace graphcc::tf
