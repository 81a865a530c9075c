#pragma once

#include "compiler/frontends/tensorflow/lowering/lowering.h"

namespace graphcc::tf {

llvm::ArrayRef<Lowering> BranchLowerings();
llvm::ArrayRef<Lowering> ListLowerings();
llvm::ArrayRef<Lowering> LoopLowerings();
llvm::ArrayRef<Lowering> PlumbingLowerings();
llvm::ArrayRef<Lowering> StackLowerings();
llvm::ArrayRef<Lowering> TensorArrayLowerings();

}  // namespace graphcc::tf
