// Puts a program's weights into the object's read-only data.

#pragma once

#include <memory>

#include "backends/common/weight_layout.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace graphcc::codegen {

// Declares the start of the weights. They stay opaque while the optimiser runs, so that it never
// takes them apart into elements.
llvm::GlobalVariable* DeclareWeights(llvm::Module& module);

// Gives the declaration its bytes, unless the optimiser found it unused. This is for text: on the
// way to an object, LLVM would hold three copies of them.
void DefineWeights(llvm::Module& module, const WeightLayout& layout);

// Gives the declaration an empty section instead, for AppendWeights to fill in the object. That
// works for ELF and COFF. For other formats the first defines the weights and the second copies.
void ReserveWeights(llvm::Module& module, const WeightLayout& layout);
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> AppendWeights(llvm::StringRef object,
                                                                  const WeightLayout& layout);

}  // namespace graphcc::codegen
