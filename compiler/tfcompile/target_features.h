#pragma once

#include <memory>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Target/TargetMachine.h"

namespace graphcc::tfcompile {

// `machine` with the changes in `features`, a list such as "+avx2,-fma" that may be empty.
llvm::Expected<std::unique_ptr<llvm::TargetMachine>> WithFeatures(
    const llvm::TargetMachine& machine, llvm::StringRef features);

}  // namespace graphcc::tfcompile
