#pragma once

#include <cstddef>
#include <vector>

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace graphcc {

// A copy of the attributes of a function's arguments, to edit and store at once. FuncOp::setArgAttr
// makes the whole list anew for each change, and the context keeps every version.
class ArgumentAttributes {
 public:
  explicit ArgumentAttributes(mlir::func::FuncOp function) : function_(function) {
    for (unsigned i = 0; i < function.getNumArguments(); ++i) {
      lists_.emplace_back(function.getArgAttrDict(i));
    }
  }

  mlir::NamedAttrList& operator[](size_t argument) { return lists_[argument]; }

  void Store() {
    function_.setAllArgAttrs(llvm::map_to_vector(lists_, [&](const mlir::NamedAttrList& list) {
      return list.getDictionary(function_.getContext());
    }));
  }

 private:
  mlir::func::FuncOp function_;
  std::vector<mlir::NamedAttrList> lists_;
};

}  // namespace graphcc
