#pragma once

#include "compiler/frontends/tensorflow/program.h"
#include "llvm/Support/Error.h"

namespace graphcc::tf {

// Turns each loop that is spelled with Enter and Exit into a While node, and adds its condition and
// its body to `program`. `function` is pruned and sorted, before and after.
llvm::Error FoldFrames(Function& function, Program& program);

}  // namespace graphcc::tf
