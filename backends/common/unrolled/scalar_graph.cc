#include "backends/common/unrolled/scalar_graph.h"

#include <algorithm>
#include <array>
#include <utility>

#include "backends/common/unrolled/identities.h"
#include "llvm/Support/SaveAndRestore.h"

namespace graphcc::codegen {

using enum Node::Kind;

NodeId ScalarGraph::Add(Node node) {
  for (const NodeId operand : node.operands) {
    node.ready = std::max(node.ready, nodes_[operand].ready);
  }
  if (node.function != nullptr) node.ready += node.function->instructions;
  nodes_.push_back(std::move(node));
  return size() - 1;
}

NodeId ScalarGraph::Share(const Key& key, Node node) {
  if (const NodeId* known = shared_.Find(key)) return *known;
  const NodeId id = Add(std::move(node));
  shared_.Insert(key, id);
  return id;
}

NodeId ScalarGraph::Constant(mlir::Type element, hlo::Scalar value) {
  const auto width = static_cast<unsigned>(hlo::BitWidth(element));
  Node node = {.kind = kConstant,
               .element = element,
               .bits = value.bits & llvm::maskTrailingOnes<uint64_t>(width)};
  if (hlo::IsSignedInteger(element)) {
    const int64_t number = llvm::SignExtend64(node.bits, width);
    node.range = {number, number};
  }
  return Share({element.getAsOpaquePointer(), node.bits, kNone, kNone, kNone}, node);
}

NodeId ScalarGraph::Simplified(Node node) {
  std::array<NodeId, 3> operands = {kNone, kNone, kNone};
  llvm::copy(node.operands, operands.begin());
  if (llvm::all_of(node.operands, [&](NodeId id) { return IsConstant(id); })) {
    const auto scalar = [&](NodeId id) { return hlo::Scalar{id == kNone ? 0 : nodes_[id].bits}; };
    return Constant(node.element, node.function->fold(scalar(operands[0]), scalar(operands[1]),
                                                      scalar(operands[2])));
  }
  if (const NodeId same = FindSimplerNode(*this, node); same != kNone) return same;
  node.range = InferRange(*this, node);
  return Share({node.function, 0, operands[0], operands[1], operands[2]}, node);
}

Nodes ScalarGraph::Apply(const ScalarFunction& function, hlo::DimsRef shape,
                         llvm::ArrayRef<Nodes> operands) {
  const NodeId first_new = size();
  const mlir::Type element = function.result();
  Nodes results(hlo::Product(shape));
  for (auto [i, result] : llvm::enumerate(results)) {
    Node node = {.kind = kApply, .element = element, .function = &function};
    for (const Nodes& operand : operands) {
      node.operands.push_back(operand[operand.size() == 1 ? 0 : i]);
    }
    result = Simplified(std::move(node));
  }
  ComputeBatch(shape, results, first_new);
  return results;
}

NodeId ScalarGraph::ApplyToScalars(const ScalarFunction& function,
                                   llvm::ArrayRef<NodeId> operands) {
  return Apply(function, {}, llvm::map_to_vector(operands, [](NodeId id) { return Nodes{id}; }))[0];
}

void ScalarGraph::Accumulate(llvm::function_ref<void()> body) {
  const size_t first = batches_.size();
  body();
  // A processor overlaps only short chains by itself, so long ones advance in turns.
  constexpr size_t kLongestChain = 17;
  constexpr size_t kTurn = 8;
  const size_t count = batches_.size() - first;
  for (size_t i = 1; i < count; ++i) {
    batches_[first + i - 1].is_partial = count <= kLongestChain || i % kTurn != 0;
  }
}

NodeId ScalarGraph::VariablePart(const hlo::Index& offset) {
  NodeId sum = kNone;
  for (const auto& [atom, factor] : offset.terms()) {
    auto term = static_cast<NodeId>(atom->id);
    const mlir::Type type = nodes_[term].element;
    term = ApplyToScalars(functions_.Binary<hlo::MulOp>(type), {term, Integer(type, factor)});
    sum = sum == kNone ? term : ApplyToScalars(functions_.Binary<hlo::AddOp>(type), {sum, term});
  }
  return sum;
}

Nodes ScalarGraph::Load(BufferId buffer, hlo::DimsRef shape, llvm::ArrayRef<hlo::Index> offsets) {
  const GraphBuffer source = buffers_[buffer];
  Nodes loads;
  for (const hlo::Index& offset : offsets) {
    Node load = {
        .kind = kLoad, .element = source.element, .buffer = buffer, .offset = offset.constant()};
    const NodeId base = VariablePart(offset);
    if (base != kNone) load.operands = {base};
    loads.push_back(source.changes ? Add(load)
                                   : Share({nullptr, load.offset, buffer, base, kNone}, load));
  }
  if (!source.changes) return loads;

  ++section_;
  const NodeId first_new = size();
  for (NodeId& id : loads) id = Add({.kind = kFetch, .element = source.element, .operands = {id}});
  ComputeBatch(shape, loads, first_new);
  return loads;
}

void ScalarGraph::Store(BufferId buffer, hlo::DimsRef shape, llvm::ArrayRef<hlo::Index> offsets,
                        const Nodes& values) {
  const Nodes bases =
      llvm::map_to_vector<8>(offsets, [&](const hlo::Index& at) { return VariablePart(at); });
  const NodeId first_new = size();
  Nodes stores;
  for (auto [offset, base, value] : llvm::zip_equal(offsets, bases, values)) {
    Node store = {.kind = kStore,
                  .element = buffers_[buffer].element,
                  .operands = {value},
                  .buffer = buffer,
                  .offset = offset.constant()};
    if (base != kNone) store.operands.push_back(base);
    stores.push_back(Add(std::move(store)));
  }
  ComputeBatch(shape, stores, first_new);
}

size_t ScalarGraph::AddBatch(hlo::DimsRef shape, Nodes nodes, NodeId first_new) {
  for (NodeId& id : nodes) {
    if (id < first_new || IsConstant(id)) {
      id = kNone;
    } else {
      first_new = id + 1;  // A later copy is no longer new.
    }
  }
  batches_.push_back({hlo::Dims(shape), std::move(nodes), /*is_partial=*/false, section_,
                      loop_depth_, first_in_loop_});
  return batches_.size() - 1;
}

void ScalarGraph::ComputeBatch(hlo::DimsRef shape, const Nodes& nodes, NodeId first_new) {
  if (first_new < size()) {
    steps_.push_back({Step::Kind::kBatch, {AddBatch(shape, nodes, first_new)}});
  }
}

Nodes ScalarGraph::AddMerges(Step& step, mlir::RankedTensorType type) {
  const NodeId first_new = size();
  Nodes merges(type.getNumElements());
  for (NodeId& id : merges) id = Add({.kind = kMerge, .element = type.getElementType()});
  step.batches.push_back(AddBatch(type.getShape(), merges, first_new));
  return merges;
}

void ScalarGraph::AddIncoming(const Nodes& merges, const Nodes& values) {
  for (auto [merge, value] : llvm::zip_equal(merges, values)) {
    nodes_[merge].operands.push_back(value);
  }
}

void ScalarGraph::AddBlock(Step& step, llvm::function_ref<void()> body) {
  std::vector<Step> outer = std::exchange(steps_, {});
  ++section_;
  shared_.InScope(body);
  ++section_;
  step.blocks.push_back(std::exchange(steps_, std::move(outer)));
}

void ScalarGraph::InLoop(llvm::function_ref<void()> body) {
  const llvm::SaveAndRestore depth(loop_depth_, loop_depth_ + 1);
  const llvm::SaveAndRestore first(first_in_loop_, size());
  body();
}

void ScalarGraph::AddStep(Step step) {
  selectors_.push_back(step.selector);
  steps_.push_back(std::move(step));
}

}  // namespace graphcc::codegen
