#pragma once

#include <cstdint>

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/Error.h"

namespace graphcc::codegen {

// The most stack that a call of `function` can use: its deepest chain of frames, whose sizes come
// from the code generator. Functions that the user passes in are not counted. Fails where there is
// no bound, which is a fault in an emitter.
llvm::Expected<int64_t> StackBound(const llvm::Function& function,
                                   const llvm::StringMap<uint64_t>& frame_bytes);

}  // namespace graphcc::codegen
