// What a kernel asks of a value, and how that changes on the way from an op to its operands.

#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>

#include "hlo/analysis/index_maps.h"
#include "hlo/ir/ops.h"

namespace graphcc::codegen {

// How often a kernel asks for the same element.
enum class Frequency : uint8_t {
  kOnce,
  kInTiles,  // Once for each tile of a product that needs it.
  kRepeatedly,
  kInMatrixLoop,  // Where one more instruction would cost as much as the product itself.
};

// Which of a value's elements a kernel asks for, over all its work.
enum class Coverage : uint8_t {
  kUnknown,
  kEachOnce,
  kInRuns,       // Each once, to give one element of the root. Whole vectors stay whole.
  kInRootOrder,  // Each once, to give the root's element at the same offset.
};

struct Demand {
  auto operator<=>(const Demand&) const = default;

  size_t kernel;
  hlo::Coordinates at;
  Frequency frequency;
  Coverage coverage;
  // A pad computes its operand under a condition, and so shares none of that work. This numbers the
  // nearest such pad.
  int64_t guard = 0;
};

// `reader` owns the operand, or a region that captures it.
Frequency FrequencyOfRead(mlir::OpOperand& operand, mlir::Operation* reader);
Coverage CoverageOfRead(mlir::OpOperand& operand, mlir::Operation* reader, const Demand& demand);

// Whether each element of the result needs only those at the same offset.
bool KeepsOrder(mlir::Operation* op);

// Whether neighbours in the result are neighbours in the operand, a fixed step apart.
bool KeepsRows(mlir::Operation* op);

// Whether no vector straddles two rows, on most targets.
bool HasWholeVectors(mlir::Value value);

}  // namespace graphcc::codegen
