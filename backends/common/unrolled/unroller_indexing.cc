// Slices and updates. Indices that are known by now only pick nodes. Any others go through memory:
// the tensor's own buffer if it has one, and otherwise a copy on the stack.

#include <utility>

#include "backends/common/unrolled/unroller.h"
#include "hlo/analysis/index_maps.h"

namespace graphcc::codegen {
namespace {

using hlo::Coordinates;
using hlo::DimsRef;
using hlo::Index;
using hlo::ShapeOf;
using mlir::Value;

bool AreKnown(llvm::ArrayRef<Index> offsets) {
  return llvm::all_of(offsets, [](const Index& offset) { return offset.terms().empty(); });
}

}  // namespace

Unroller::Offsets Unroller::InOrder(int64_t count) {
  const auto offsets = llvm::seq(count);
  return {offsets.begin(), offsets.end()};
}

Unroller::Offsets Unroller::MapOffsets(DimsRef shape, DimsRef source_shape,
                                       llvm::function_ref<Coordinates(Coordinates)> map) {
  Offsets offsets;
  hlo::ForEachIndex(shape, [&](DimsRef at) {
    offsets.push_back(Linearize(map({at.begin(), at.end()}), source_shape));
  });
  return offsets;
}

bool Unroller::IsInPlace(const Tensor& tensor) const {
  return tensor.buffer != kNone && graph_.buffers()[tensor.buffer].changes;
}

Nodes Unroller::Elements(Value value) {
  const Tensor& tensor = tensors_.at(value);
  if (tensor.buffer == kNone) return tensor.nodes;
  return graph_.Load(tensor.buffer, ShapeOf(value), InOrder(hlo::Product(ShapeOf(value))));
}

// The copy is valid until the next one of this element type is made.
Unroller::Tensor Unroller::Spill(mlir::Type element, const Nodes& nodes, DimsRef shape) {
  const auto [entry, is_new] = stack_.try_emplace(element, graph_.buffers().size());
  if (is_new) graph_.buffers().push_back({element, 0, /*changes=*/true});
  int64_t& size = graph_.buffers()[entry->second].size;
  size = std::max<int64_t>(size, std::ssize(nodes));
  graph_.Store(entry->second, shape, InOrder(std::ssize(nodes)), nodes);
  return {.buffer = entry->second};
}

Nodes Unroller::Read(Value value, const Tensor& tensor, DimsRef shape, const Offsets& offsets) {
  if (tensor.buffer != kNone) return graph_.Load(tensor.buffer, shape, offsets);
  if (!AreKnown(offsets)) {
    const Tensor copy = Spill(hlo::ElementTypeOf(value), tensor.nodes, ShapeOf(value));
    return graph_.Load(copy.buffer, shape, offsets);
  }
  return llvm::map_to_vector<8>(offsets,
                                [&](const Index& at) { return tensor.nodes[at.constant()]; });
}

void Unroller::Write(Tensor& tensor, DimsRef shape, const Offsets& offsets, const Nodes& values) {
  if (tensor.buffer != kNone) return graph_.Store(tensor.buffer, shape, offsets, values);
  for (auto [at, value] : llvm::zip_equal(offsets, values)) tensor.nodes[at.constant()] = value;
}

void Unroller::Update(Value result, Value operand, bool at_known_offsets,
                      llvm::function_ref<void(Tensor&)> change) {
  Tensor tensor = tensors_.at(operand);
  const bool is_in_place = IsInPlace(tensor);
  if (!is_in_place) tensor = {Elements(operand)};
  const bool is_spilled = !is_in_place && !at_known_offsets;
  if (is_spilled) tensor = Spill(hlo::ElementTypeOf(operand), tensor.nodes, ShapeOf(operand));
  change(tensor);
  tensors_[result] = std::move(tensor);
  if (is_spilled) Define(result, Tensor{Elements(result)});
}

// Clamps `start` to between 0 and `limit`. The condition that this changes nothing joins `fits`.
Index Unroller::Start(NodeId start, int64_t limit, NodeId* fits) {
  mlir::Builder builder(graph_[start].element.getContext());
  const mlir::Type index = builder.getI64Type();
  const auto convert = [&](NodeId x, mlir::Type type) {
    const mlir::Type from = graph_[x].element;
    return from == type ? x : graph_.ApplyToScalars(functions_.Convert(from, type), {x});
  };
  const bool is_signed = hlo::IsSignedInteger(graph_[start].element);
  const mlir::Type wide = is_signed ? index : builder.getIntegerType(64, /*isSigned=*/false);
  start = convert(start, wide);
  NodeId clamped =
      graph_.ApplyToScalars(functions_.Binary<hlo::MaxOp>(wide), {start, graph_.Integer(wide, 0)});
  clamped = graph_.ApplyToScalars(functions_.Binary<hlo::MinOp>(wide),
                                  {clamped, graph_.Integer(wide, limit)});
  if (fits != nullptr && clamped != start) {
    const NodeId is_same = graph_.ApplyToScalars(functions_.Equal(wide), {clamped, start});
    *fits =
        graph_.ApplyToScalars(functions_.Binary<hlo::AndOp>(builder.getI1Type()), {*fits, is_same});
  }
  clamped = convert(clamped, index);
  if (graph_.IsConstant(clamped)) return static_cast<int64_t>(graph_[clamped].bits);
  return limit == 0 ? 0 : Index::Variable(clamped, {0, limit});
}

Unroller::Offsets Unroller::SliceOffsets(Value whole, DimsRef sizes, mlir::ValueRange starts) {
  Coordinates origin;
  for (auto [start, size, taken] : llvm::zip_equal(starts, ShapeOf(whole), sizes)) {
    origin.push_back(Start(Elements(start)[0], size - taken));
  }
  return MapOffsets(sizes, ShapeOf(whole), [&](Coordinates at) {
    for (auto [place, start] : llvm::zip_equal(at, origin)) place = place + start;
    return at;
  });
}

Nodes Unroller::Compute(hlo::DynamicSliceOp op) {
  const Offsets offsets = SliceOffsets(op.getOperand(), ShapeOf(op), op.getStartIndices());
  return Read(op.getOperand(), tensors_.at(op.getOperand()), ShapeOf(op), offsets);
}

Nodes Unroller::Compute(hlo::GatherOp op) {
  const Nodes starts = Elements(op.getStartIndices());
  llvm::DenseMap<std::pair<NodeId, int64_t>, Index> clamped;
  const auto read_start = [&](const Coordinates& at, int64_t limit) {
    const NodeId start = starts[Linearize(at, ShapeOf(op.getStartIndices())).constant()];
    if (!clamped.contains({start, limit})) clamped[{start, limit}] = Start(start, limit);
    return clamped.at({start, limit});
  };
  const hlo::SliceMap map(op);
  const Offsets offsets = MapOffsets(ShapeOf(op), ShapeOf(op.getOperand()),
                                     [&](const auto& at) { return map.Locate(at, read_start); });
  return Read(op.getOperand(), tensors_.at(op.getOperand()), ShapeOf(op), offsets);
}

void Unroller::Evaluate(hlo::DynamicUpdateSliceOp op) {
  const DimsRef shape = ShapeOf(op.getUpdate());
  const Offsets offsets = SliceOffsets(op, shape, op.getStartIndices());
  Update(op, op.getOperand(), AreKnown(offsets),
         [&](Tensor& tensor) { Write(tensor, shape, offsets, Elements(op.getUpdate())); });
}

// Windows may overlap, so they are applied one by one. One that does not fit changes nothing.
void Unroller::Evaluate(hlo::ScatterOp op) {
  const Value input = op.getInputs().front();
  const Value updates = op.getUpdates().front();
  const Nodes starts = Elements(op.getScatterIndices());
  hlo::Dims origins(ShapeOf(updates));
  hlo::Dims window(origins.size(), 1);
  for (const int64_t d : op.getScatterDimensionNumbers().getUpdateWindowDims()) {
    std::swap(origins[d], window[d]);
  }

  const auto apply_window = [&](Tensor& tensor, DimsRef origin) {
    const auto shifted = [&](Coordinates at) {
      for (auto [place, start] : llvm::zip_equal(at, origin)) place = place + start;
      return at;
    };
    NodeId fits = graph_.Integer(mlir::IntegerType::get(op.getContext(), 1), 1);
    const auto locate = [&](const Coordinates& at, NodeId* check) {
      return hlo::SliceMap(op).Locate(shifted(at), [&](const Coordinates& start, int64_t limit) {
        return Start(starts[Linearize(start, ShapeOf(op.getScatterIndices())).constant()], limit,
                     check);
      });
    };
    locate(Coordinates(window.size()), &fits);
    const Offsets offsets =
        MapOffsets(window, ShapeOf(input), [&](const auto& at) { return locate(at, nullptr); });
    const Nodes old = Read(input, tensor, window, offsets);
    const Nodes update =
        Read(updates, tensors_.at(updates), window, MapOffsets(window, ShapeOf(updates), shifted));
    const Nodes combined = Apply(op.getUpdateComputation(), window, {old, update})[0];
    Write(tensor, window, offsets,
          graph_.Apply(functions_.Select(hlo::ElementTypeOf(input)), window,
                       {Nodes{fits}, combined, old}));
  };
  const bool is_known = llvm::all_of(starts, [&](NodeId id) { return graph_.IsConstant(id); });
  Update(op.getResult(0), input, is_known, [&](Tensor& tensor) {
    hlo::ForEachIndex(origins, [&](DimsRef origin) { apply_window(tensor, origin); });
  });
}

}  // namespace graphcc::codegen
