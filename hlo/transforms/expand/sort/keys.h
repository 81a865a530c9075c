// Finds the keys by which a comparator sorts, and turns them into integers.

#pragma once

#include <optional>
#include <vector>

#include "hlo/ir/ops.h"
#include "hlo/transforms/expand/expr/expr.h"

namespace graphcc::hlo::sort {

struct Key {
  mlir::Value value;  // In the comparator, where it is computed from the first of the two elements.
  bool is_descending;
  bool is_total;  // Tells -0 from +0.
};

// The most significant key first, if `comparator` is a lexicographic order.
std::optional<std::vector<Key>> MatchKeys(mlir::Region& comparator);

// The keys of all elements of `inputs`. Those that compare equal have equal bits.
std::vector<Expr> ComputeKeys(HloBuilder& b, mlir::Region& comparator, llvm::ArrayRef<Key> keys,
                              mlir::ValueRange inputs);

// If `key` is always either the element itself or one of some constants, builds those as scalars.
std::optional<HloBuilder::Values> FindSubstitutes(HloBuilder& b, const Key& key);

// Unsigned integers that ascend as `x` does in total order, or as it descends.
Expr Encode(Expr x, bool is_descending);

// The inverse, for the element types that allow one.
bool CanDecode(mlir::Type element);
Expr Decode(Expr code, bool is_descending, mlir::Type element);

}  // namespace graphcc::hlo::sort
