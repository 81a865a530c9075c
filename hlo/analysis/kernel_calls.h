// A custom call that a function of the user's computes. The attribute that says so holds all that
// the function is told except its buffers, so no later stage needs the op's definition.

#pragma once

#include <cstdint>
#include <optional>

#include "llvm/ADT/StringRef.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"

namespace graphcc::hlo {

struct KernelCall {
  static constexpr int64_t kNoState = -1;

  llvm::StringRef op_name;
  llvm::StringRef symbol;
  int64_t number;  // Counts from zero. Only calls that may be merged have the same.
  int64_t state;   // Which of an instance's op states is this call's.
  // The 8-byte fields of the kernel's struct. An i64 or an f64 is itself, and a unit is the buffer
  // of the next operand or result. A string, a dense array or an array of strings is a pointer.
  mlir::ArrayAttr arguments;
};

// Makes `op` a call of a kernel, or with nothing, no longer one.
void SetKernelCall(mlir::Operation* op, const std::optional<KernelCall>& call);

std::optional<KernelCall> KernelCallOf(mlir::Operation* op);
bool IsKernelCall(mlir::Operation* op);

// Whether `op` is one, or has one in its regions.
bool HoldsKernelCall(mlir::Operation* op);

}  // namespace graphcc::hlo
