// What LLVM's NVPTX back end needs, to make wide and correct accesses of vectors.

#pragma once

#include "llvm/IR/Module.h"

namespace graphcc::gpu {

// Gives each access the alignment that follows from its pointer and the factors of its offset. Run
// this first: LLVM's own inference stops at long sums and at a change of address space.
void InferAlignments(llvm::Module& module);

// Loads vectors of 3, 5, 6 or 7 lanes in parts. The back end would round an aligned one up to a
// power of two, and so read past the end of a buffer.
void SplitOddLoads(llvm::Module& module);

// Rounds vectors of f32 to 16 bits with the instruction for pairs. Run this last: LLVM 21 would
// merge such a rounding into a store, and then leave it out.
void RoundInPairs(llvm::Module& module);

}  // namespace graphcc::gpu
