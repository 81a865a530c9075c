#include "backends/common/algorithms/tuples.h"

#include "llvm/ADT/STLExtras.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace graphcc::codegen {

namespace arith = mlir::arith;

void OrderTuples(KernelBuilder& b, Values& x, Values& y) {
  const auto compare = [&](arith::CmpIPredicate predicate, size_t i) -> mlir::Value {
    return b.create<arith::CmpIOp>(predicate, x[i], y[i]);
  };
  mlir::Value swaps = compare(arith::CmpIPredicate::sgt, x.size() - 1);
  for (const size_t i : llvm::reverse(llvm::seq(x.size() - 1))) {
    swaps = b.create<arith::OrIOp>(compare(arith::CmpIPredicate::sgt, i),
                                   b.And(compare(arith::CmpIPredicate::eq, i), swaps));
  }
  for (auto [first, second] : llvm::zip_equal(x, y)) {
    const mlir::Value least = b.create<arith::SelectOp>(swaps, second, first);
    second = b.create<arith::SelectOp>(swaps, first, second);
    first = least;
  }
}

}  // namespace graphcc::codegen
