#include "backends/common/kernel/distinct_fusions.h"

#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/OperationSupport.h"

namespace graphcc::codegen {
namespace {

using Equivalence = mlir::OperationEquivalence;

size_t HashOf(hlo::FusionOp fusion) {
  llvm::hash_code hash = llvm::hash_combine_range(fusion.getOperandTypes());
  for (mlir::Operation& op : *fusion.getBody()) {
    hash = llvm::hash_combine(
        hash, Equivalence::computeHash(&op, Equivalence::ignoreHashValue,
                                       Equivalence::ignoreHashValue, Equivalence::IgnoreLocations));
  }
  return hash;
}

}  // namespace

hlo::FusionOp DistinctFusions::Representative(hlo::FusionOp fusion) {
  const size_t hash = HashOf(fusion);
  for (hlo::FusionOp other :
       llvm::make_second_range(llvm::make_range(by_hash_.equal_range(hash)))) {
    if (other.getRowBlocksAttr() == fusion.getRowBlocksAttr() &&
        other.getUnrolled() == fusion.getUnrolled() &&
        Equivalence::isRegionEquivalentTo(&other.getComputation(), &fusion.getComputation(),
                                          Equivalence::IgnoreLocations)) {
      return other;
    }
  }
  by_hash_.emplace(hash, fusion);
  return fusion;
}

}  // namespace graphcc::codegen
