// Puts a program's weights into the object's read-only data.

#pragma once

#include "backends/common/weight_layout.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Module.h"

namespace graphcc::codegen {

// Declares the start of the weights. They stay opaque while the optimiser runs, so that it never
// takes them apart into elements.
llvm::GlobalVariable* DeclareWeights(llvm::Module& module);

// Gives the declaration its bytes, unless the optimiser found it unused.
void DefineWeights(llvm::Module& module, const WeightLayout& layout);

}  // namespace graphcc::codegen
