// The ops that graphcc lowers.

#pragma once

#include "compiler/frontends/tensorflow/lowering/lowering.h"
#include "llvm/ADT/StringMap.h"

namespace graphcc::tf {

class Table {
 public:
  Table();

  const Lowering* Find(llvm::StringRef op) const { return rows_.lookup(op); }
  Strings SortedOps() const;

 private:
  llvm::StringMap<const Lowering*> rows_;
};

}  // namespace graphcc::tf
