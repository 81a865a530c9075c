// Identities that say where a gradient departs from the chain rule. They are custom calls, which
// only differentiation removes, so a model may hold them only if it is to be differentiated.

#pragma once

#include "llvm/ADT/StringRef.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/ValueRange.h"

namespace graphcc::hlo {

inline constexpr llvm::StringLiteral kStopGradientTarget = "graphcc.stop_gradient";
// Its operands are a node's outputs, which it returns, then its inputs, and then any captures.
inline constexpr llvm::StringLiteral kOverrideGradientTarget = "graphcc.override_gradient";
// In that call's backend_config.
inline constexpr llvm::StringLiteral kOverrideName = "name";
inline constexpr llvm::StringLiteral kOverrideInputCount = "inputs";

mlir::Value StopGradient(mlir::OpBuilder& builder, mlir::Location location, mlir::Value value);

// The function takes the inputs, a cotangent for each output, and the captures. It gives a
// cotangent for each input. Nothing flows back to the outputs themselves, or to the captures.
struct GradientOverride {
  llvm::StringRef name;
  mlir::func::FuncOp function;  // If null, the user must supply one under `name`.
  mlir::ValueRange inputs;
  mlir::ValueRange outputs;
  mlir::ValueRange captures;
};

// Gives what stands for the outputs.
mlir::ValueRange OverrideGradient(mlir::OpBuilder& builder, mlir::Location location,
                                  const GradientOverride& gradient);

}  // namespace graphcc::hlo
