#include "hlo/transforms/layout/reorder.h"

#include "hlo/builder/builder.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/TypeSwitch.h"

namespace graphcc::hlo::layout {
namespace {

using mlir::Value;

// The new orders of an op's tensors.
struct Orders {
  Order Of(const Port& port) const { return port.OrderUnder(label_order); }
  Order OfOperand(const mlir::OpOperand& use) const {
    const Port* port = llvm::find_if(site.ports, [&](const Port& p) { return p.use == &use; });
    return port == site.ports.end() ? Order() : Of(*port);
  }
  Order input() const { return OfOperand(site.op->getOpOperand(0)); }
  Order output() const { return site.ports.back().use ? Order() : Of(site.ports.back()); }

  const Site& site;
  const Order& label_order;
};

// The numbers that `dimensions` have once their tensor is in `order`.
Dims Renumber(DimsRef dimensions, DimsRef order) {
  return SelectDimensions(InversePermutation(order), dimensions);
}

Dims Sorted(Dims dimensions) {
  llvm::sort(dimensions);
  return dimensions;
}

void PermuteStarts(mlir::MutableOperandRange starts, DimsRef order) {
  const mlir::OperandRange old = starts;
  starts.assign(llvm::map_to_vector(order, [&](int64_t d) { return old[d]; }));
}

void Update(BroadcastInDimOp op, const Orders& orders) {
  op.setBroadcastDimensions(
      Renumber(SelectDimensions(op.getBroadcastDimensions(), orders.input()), orders.output()));
}

void Update(ConcatenateOp op, const Orders& orders) {
  op.setDimension(InversePermutation(orders.input())[op.getDimension()]);
}

void Update(ConvolutionOp op, const Orders& orders) {
  const ConvDimensionNumbersAttr old = op.getDimensionNumbers();
  const Dims in = InversePermutation(orders.input());
  const Dims out = InversePermutation(orders.output());
  op.setDimensionNumbersAttr(ConvDimensionNumbersAttr::get(
      op.getContext(), in[old.getInputBatchDimension()], in[old.getInputFeatureDimension()],
      SelectDimensions(in, old.getInputSpatialDimensions()), old.getKernelInputFeatureDimension(),
      old.getKernelOutputFeatureDimension(), old.getKernelSpatialDimensions(),
      out[old.getOutputBatchDimension()], out[old.getOutputFeatureDimension()],
      SelectDimensions(out, old.getOutputSpatialDimensions())));
}

void Update(DynamicSliceOp op, const Orders& orders) {
  op.setSliceSizes(SelectDimensions(op.getSliceSizes(), orders.input()));
  PermuteStarts(op.getStartIndicesMutable(), orders.input());
}

void Update(DynamicUpdateSliceOp op, const Orders& orders) {
  PermuteStarts(op.getStartIndicesMutable(), orders.input());
}

void Update(GatherOp op, const Orders& orders) {
  const GatherDimensionNumbersAttr old = op.getDimensionNumbers();
  const Order operand = orders.input();
  Order indices = orders.OfOperand(op.getStartIndicesMutable());
  indices.push_back(std::ssize(indices));  // Where the index vectors may be implied.
  const Dims batching = Renumber(old.getOperandBatchingDims(), operand);
  Dims pairs = Sequence(0, std::ssize(batching));
  llvm::sort(pairs, [&](int64_t a, int64_t b) { return batching[a] < batching[b]; });
  op.setDimensionNumbersAttr(GatherDimensionNumbersAttr::get(
      op.getContext(), Sorted(Renumber(old.getOffsetDims(), orders.output())),
      Sorted(Renumber(old.getCollapsedSliceDims(), operand)), SelectDimensions(batching, pairs),
      SelectDimensions(Renumber(old.getStartIndicesBatchingDims(), indices), pairs),
      Renumber(old.getStartIndexMap(), operand),
      InversePermutation(indices)[old.getIndexVectorDim()]));
  op.setSliceSizes(SelectDimensions(op.getSliceSizes(), operand));
  op.removeIndicesAreSortedAttr();
}

void Update(PadOp op, const Orders& orders) {
  op.setEdgePaddingLow(SelectDimensions(op.getEdgePaddingLow(), orders.input()));
  op.setEdgePaddingHigh(SelectDimensions(op.getEdgePaddingHigh(), orders.input()));
  op.setInteriorPadding(SelectDimensions(op.getInteriorPadding(), orders.input()));
}

void Update(ReduceOp op, const Orders& orders) {
  op.setDimensions(Sorted(Renumber(op.getDimensions(), orders.input())));
}

void Update(ReduceWindowOp op, const Orders& orders) {
  const Window window = op.getWindow();
  const Order order = orders.input();
  op.setWindowDimensions(SelectDimensions(window.sizes, order));
  op.setWindowStrides(SelectDimensions(window.strides, order));
  op.setBaseDilations(SelectDimensions(window.base_dilations, order));
  op.setWindowDilations(SelectDimensions(window.window_dilations, order));
  Dims padding;
  for (const int64_t d : order) padding.append({window.padding_low[d], window.padding_high[d]});
  const auto type = mlir::RankedTensorType::get({window.rank(), 2}, mlir::Builder(op).getI64Type());
  op.setPaddingAttr(mlir::DenseIntElementsAttr::get(type, DimsRef(padding)));
}

void Update(ReverseOp op, const Orders& orders) {
  op.setDimensions(Renumber(op.getDimensions(), orders.input()));
}

void Update(SliceOp op, const Orders& orders) {
  op.setStartIndices(SelectDimensions(op.getStartIndices(), orders.input()));
  op.setLimitIndices(SelectDimensions(op.getLimitIndices(), orders.input()));
  op.setStrides(SelectDimensions(op.getStrides(), orders.input()));
}

// A reducer that picks one of equal elements, as that of a pool's gradient does, should go on
// picking the same one.
bool WouldReorderTerms(const Orders& orders) {
  mlir::Operation* op = orders.site.op;
  if (!mlir::isa<ReduceOp, ReduceWindowOp>(op)) return false;
  mlir::Operation* reducer = MatchSimpleReducer(op->getRegion(0));
  if (reducer != nullptr && reducer->hasTrait<mlir::OpTrait::IsCommutative>()) return false;
  return !llvm::is_sorted(llvm::filter_to_vector(orders.input(), [&](int64_t d) {
    auto reduce = mlir::dyn_cast<ReduceOp>(op);
    return reduce ? llvm::is_contained(reduce.getDimensions(), d)
                  : mlir::cast<ReduceWindowOp>(op).getWindowDimensions()[d] > 1;
  }));
}

void TransposeUse(mlir::OpOperand& use, DimsRef order) {
  use.set(HloBuilder(use.getOwner()).Transpose(use.get(), order));
}

void TransposeDefinition(Value value, DimsRef order) {
  if (llvm::is_sorted(order)) return;
  value.setType(TensorTypeOf(value).clone(SelectDimensions(ShapeOf(value), order)));
  HloBuilder b(value.getLoc());
  b.setInsertionPointAfterValue(value);
  const Value restored = b.Transpose(value, InversePermutation(order));
  value.replaceAllUsesExcept(restored, restored.getDefiningOp());
}

}  // namespace

void Reorder(const Site& site, const Order& label_order) {
  const Orders orders = {site, label_order};
  const auto stays = [&](const Port& port) { return llvm::is_sorted(orders.Of(port)); };
  // A transpose merges with those that its neighbours put around it.
  if (mlir::isa<TransposeOp>(site.op) || llvm::all_of(site.ports, stays)) return;
  if (WouldReorderTerms(orders)) return;
  llvm::TypeSwitch<mlir::Operation*>(site.op)
      .Case<BroadcastInDimOp, ConcatenateOp, ConvolutionOp, DynamicSliceOp, DynamicUpdateSliceOp,
            GatherOp, PadOp, ReduceOp, ReduceWindowOp, ReverseOp, SliceOp>(
          [&](auto op) { Update(op, orders); });
  for (const Port& port : site.ports) {
    port.use ? TransposeUse(*port.use, orders.Of(port))
             : TransposeDefinition(port.value, orders.Of(port));
  }
}

}  // namespace graphcc::hlo::layout
