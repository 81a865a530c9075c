#pragma once

#include "backends/common/abi/types.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace graphcc::random_graphs {

// Calls one instance of a model for a GPU with separate buffers, and then with each donated pair in
// one. The simulator reports any access outside them.
llvm::Error CallOnDevice(const graphcc_model_table& table, llvm::ArrayRef<hlo::Literal> inputs,
                         llvm::ArrayRef<hlo::Literal> expected);

}  // namespace graphcc::random_graphs
