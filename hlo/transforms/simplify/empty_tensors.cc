// Removes tensors without elements from every computation, so that no emitter has to think of them.
// An empty result is a constant. Each op that can turn an empty operand into a result with elements
// has a rule here that says what those are.

#include <cstdint>

#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "hlo/transforms/simplify/match.h"
#include "hlo/transforms/simplify/rules.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace graphcc::hlo::simplify {
namespace {

bool IsEmpty(Value x) {
  auto tensor = mlir::dyn_cast<mlir::RankedTensorType>(x.getType());
  return tensor && llvm::is_contained(tensor.getShape(), 0);
}

// Drawing no random numbers has no effect.
bool MakesOnlyEmptyTensors(Operation* op) {
  return op->getNumResults() > 0 && llvm::all_of(op->getResults(), IsEmpty) &&
         !mlir::isa<ConstantOp>(op) && (mlir::isa<RngOp>(op) || mlir::isMemoryEffectFree(op));
}

Values ZerosForResults(HloBuilder& b, Operation* op) {
  return llvm::map_to_vector(op->getResults(), [&](Value result) { return b.ZerosLike(result); });
}

bool SumsNoProducts(Operation* op) {
  return mlir::isa<DotGeneralOp, ConvolutionOp, chlo::RaggedDotOp>(op) &&
         llvm::any_of(op->getOperands(), IsEmpty);
}

// Fills each result of `op` with the scalar that corresponds to it.
Values Filled(HloBuilder& b, Operation* op, mlir::ValueRange scalars) {
  Values filled;
  for (const auto [result, scalar] : llvm::zip_equal(op->getResults(), scalars)) {
    filled.push_back(b.BroadcastLike(b.Convert(scalar, ElementTypeOf(result)), result));
  }
  return filled;
}

template <typename Op>
Values ReduceNothing(HloBuilder& b, Op op) {
  return IsEmpty(op.getInputs()[0]) ? Filled(b, op, op.getInitValues()) : Values();
}

Values SelectAndScatterNothing(HloBuilder& b, SelectAndScatterOp op) {
  return IsEmpty(op.getSource()) ? Filled(b, op, op.getInitValue()) : Values();
}

Values PadNothing(HloBuilder& b, PadOp op) {
  return IsEmpty(op.getOperand()) ? Filled(b, op, op.getPaddingValue()) : Values();
}

Value ConcatenateWithoutEmptyInputs(HloBuilder& b, ConcatenateOp op) {
  Values inputs(op.getInputs());
  llvm::erase_if(inputs, IsEmpty);
  if (inputs.size() == op.getInputs().size()) return {};
  return b.Concatenate(inputs, op.getDimension());
}

Value UpdateNothing(HloBuilder& /*b*/, DynamicUpdateSliceOp op) {
  return IsEmpty(op.getUpdate()) ? op.getOperand() : Value();
}

Values ScatterNothing(HloBuilder& b, ScatterOp op) {
  if (!IsEmpty(op.getUpdates()[0])) return {};
  Values results;
  for (const auto [input, result] : llvm::zip_equal(op.getInputs(), op.getResults())) {
    results.push_back(b.Convert(input, ElementTypeOf(result)));
  }
  return results;
}

// Index vectors without components start every window at the origin. The next two rules give the
// operand a leading unit dimension, and the vectors one component, zero, that indexes it.

Value WithLeadingUnit(HloBuilder& b, Value x) { return b.Reshape(x, Join(Dims{1}, ShapeOf(x))); }

Value ZeroIndices(HloBuilder& b, Value indices, int64_t index_vector_dim) {
  llvm::SmallVector<int64_t> shape(ShapeOf(indices));
  shape[index_vector_dim] = 1;
  return b.IntSplat(TensorTypeOf(indices).clone(shape), 0);
}

Value GatherWithEmptyIndexVectors(HloBuilder& b, GatherOp op) {
  if (!IsEmpty(op.getStartIndices())) return {};
  const GatherDimensionNumbersAttr old = op.getDimensionNumbers();
  const auto dimensions = GatherDimensionNumbersAttr::get(
      b.getContext(), old.getOffsetDims(), Join(Dims{0}, Shifted(old.getCollapsedSliceDims())),
      Shifted(old.getOperandBatchingDims()), old.getStartIndicesBatchingDims(), {0},
      old.getIndexVectorDim());
  const Value operand = WithLeadingUnit(b, op.getOperand());
  const Value indices = ZeroIndices(b, op.getStartIndices(), old.getIndexVectorDim());
  return b.create<GatherOp>(op.getType(), operand, indices, dimensions,
                            Join(Dims{1}, op.getSliceSizes()));
}

Values ScatterWithEmptyIndexVectors(HloBuilder& b, ScatterOp op) {
  if (!IsEmpty(op.getScatterIndices())) return {};
  const ScatterDimensionNumbersAttr old = op.getScatterDimensionNumbers();
  const auto dimensions = ScatterDimensionNumbersAttr::get(
      b.getContext(), old.getUpdateWindowDims(),
      Join(Dims{0}, Shifted(old.getInsertedWindowDims())), Shifted(old.getInputBatchingDims()),
      old.getScatterIndicesBatchingDims(), {0}, old.getIndexVectorDim());
  Values inputs;
  llvm::SmallVector<mlir::Type> types;
  for (const auto [input, result] : llvm::zip_equal(op.getInputs(), op.getResults())) {
    inputs.push_back(WithLeadingUnit(b, input));
    types.push_back(TensorTypeOf(result).clone(ShapeOf(inputs.back())));
  }
  const Value indices = ZeroIndices(b, op.getScatterIndices(), old.getIndexVectorDim());
  auto scatter = b.create<ScatterOp>(types, inputs, indices, op.getUpdates(), dimensions,
                                     op.getIndicesAreSorted(), op.getUniqueIndices());
  scatter.getUpdateComputation().takeBody(op.getUpdateComputation());
  return llvm::map_to_vector(scatter.getResults(), [&](Value result) {
    return b.Reshape(result, ShapeOf(result).drop_front());
  });
}

Value SizeOfStaticDimension(HloBuilder& b, GetDimensionSizeOp op) {
  return b.IntLike(op, ShapeOf(op.getOperand())[op.getDimension()]);
}

}  // namespace

void AddEmptyTensorRules(Rules& rules) {
  rules.Add(MakesOnlyEmptyTensors, ZerosForResults);
  rules.Add(SumsNoProducts, ZerosForResults);
  rules.Add(ReduceNothing<ReduceOp>);
  rules.Add(ReduceNothing<ReduceWindowOp>);
  rules.Add(SelectAndScatterNothing);
  rules.Add(PadNothing);
  rules.Add(ConcatenateWithoutEmptyInputs);
  rules.Add(UpdateNothing);
  rules.Add(ScatterNothing);
  rules.Add(GatherWithEmptyIndexVectors);
  rules.Add(ScatterWithEmptyIndexVectors);
  rules.Add(SizeOfStaticDimension);
}

}  // namespace graphcc::hlo::simplify
