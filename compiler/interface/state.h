// A model's state, as its callers see it: one block of memory. A backend knows nothing of it, and
// gets each variable as one more input, paired with one more output.

#pragma once

#include "backends/common/weight_layout.h"
#include "compiler/interface/interface.h"
#include "llvm/IR/IRBuilder.h"

namespace graphcc {

// Appends variables to `layout`, and gives them. Initial values join the weights, unless they are
// all zeros.
std::vector<StateLayout::Variable> AddState(llvm::ArrayRef<hlo::Literal> initial,
                                            StateLayout& layout, codegen::WeightLayout& weights);

// Gives the block at `state` its initial value.
void EmitInitialState(llvm::IRBuilder<>& builder, const StateLayout& layout, llvm::Value* state,
                      llvm::Value* weights);

// The array of `count` pointers at `buffers`, followed by one for each variable in `state`.
llvm::Value* AppendStatePointers(llvm::IRBuilder<>& builder,
                                 llvm::ArrayRef<StateLayout::Variable> variables,
                                 llvm::Value* state, llvm::Value* buffers, size_t count);

}  // namespace graphcc
