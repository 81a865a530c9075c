// What the parser cannot tell about MLIR text: whether it is safe to parse, and why it did not.

#pragma once

#include "llvm/Support/MemoryBufferRef.h"
#include "mlir/IR/Location.h"
#include "mlir/IR/MLIRContext.h"
#include "mlir/Support/LLVM.h"

namespace graphcc {

// Refuses text that would exhaust the parser's stack, time or memory.
mlir::LogicalResult CheckTextLimits(llvm::MemoryBufferRef file, mlir::MLIRContext& context);

// Refuses text that is not a model at all, such as the script that exports one.
mlir::LogicalResult CheckHasFunction(llvm::MemoryBufferRef file, mlir::MLIRContext& context);

// Lists the ops that no loaded dialect has. Their syntax is unknown, so this only looks at how
// lines begin: it is for explaining why a file did not parse.
mlir::LogicalResult CheckOpsAreKnown(llvm::MemoryBufferRef file, mlir::MLIRContext& context);

// The op that starts on the line of `location`, or nothing.
llvm::StringRef OpNameAt(llvm::MemoryBufferRef file, mlir::Location location);

}  // namespace graphcc
