#pragma once

#include "llvm/Support/Error.h"

namespace graphcc::hlo {

// Fails if this process could never hold `bytes`. Linux would grant them piece by piece, and kill
// the process once it used them.
llvm::Error CheckFitsInMemory(double bytes);

}  // namespace graphcc::hlo
