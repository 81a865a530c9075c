// NVIDIA's assembler, from PTX to one GPU's machine code. Without it, the driver does this work
// when a model is first loaded on a machine.

#pragma once

#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace graphcc::gpu {

// Looks in $CUDA_HOME/bin, and then along PATH. The result is empty if there is none.
std::string FindPtxas();

// A cubin for each of `architectures`, such as 90 for sm_90.
llvm::Expected<std::vector<std::string>> Assemble(llvm::StringRef ptxas, llvm::StringRef ptx,
                                                  llvm::ArrayRef<int> architectures);

}  // namespace graphcc::gpu
