// Tries small edits, and keeps those after which the graph still fails. No edit makes a float less
// exact or a loop longer, so what fails in the end is still the compiler.

#include "tests/random_graphs/shrink.h"

#include <utility>

#include "compiler/frontends/model.h"
#include "hlo/evaluator/evaluator.h"
#include "hlo/ir/ops.h"

namespace graphcc::random_graphs {
namespace {

using mlir::Value;

// Makes the edit of its kind that `site` counts to. Returns false if there are not that many.
using Edit = bool (*)(Graph& graph, size_t site);

mlir::Operation* ReturnOf(const Graph& graph) { return graph.Main().front().getTerminator(); }

// Also ends the result's pairing, and renumbers the later ones.
void EraseResult(Graph& graph, int64_t result) {
  mlir::func::FuncOp main = graph.Main();
  ReturnOf(graph)->eraseOperand(result);
  for (unsigned input = 0; input < main.getNumArguments(); ++input) {
    const auto paired = main.getArgAttrOfType<mlir::IntegerAttr>(input, hlo::kDonationAttribute);
    if (paired && paired.getInt() == result) main.removeArgAttr(input, hlo::kDonationAttribute);
    if (paired && paired.getInt() > result) Donate(main, input, paired.getInt() - 1);
  }
}

bool DropResult(Graph& graph, size_t site) {
  const size_t count = ReturnOf(graph)->getNumOperands();
  if (count == 1 || site >= count) return false;
  EraseResult(graph, site);
  return true;
}

// The exactly specified values that the function computes outside loops and branches, oldest first.
std::vector<Value> ComputedValues(const Graph& graph) {
  std::vector<Value> values;
  for (mlir::Operation& op : graph.Main().front()) {
    if (!mlir::isa<hlo::ConstantOp>(op) && !op.hasAttr(kApproximateAttribute)) {
      llvm::append_range(values, op.getResults());
    }
  }
  return values;
}

void ReturnOnly(Graph& graph, Value value) {
  while (ReturnOf(graph)->getNumOperands() > 0) EraseResult(graph, 0);
  ReturnOf(graph)->setOperands(value);
  graph.Tidy();
}

bool ReturnEarlierValue(Graph& graph, size_t site) {
  const std::vector<Value> values = ComputedValues(graph);
  if (site >= values.size()) return false;
  ReturnOnly(graph, values[site]);
  return true;
}

// The input holds what the interpreter says that the value was.
bool TurnValueIntoInput(Graph& graph, size_t site) {
  const std::vector<Value> values = ComputedValues(graph);
  if (site >= values.size()) return false;
  const size_t newest_first = values.size() - 1 - site;
  Graph probe = graph.Clone();
  ReturnOnly(probe, ComputedValues(probe)[newest_first]);
  const auto results = hlo::Evaluate(probe.Main(), probe.inputs);
  if (failed(results)) return false;

  Value value = values[newest_first];
  mlir::func::FuncOp main = graph.Main();
  if (failed(main.insertArgument(main.getNumArguments(), value.getType(), {}, value.getLoc()))) {
    return false;
  }
  value.replaceAllUsesWith(main.getArguments().back());
  graph.inputs.push_back(results->front());
  return true;
}

// The first of a loop's state counts its steps, and must go on doing so.
bool LeaveLoopStateAlone(Graph& graph, size_t site) {
  std::vector<mlir::OpOperand*> yielded;
  graph.Main().walk([&](hlo::WhileOp loop) {
    for (mlir::OpOperand& next : loop.getBody().front().back().getOpOperands().drop_front()) {
      yielded.push_back(&next);
    }
  });
  if (site >= yielded.size()) return false;
  mlir::OpOperand& next = *yielded[site];
  next.set(next.getOwner()->getBlock()->getArgument(next.getOperandNumber()));
  return true;
}

void DropUnusedInputs(Graph& graph) {
  mlir::func::FuncOp main = graph.Main();
  for (unsigned i = main.getNumArguments(); i-- > 0;) {
    if (main.getArgument(i).use_empty() && !main.getArgAttr(i, hlo::kDonationAttribute) &&
        succeeded(main.eraseArgument(i))) {
      graph.inputs.erase(graph.inputs.begin() + i);
    }
  }
}

// Ops and results.
size_t SizeOf(const Graph& graph) {
  size_t size = ReturnOf(graph)->getNumOperands();
  graph.Main().walk([&](mlir::Operation*) { ++size; });
  return size;
}

constexpr Edit kEdits[] = {ReturnEarlierValue, DropResult, TurnValueIntoInput, LeaveLoopStateAlone};

}  // namespace

Graph Shrink(Graph graph, llvm::function_ref<bool(const Graph&)> fails) {
  for (const Edit edit : kEdits) {
    for (size_t site = 0;;) {
      Graph edited = graph.Clone();
      if (!edit(edited, site)) break;
      edited.Tidy();
      DropUnusedInputs(edited);
      if (SizeOf(edited) < SizeOf(graph) && fails(edited)) {
        graph = std::move(edited);
      } else {
        ++site;
      }
    }
  }
  return graph;
}

}  // namespace graphcc::random_graphs
