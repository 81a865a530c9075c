#include "compiler/frontends/tensorflow/lowering/table.h"

#include "compiler/frontends/tensorflow/lowering/control/families.h"

namespace graphcc::tf {
namespace {

using Family = llvm::ArrayRef<Lowering> (*)();

constexpr Family kFamilies[] = {
    BranchLowerings,
    ListLowerings,
    LoopLowerings,
    PlumbingLowerings,
};

}  // namespace

Table::Table() {
  for (const Family family : kFamilies) {
    for (const Lowering& row : family()) {
      if (!rows_.try_emplace(row.op, &row).second) {
        llvm::reportFatalInternalError("two lowerings for " + row.op);
      }
    }
  }
}

Strings Table::SortedOps() const {
  Strings ops;
  for (const auto& row : rows_) ops.push_back(row.first().str());
  llvm::sort(ops);
  return ops;
}

}  // namespace graphcc::tf
