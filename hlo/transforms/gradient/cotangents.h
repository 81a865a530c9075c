// The cotangents that the values of one block have been given so far. Zeros are not stored.

#pragma once

#include <tuple>

#include "hlo/builder/builder.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"

namespace graphcc::hlo::gradient {

using mlir::Value;
using Values = HloBuilder::Values;

class Cotangents {
 public:
  explicit Cotangents(HloBuilder& b) : b_(b) {}

  // A masked term is zero wherever a select did not choose `value`.
  void Add(Value value, Value term, bool is_masked = false);
  // Adds a term for the part that `slice` reads. Parts that lie side by side are concatenated.
  void AddToSlice(SliceOp slice, Value term);

  // Whether every term of `value` is masked.
  bool IsMasked(Value value) const;

  // Removes the sum of the terms. It is null if there are none.
  Value Take(Value value);
  Value TakeOrZeros(Value value);

  struct Part {
    SliceOp slice;
    Value term;
  };

 private:
  // A slice's starts, limits and strides.
  using Box = std::tuple<mlir::Attribute, mlir::Attribute, mlir::Attribute>;

  struct Terms {
    Value sum;
    llvm::MapVector<Box, Part> parts;
    bool are_masked = true;
  };

  HloBuilder& b_;
  llvm::DenseMap<Value, Terms> terms_;
};

}  // namespace graphcc::hlo::gradient
