// The meaning of each op that is not element-wise, grouped by the file that defines it.

#pragma once

#include "hlo/evaluator/interpreter.h"
#include "hlo/ir/plan_ops.h"
#include "hlo/literal/literal.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace graphcc::hlo::eval {

// Compute is given the values of all of the op's operands. The op's results are not empty.

// shape_ops.cc
Literal Compute(ConstantOp op, LiteralsRef operands);
Literal Compute(IotaOp op, LiteralsRef operands);
Literal Compute(BitcastConvertOp op, LiteralsRef operands);
Literal Compute(BroadcastInDimOp op, LiteralsRef operands);
Literal Compute(ReshapeOp op, LiteralsRef operands);
Literal Compute(TransposeOp op, LiteralsRef operands);
Literal Compute(ReverseOp op, LiteralsRef operands);
Literal Compute(SliceOp op, LiteralsRef operands);
Literal Compute(ConcatenateOp op, LiteralsRef operands);
Literal Compute(PadOp op, LiteralsRef operands);
Literal Compute(GetDimensionSizeOp op, LiteralsRef operands);

// indexing_ops.cc
Literal Compute(DynamicSliceOp op, LiteralsRef operands);
Literal Compute(DynamicUpdateSliceOp op, LiteralsRef operands);
Literal Compute(GatherOp op, LiteralsRef operands);
Literals Compute(ScatterOp op, LiteralsRef operands, Interpreter& interpreter);

// contraction_ops.cc
Literal Compute(DotGeneralOp op, LiteralsRef operands);
Literal Compute(ConvolutionOp op, LiteralsRef operands);

// fourier_ops.cc
Literals Compute(DftOp op, LiteralsRef operands);

// reduction_ops.cc
Literals Compute(ReduceOp op, LiteralsRef operands, Interpreter& interpreter);
Literals Compute(ReduceWindowOp op, LiteralsRef operands, Interpreter& interpreter);
Literals Compute(SelectAndScatterOp op, LiteralsRef operands, Interpreter& interpreter);
Literals Compute(SortOp op, LiteralsRef operands, Interpreter& interpreter);
Literals Compute(MapOp op, LiteralsRef operands, Interpreter& interpreter);

// control_ops.cc
using Outcome = mlir::FailureOr<Literals>;
Outcome Execute(mlir::func::CallOp op, LiteralsRef operands, Interpreter& interpreter);
Outcome Execute(CompositeOp op, LiteralsRef operands, Interpreter& interpreter);
Outcome Execute(IfOp op, LiteralsRef operands, Interpreter& interpreter);
Outcome Execute(CaseOp op, LiteralsRef operands, Interpreter& interpreter);
Outcome Execute(WhileOp op, LiteralsRef operands, Interpreter& interpreter);
Outcome Execute(GetTupleElementOp op, LiteralsRef operands, Interpreter& interpreter);

}  // namespace graphcc::hlo::eval
