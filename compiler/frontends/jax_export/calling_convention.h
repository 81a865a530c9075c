// In every encoding, the main function of a JAX program may take arguments that the Python function
// did not: the index of the platform that it runs on, and then a token for each ordered effect.

#pragma once

#include "compiler/frontends/model.h"
#include "llvm/ADT/StringRef.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace graphcc::jax {

// On the main function, where its file says: the platforms that the index chooses among.
inline constexpr llvm::StringLiteral kPlatformsAttribute = "graphcc.platforms";

unsigned CountHiddenArguments(mlir::func::FuncOp main);

// Replaces the index, if `main` takes one, with a constant.
mlir::LogicalResult BindPlatformIndex(mlir::func::FuncOp main, const Platform& platform);

}  // namespace graphcc::jax
