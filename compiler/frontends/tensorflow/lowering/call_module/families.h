#pragma once

#include "compiler/frontends/tensorflow/lowering/lowering.h"

namespace graphcc::tf {

llvm::ArrayRef<Lowering> CallModuleLowerings();

}  // namespace graphcc::tf
