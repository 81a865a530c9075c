#include "compiler/frontends/port_attributes.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace graphcc {
namespace {

using Dictionaries = llvm::SmallVector<mlir::DictionaryAttr>;

Dictionaries ToDictionaries(const PortAttributes& attributes, mlir::MLIRContext* context) {
  return llvm::map_to_vector(
      attributes, [&](const mlir::NamedAttrList& list) { return list.getDictionary(context); });
}

}  // namespace

PortAttributes InputAttributes(mlir::func::FuncOp function) {
  Dictionaries dictionaries;
  function.getAllArgAttrs(dictionaries);
  return PortAttributes(dictionaries.begin(), dictionaries.end());
}

PortAttributes OutputAttributes(mlir::func::FuncOp function) {
  Dictionaries dictionaries;
  function.getAllResultAttrs(dictionaries);
  return PortAttributes(dictionaries.begin(), dictionaries.end());
}

void SetInputAttributes(mlir::func::FuncOp function, const PortAttributes& attributes) {
  function.setAllArgAttrs(ToDictionaries(attributes, function.getContext()));
}

void SetOutputAttributes(mlir::func::FuncOp function, const PortAttributes& attributes) {
  function.setAllResultAttrs(ToDictionaries(attributes, function.getContext()));
}

}  // namespace graphcc
