#include "backends/common/kernel/distinct_fusions.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/OperationSupport.h"

namespace graphcc::codegen {
namespace {

using Equivalence = mlir::OperationEquivalence;

// Covers nested regions and the wiring too. Fusions that differed only there would all be compared
// with each other.
size_t HashOf(hlo::FusionOp fusion) {
  llvm::DenseMap<mlir::Value, size_t> numbers;
  const auto number = [&](mlir::Value value) {
    return numbers.try_emplace(value, numbers.size()).first->second;
  };
  llvm::for_each(fusion.getBody()->getArguments(), number);
  llvm::hash_code hash = llvm::hash_combine_range(fusion.getOperandTypes());
  fusion.getComputation().walk([&](mlir::Operation* op) {
    hash = llvm::hash_combine(
        hash, Equivalence::computeHash(op, Equivalence::ignoreHashValue,
                                       Equivalence::ignoreHashValue, Equivalence::IgnoreLocations));
    for (const mlir::Value operand : op->getOperands()) {
      hash = llvm::hash_combine(hash, number(operand));
    }
    llvm::for_each(op->getResults(), number);
  });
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
