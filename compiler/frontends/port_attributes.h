// Edits the attributes of all of a function's arguments or results at once. MLIR's setArgAttr keeps
// a new copy of every argument's for each change, which takes quadratic time and memory.

#pragma once

#include <vector>

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace graphcc {

using PortAttributes = std::vector<mlir::NamedAttrList>;

PortAttributes InputAttributes(mlir::func::FuncOp function);
PortAttributes OutputAttributes(mlir::func::FuncOp function);
void SetInputAttributes(mlir::func::FuncOp function, const PortAttributes& attributes);
void SetOutputAttributes(mlir::func::FuncOp function, const PortAttributes& attributes);

// Null if it is absent or of another kind.
template <typename Attribute>
Attribute GetAs(const mlir::NamedAttrList& attributes, llvm::StringRef name) {
  return mlir::dyn_cast_or_null<Attribute>(attributes.get(name));
}

}  // namespace graphcc
