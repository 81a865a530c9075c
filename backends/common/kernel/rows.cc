#include "backends/common/kernel/rows.h"

#include "hlo/ir/dims.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::codegen {

using hlo::Coordinates;
using hlo::Index;

int64_t Rows::length() const { return hlo::Product(shape.take_back(merged)); }

Coordinates Rows::At(Coordinates outer, const Index& along) const {
  llvm::append_range(outer, Delinearize(along, shape.take_back(merged)));
  return outer;
}

std::vector<hlo::Access> AccessesAlong(const Rows& rows, AccessesAt accesses_at) {
  hlo::Unknowns unknowns;
  return accesses_at(rows.At(unknowns.Inside(rows.outer_shape()), Index::Lanes(rows.length())),
                     unknowns);
}

Rows ChooseRows(llvm::ArrayRef<int64_t> shape, AccessesAt accesses_at) {
  Rows rows = {shape, 0};
  while (rows.merged < shape.size()) {
    const Rows longer = {shape, rows.merged + 1};
    const auto is_even = [](const hlo::Access& access) {
      return access.index.LaneStride().has_value();
    };
    if (rows.length() > 1 && longer.length() > rows.length() &&
        !llvm::all_of(AccessesAlong(longer, accesses_at), is_even)) {
      break;
    }
    rows = longer;
  }
  return rows;
}

}  // namespace graphcc::codegen
