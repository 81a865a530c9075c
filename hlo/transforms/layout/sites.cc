#include "hlo/transforms/layout/sites.h"

#include <algorithm>
#include <utility>

#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/TypeSwitch.h"

namespace graphcc::hlo::layout {
namespace {

using mlir::Value;

Dims InSequence(Value x) { return Sequence(0, RankOf(x)); }

bool HasDimensions(Value x) { return IsTensor(x) && RankOf(x) > 0; }

void AddUse(Site& site, mlir::OpOperand& use, DimsRef labels) {
  if (HasDimensions(use.get())) site.ports.push_back({use.get(), &use, Dims(labels)});
}

void AddDefinition(Site& site, Value value, DimsRef labels) {
  if (HasDimensions(value)) site.ports.push_back({value, nullptr, Dims(labels)});
}

// For an op whose operands are labelled alike, as are its results.
Site Uniform(mlir::Operation* op, DimsRef operand_labels, DimsRef result_labels) {
  Site site = {.op = op};
  for (mlir::OpOperand& use : op->getOpOperands()) AddUse(site, use, operand_labels);
  for (const Value result : op->getResults()) AddDefinition(site, result, result_labels);
  return site;
}

// A label stands for the shortest runs of dimensions that hold the same elements on both sides.
Site SiteOf(ReshapeOp op) {
  const auto labels = [](DimsRef shape, DimsRef other) {
    Dims boundaries;
    for (size_t d = 1; d <= other.size(); ++d) boundaries.push_back(Product(other.take_front(d)));
    Dims labels;
    int64_t label = 0;
    for (auto [d, size] : llvm::enumerate(shape)) {
      const int64_t before = Product(shape.take_front(d));
      if (size != 1 && (before == 1 || llvm::is_contained(boundaries, before))) ++label;
      labels.push_back(label);
    }
    return labels;
  };
  const DimsRef from = ShapeOf(op.getOperand());
  return Uniform(op, labels(from, ShapeOf(op)), labels(ShapeOf(op), from));
}

Site SiteOf(BroadcastInDimOp op) {
  return Uniform(op, op.getBroadcastDimensions(), InSequence(op));
}

Site SiteOf(TransposeOp op) { return Uniform(op, InSequence(op), op.getPermutation()); }

Site SiteOf(ReduceOp op) {
  const Value input = op.getInputs().front();
  return Uniform(op, InSequence(input), DimensionsExcept(RankOf(input), op.getDimensions()));
}

// The labels are the batch, the spatial dimensions and the features, in that order.
Site SiteOf(ConvolutionOp op) {
  const ConvDimensionNumbersAttr dims = op.getDimensionNumbers();
  Site site = {.op = op};
  AddUse(site, op.getLhsMutable(), InversePermutation(dims.getInputToFeaturesLast()));
  AddDefinition(site, op, InversePermutation(dims.getOutputToFeaturesLast()));
  return site;
}

// The labels are the result's dimensions, and one more for the index vectors. A collapsed dimension
// goes with the first of those that replace it.
Site SiteOf(GatherOp op) {
  const GatherDimensionNumbersAttr dims = op.getDimensionNumbers();
  const int64_t spare = RankOf(op);
  const Dims batch = DimensionsExcept(RankOf(op), dims.getOffsetDims());
  Dims indices = batch;
  if (dims.getIndexVectorDim() < RankOf(op.getStartIndices())) {
    indices.insert(indices.begin() + dims.getIndexVectorDim(), spare);
  }
  Dims operand(RankOf(op.getOperand()), batch.empty() ? spare : batch.front());
  const Dims sliced = DimensionsExcept(std::ssize(operand), dims.getCollapsedSliceDims(),
                                       dims.getOperandBatchingDims());
  for (auto [d, label] : llvm::zip_equal(sliced, dims.getOffsetDims())) operand[d] = label;
  for (auto [d, paired] :
       llvm::zip_equal(dims.getOperandBatchingDims(), dims.getStartIndicesBatchingDims())) {
    operand[d] = indices[paired];
  }
  Site site = {.op = op};
  AddUse(site, op.getOperandMutable(), operand);
  AddUse(site, op.getStartIndicesMutable(), indices);
  AddDefinition(site, op, InSequence(op));
  return site;
}

bool KeepsDimensions(mlir::Operation* op) {
  return IsElementwise(op) || mlir::isa<ConcatenateOp, DynamicSliceOp, DynamicUpdateSliceOp, PadOp,
                                        ReduceWindowOp, ReverseOp, SliceOp>(op);
}

Site SiteOfComputation(mlir::Operation* op) {
  return llvm::TypeSwitch<mlir::Operation*, Site>(op)
      .Case<BroadcastInDimOp, ConvolutionOp, GatherOp, ReduceOp, ReshapeOp, TransposeOp>(
          [](auto typed) { return SiteOf(typed); })
      .Default([](mlir::Operation* other) -> Site {
        if (!KeepsDimensions(other)) return {};
        const Dims labels = InSequence(other->getResult(0));
        return Uniform(other, labels, labels);
      });
}

// Everything that stands for `result` of a while or a case.
Site SiteOfState(mlir::OpResult result) {
  Site site = {.op = result.getOwner()};
  if (!HasDimensions(result)) return site;
  const unsigned number = result.getResultNumber();
  const Dims labels = InSequence(result);
  const auto add_returned = [&](mlir::Region& region) {
    AddUse(site, region.front().getTerminator()->getOpOperand(number), labels);
  };
  if (auto loop = mlir::dyn_cast<WhileOp>(site.op)) {
    AddUse(site, loop->getOpOperand(number), labels);
    add_returned(loop.getBody());
    AddDefinition(site, loop.getCond().getArgument(number), labels);
    AddDefinition(site, loop.getBody().getArgument(number), labels);
  } else {
    llvm::for_each(site.op->getRegions(), add_returned);
  }
  AddDefinition(site, result, labels);
  return site;
}

}  // namespace

int64_t Port::size() const { return CountElements(value); }

Order Port::OrderUnder(DimsRef label_order) const {
  const Dims places = InversePermutation(label_order);
  Order order = InSequence(value);
  llvm::stable_sort(order,
                    [&](int64_t a, int64_t b) { return places[labels[a]] < places[labels[b]]; });
  return order;
}

Order Port::Wide(DimsRef order) const {
  return llvm::filter_to_vector(order, [&](int64_t d) { return ShapeOf(value)[d] != 1; });
}

std::optional<Order> Site::LabelOrderFor(const Port& port, DimsRef order) const {
  int64_t count = 0;
  for (const Port& other : ports) count = std::max(count, *llvm::max_element(other.labels) + 1);
  // A label stands where its wide dimensions do, or else where its unit dimensions do. Those may be
  // wide in other ports, so they never stand last.
  Dims places(count, -1);
  const Dims positions = InversePermutation(order);
  const Order wide = port.Wide(order);
  for (const int64_t d : Join(order, wide)) places[port.labels[d]] = positions[d];
  if (!wide.empty()) places[port.labels[wide.back()]] = std::ssize(order);
  Order label_order = Sequence(0, count);
  llvm::stable_sort(label_order, [&](int64_t a, int64_t b) { return places[a] < places[b]; });
  if (port.Wide(port.OrderUnder(label_order)) != wide) return std::nullopt;
  return label_order;
}

const Port& Site::LargestPort() const {
  return *llvm::max_element(ports,
                            [](const Port& a, const Port& b) { return a.size() < b.size(); });
}

std::vector<Site> FindSites(mlir::Operation* root) {
  std::vector<Site> sites;
  const auto add = [&](Site site) {
    const bool is_empty = llvm::any_of(site.ports, [](const Port& p) { return p.size() == 0; });
    if (!site.ports.empty() && !is_empty) sites.push_back(std::move(site));
  };
  root->walk([&](mlir::Operation* op) {
    if (!mlir::isa<CaseOp, WhileOp>(op)) return add(SiteOfComputation(op));
    for (const mlir::OpResult result : op->getResults()) add(SiteOfState(result));
  });
  return sites;
}

}  // namespace graphcc::hlo::layout
