#include "compiler/frontends/tensorflow/lowering/control/state.h"

#include "compiler/frontends/tensorflow/lowering/compounds.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphcc::tf {

Value PackState(const Site& site, mlir::ValueRange values, size_t cell_count) {
  Values parts = values;
  llvm::append_range(parts, llvm::ArrayRef(site.importer.cells).take_front(cell_count));
  return Compound(site.b, parts);
}

Values UnpackState(const Site& site, Value state, size_t cell_count) {
  site.importer.cells = PartsOf(state).take_back(cell_count);
  return PartsOf(state).drop_back(cell_count);
}

FailureOr<Value> CallOnState(const Site& site, llvm::StringRef function, Value state,
                             size_t cell_count) {
  const Lowered results = site.importer.Call(site, function, UnpackState(site, state, cell_count));
  if (failed(results)) return mlir::failure();
  for (const Value leaf : LeavesOf(Compound(site.b, *results))) {
    const Value* cell = site.importer.CellOf(leaf);
    if (cell != nullptr && cell >= site.importer.cells.begin() + cell_count) {
      return site.Error() << "hands out a resource that '" << function << "' has made";
    }
  }
  return PackState(site, *results, cell_count);
}

// They are not erased, since the evaluator remembers values by their addresses.
void EvictCompounds(mlir::Operation* op) {
  for (mlir::Region& region : op->getRegions()) {
    for (auto cast :
         llvm::make_early_inc_range(region.front().getOps<mlir::UnrealizedConversionCastOp>())) {
      cast->setOperands({});
      cast->moveBefore(op);
    }
  }
}

std::string DescribeDifference(mlir::Type first, mlir::Type second) {
  const auto one = mlir::cast<mlir::TupleType>(first).getTypes();
  const auto other = mlir::cast<mlir::TupleType>(second).getTypes();
  if (one.size() == other.size()) {
    for (const auto [left, right] : llvm::zip_equal(one, other)) {
      if (Unify(left, right)) continue;
      const bool read_alike = DescribeType(left) == DescribeType(right);
      return DescribeType(left) + " and " +
             (read_alike ? "one of another size" : DescribeType(right));
    }
  }
  return "different numbers of values";
}

}  // namespace graphcc::tf
