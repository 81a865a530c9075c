#pragma once

#include <cstddef>
#include <functional>

#include "llvm/ADT/StringRef.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphcc {

// Those who watch a compilation. They change nothing in it.
struct Observers {
  using OfEntry = std::function<void(size_t entry, mlir::func::FuncOp main)>;

  // An empty activity means that the compiler is done for now.
  std::function<void(llvm::StringRef activity)> starting = [](llvm::StringRef) {};

  // A failure stops the compilation.
  std::function<mlir::LogicalResult(llvm::StringRef pass, mlir::ModuleOp)> after_pass =
      [](llvm::StringRef, mlir::ModuleOp) { return mlir::success(); };

  // These two are called for each variant, the best first: before any choice that depends on the
  // target, and after all of them.
  OfEntry optimized = [](size_t, mlir::func::FuncOp) {};
  OfEntry planned = [](size_t, mlir::func::FuncOp) {};
};

}  // namespace graphcc
