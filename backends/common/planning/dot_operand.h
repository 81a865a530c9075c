// One side of a dot, for the passes that prepare dots for a backend's kernels.

#pragma once

#include <cstdint>

#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/ops.h"

namespace graphcc::codegen {

// A value, and the part that each of its dimensions plays.
struct DotOperand {
  static DotOperand Lhs(hlo::DotGeneralOp op);
  static DotOperand Rhs(hlo::DotGeneralOp op);

  hlo::Dims Sizes(const hlo::Dims& dimensions) const {
    return hlo::SelectDimensions(hlo::ShapeOf(value), dimensions);
  }
  int64_t Count(const hlo::Dims& dimensions) const { return hlo::Product(Sizes(dimensions)); }

  // Whether consecutive elements in memory lie along one of `dimensions`.
  bool RunsAlong(const hlo::Dims& dimensions) const;

  bool IsConstant() const { return value.getDefiningOp<hlo::ConstantOp>() != nullptr; }
  bool IsWindowed() const;

  // Transposed to [batch..., free..., contracting...].
  DotOperand WithDepthLast(hlo::HloBuilder& b) const;

  mlir::Value value;
  hlo::Dims batch;
  hlo::Dims contracting;
  hlo::Dims free;
};

// Orders the contracting dimensions as they lie in `lhs`. A window's order already follows memory.
void FollowMemoryOfLhs(DotOperand& lhs, DotOperand& rhs);

// Whether the result is about to be transposed so that its rows run along the left operand's.
bool IsWantedTransposed(hlo::DotGeneralOp op);

// The result of `op`, from the `product` of its operands in the other order.
mlir::Value UndoSwap(hlo::HloBuilder& b, hlo::DotGeneralOp op, mlir::Value product);

// Whether the model forbids rounding the operands to a shorter format.
bool AsksForFullPrecision(hlo::DotGeneralOp op);

}  // namespace graphcc::codegen
