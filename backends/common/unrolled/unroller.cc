// Control flow, and the ops that need neither an index at run time nor a sum.

#include "backends/common/unrolled/unroller.h"

#include <utility>

#include "backends/common/unrolled/loop_plan.h"
#include "hlo/analysis/index_maps.h"
#include "hlo/literal/constants.h"
#include "hlo/literal/convert.h"
#include "llvm/ADT/TypeSwitch.h"

namespace graphcc::codegen {

using hlo::Coordinates;
using hlo::DimsRef;
using hlo::ShapeOf;
using mlir::Value;

void Unroller::Run(hlo::FusionOp fusion) {
  const auto add_buffers = [&](mlir::ValueRange values, bool change) {
    for (const Value value : values) {
      graph_.buffers().push_back({hlo::ElementTypeOf(value), hlo::Product(ShapeOf(value)), change});
    }
  };
  add_buffers(fusion.getInputs(), false);
  add_buffers(fusion.getResults(), true);

  const auto inputs = static_cast<BufferId>(fusion.getNumOperands());
  const auto destinations = static_cast<BufferId>(hlo::CountDestinations(fusion));
  Tensors arguments;
  for (BufferId i = 0; i < inputs; ++i) {
    arguments.push_back({.buffer = i < destinations ? inputs + i : i});
  }
  Evaluate(*fusion.getBody(), arguments);
  for (BufferId i = destinations; std::cmp_less(i, fusion.getNumResults()); ++i) {
    const Value result = fusion.getYielded()[i];
    const Nodes nodes = Elements(result);
    graph_.Store(inputs + i, ShapeOf(result), InOrder(std::ssize(nodes)), nodes);
  }
}

Unroller::Tensors Unroller::TensorsOf(mlir::ValueRange values) const {
  return llvm::map_to_vector(values, [&](Value value) { return tensors_.at(value); });
}

void Unroller::Define(mlir::ValueRange values, llvm::ArrayRef<Tensor> tensors) {
  for (auto [value, tensor] : llvm::zip_equal(values, tensors)) tensors_[value] = tensor;
}

Unroller::Tensors Unroller::Evaluate(mlir::Block& block, llvm::ArrayRef<Tensor> arguments) {
  Define(block.getArguments(), arguments);
  for (mlir::Operation& op : block.without_terminator()) Evaluate(&op);
  return TensorsOf(block.getTerminator()->getOperands());
}

void Unroller::Evaluate(mlir::Operation* op) {
  llvm::TypeSwitch<mlir::Operation*>(op)
      .Case<hlo::CaseOp, hlo::DynamicUpdateSliceOp, hlo::ReduceOp, hlo::ScatterOp, hlo::WhileOp>(
          [&](auto typed) { Evaluate(typed); })
      .Case([&](hlo::ReshapeOp) { Define(op->getResults(), TensorsOf(op->getOperands())); })
      .Case<hlo::ConcatenateOp, hlo::ConstantOp, hlo::DotGeneralOp, hlo::DynamicSliceOp,
            hlo::GatherOp, hlo::IotaOp, hlo::PadOp>(
          [&](auto typed) { Define(op->getResults(), Tensor{Compute(typed)}); })
      .Default([&](mlir::Operation*) {
        Define(op->getResults(),
               Tensor{hlo::IsRearrangement(op) ? Rearrange(op)
                                               : ApplyElementwise(op, ShapeOf(op->getResult(0)))});
      });
}

void Unroller::Evaluate(hlo::WhileOp op) {
  Tensors state = TensorsOf(op->getOperands());
  if (const std::optional<int64_t> steps = UnrolledSteps(op)) {
    for (int64_t i = 0; i < *steps; ++i) state = Evaluate(op.getBody().front(), state);
  } else {
    state = RunAsLoop(op, std::move(state));
  }
  Define(op->getResults(), state);
}

Unroller::Tensors Unroller::RunAsLoop(hlo::WhileOp op, Tensors state) {
  Step loop = {Step::Kind::kLoop, {}};
  const auto add_incoming = [&](mlir::ValueRange values) {
    for (auto [tensor, value] : llvm::zip_equal(state, values)) {
      if (tensor.buffer == kNone) graph_.AddIncoming(tensor.nodes, Elements(value));
    }
  };
  graph_.InLoop([&] {
    for (auto [tensor, first] : llvm::zip_equal(state, op->getOperands())) {
      if (!IsInPlace(tensor)) tensor = {graph_.AddMerges(loop, hlo::TensorTypeOf(first))};
    }
    add_incoming(op->getOperands());
    graph_.AddBlock(loop, [&] {
      Evaluate(op.getCond().front(), state);
      loop.selector = Elements(op.getCond().front().getTerminator()->getOperand(0))[0];
    });
    graph_.AddBlock(loop, [&] {
      Evaluate(op.getBody().front(), state);
      add_incoming(op.getBody().front().getTerminator()->getOperands());
    });
  });
  graph_.AddStep(std::move(loop));
  return state;
}

void Unroller::Evaluate(hlo::CaseOp op) {
  const NodeId index = Elements(op.getIndex())[0];
  if (graph_.IsConstant(index)) {
    const uint64_t taken = std::min<uint64_t>(graph_[index].bits, op.getBranches().size() - 1);
    return Define(op.getResults(), Evaluate(op.getBranches()[taken].front(), {}));
  }
  Step choice = {Step::Kind::kBranch, {}, index};
  std::vector<llvm::SmallVector<Nodes>> outcomes;
  for (mlir::Region& branch : op.getBranches()) {
    graph_.AddBlock(choice, [&] {
      Evaluate(branch.front(), {});
      outcomes.push_back(llvm::map_to_vector(branch.front().getTerminator()->getOperands(),
                                             [&](Value value) { return Elements(value); }));
    });
  }
  for (const mlir::OpResult result : op.getResults()) {
    const Nodes merges = graph_.AddMerges(choice, hlo::TensorTypeOf(result));
    for (const auto& outcome : outcomes) {
      graph_.AddIncoming(merges, outcome[result.getResultNumber()]);
    }
    tensors_[result] = {merges};
  }
  graph_.AddStep(std::move(choice));
}

Nodes Unroller::Compute(hlo::ConstantOp op) {
  const hlo::Literal literal = hlo::ReadConstant(op);
  const hlo::ScalarType type(literal.element_type());
  return llvm::map_to_vector<8>(llvm::seq(literal.num_elements()), [&](int64_t i) {
    return graph_.Constant(literal.element_type(), type.Load(literal.bytes(), i));
  });
}

Nodes Unroller::Compute(hlo::IotaOp op) {
  const hlo::ScalarType from(mlir::IntegerType::get(op.getContext(), 64));
  const hlo::ScalarType to(hlo::ElementTypeOf(op));
  Nodes nodes;
  hlo::ForEachIndex(ShapeOf(op), [&](DimsRef at) {
    const hlo::Scalar position = from.FromInteger(at[op.getIotaDimension()]);
    nodes.push_back(graph_.Constant(hlo::ElementTypeOf(op), hlo::Convert(position, from, to)));
  });
  return nodes;
}

Nodes Unroller::Compute(hlo::ConcatenateOp op) {
  const auto pieces =
      llvm::map_to_vector(op.getInputs(), [&](Value input) { return Elements(input); });
  const int64_t rows = hlo::Product(ShapeOf(op).take_front(op.getDimension()));
  Nodes nodes;
  for (int64_t row = 0; row < rows; ++row) {
    for (const llvm::ArrayRef<NodeId> piece : pieces) {
      const size_t length = piece.size() / rows;
      llvm::append_range(nodes, piece.slice(row * length, length));
    }
  }
  return nodes;
}

Nodes Unroller::Compute(hlo::PadOp op) {
  const DimsRef shape = ShapeOf(op);
  const hlo::Dims strides = hlo::RowMajorStrides(shape);
  Nodes nodes(hlo::Product(shape), Elements(op.getPaddingValue())[0]);
  const Nodes source = Elements(op.getOperand());
  const NodeId* next = source.begin();
  hlo::ForEachIndex(ShapeOf(op.getOperand()), [&](DimsRef from) {
    const NodeId node = *next++;
    hlo::Dims to(from);
    for (auto [place, low, interior, size] :
         llvm::zip_equal(to, op.getEdgePaddingLow(), op.getInteriorPadding(), shape)) {
      place = low + place * (interior + 1);
      if (place < 0 || place >= size) return;
    }
    nodes[hlo::Offset(to, strides)] = node;
  });
  return nodes;
}

Nodes Unroller::Rearrange(mlir::Operation* op) {
  const Value source = op->getOperand(0);
  const DimsRef shape = ShapeOf(op->getResult(0));
  return Read(source, tensors_.at(source), shape,
              MapOffsets(shape, ShapeOf(source),
                         [&](const Coordinates& at) { return hlo::SourceCoordinates(op, at); }));
}

Nodes Unroller::ApplyElementwise(mlir::Operation* op, DimsRef shape) {
  return graph_.Apply(functions_.Of(op), shape,
                      llvm::map_to_vector(op->getOperands(), [&](Value x) { return Elements(x); }));
}

llvm::SmallVector<Nodes> Unroller::Apply(mlir::Region& region, DimsRef shape,
                                         llvm::ArrayRef<Nodes> arguments) {
  for (auto [parameter, nodes] : llvm::zip_equal(region.getArguments(), arguments)) {
    tensors_[parameter] = {nodes};
  }
  for (mlir::Operation& op : region.front().without_terminator()) {
    if (mlir::isa<hlo::ConstantOp>(op)) {
      Evaluate(&op);
    } else {
      Define(op.getResults(), Tensor{ApplyElementwise(&op, shape)});
    }
  }
  return llvm::map_to_vector(region.front().getTerminator()->getOperands(), [&](Value value) {
    Nodes nodes = Elements(value);
    nodes.resize(hlo::Product(shape), nodes.front());  // A constant, or captured.
    return nodes;
  });
}

}  // namespace graphcc::codegen
