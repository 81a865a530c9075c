// Questions that rules of several families ask about their operands.

#pragma once

#include <cstdint>
#include <optional>

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"
#include "mlir/IR/Value.h"

namespace graphcc::hlo::simplify {

// Whether no tensor is dynamic that `op` or its regions take or return.
bool HasStaticShapes(mlir::Operation* op);

// The op that defines `value`, if it is an Op with static shapes.
template <typename Op>
Op Producer(mlir::Value value) {
  auto op = value.getDefiningOp<Op>();
  return op && HasStaticShapes(op) ? op : nullptr;
}

// The value of a constant whose elements are all equal, or else null.
mlir::SplatElementsAttr AsSplat(mlir::Value value);

// The element of such a constant, if it is of this kind. Booleans are unsigned integers.
std::optional<llvm::APSInt> AsInteger(mlir::Value value);
std::optional<llvm::APFloat> AsFloat(mlir::Value value);

}  // namespace graphcc::hlo::simplify
