#pragma once

#include "llvm/Support/Error.h"
#include "tools/request.h"

namespace graphcc {

// Checks that --weights names neither another output nor a model's data, and passes it on to the
// compiler's options. `request` must have its models and its header's path.
llvm::Error ChooseWeightsFile(Request& request);

}  // namespace graphcc
