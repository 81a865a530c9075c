// Reductions, running totals and rankings. Dimensions are distinct and counted from the front.

#pragma once

#include <cstdint>

#include "hlo/builder/builder.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace graphcc::hlo {

// The scalars that nothing else of a real type is below or above: infinite where the type allows.
mlir::Value LowestValue(HloBuilder& b, mlir::Type element);
mlir::Value HighestValue(HloBuilder& b, mlir::Type element);

// Each of these drops `dimensions`.
mlir::Value ReduceMax(HloBuilder& b, mlir::Value x, llvm::ArrayRef<int64_t> dimensions);
mlir::Value ReduceMin(HloBuilder& b, mlir::Value x, llvm::ArrayRef<int64_t> dimensions);
mlir::Value ReduceProduct(HloBuilder& b, mlir::Value x, llvm::ArrayRef<int64_t> dimensions);
// Sums in at least f32, or in 64-bit integers, and rounds once. An integer mean is truncated.
mlir::Value ReduceMean(HloBuilder& b, mlir::Value x, llvm::ArrayRef<int64_t> dimensions);
// Of floats. Neither overflows nor underflows where the result does not.
mlir::Value ReduceLogSumExp(HloBuilder& b, mlir::Value x, llvm::ArrayRef<int64_t> dimensions);

// The shape of a reduction that keeps its dimensions, with size 1.
llvm::SmallVector<int64_t> KeptShape(llvm::ArrayRef<int64_t> shape,
                                     llvm::ArrayRef<int64_t> dimensions);

// `x` as f32 if it is a narrower float, for formulas that should round only once.
mlir::Value AtLeastF32(HloBuilder& b, mlir::Value x);

enum class Extreme : uint8_t { kMax, kMin };
enum class Tie : uint8_t { kFirst, kLast };

// The i64 index of an extreme along `dimension`, which is dropped and must not be empty. NaN wins
// either way, as in NumPy.
mlir::Value ArgExtreme(HloBuilder& b, mlir::Value x, int64_t dimension, Extreme extreme,
                       Tie tie = Tie::kFirst);

struct Ranking {
  mlir::Value values;
  mlir::Value indices;  // i64
};
// The `k` most extreme elements along `dimension`, in order, with NaN above every number. Equal
// elements keep their order.
Ranking TopK(HloBuilder& b, mlir::Value x, int64_t dimension, int64_t k, Extreme extreme);

struct Accumulation {
  int64_t dimension = 0;
  bool exclusive = false;  // An element does not count toward its own total.
  bool reverse = false;
};
// Running totals under an associative `combine`, of which the scalar `identity` is the identity.
mlir::Value Accumulate(HloBuilder& b, mlir::Value x, mlir::Value identity, Accumulation how,
                       llvm::function_ref<mlir::Value(mlir::Value, mlir::Value)> combine);

}  // namespace graphcc::hlo
