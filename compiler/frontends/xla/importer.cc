// Each computation becomes a function of the leaves of its parameters. An op's region only calls
// the function, so nothing here recurses, and the inliner later puts the body in its place.
//
//   sum { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT c = f32[] add(a, b) }
//   y = f32[] reduce(x, zero), dimensions={0}, to_apply=sum
// becomes
//   func private @sum(%a, %b) { return add %a, %b }
//   %y = reduce(%x init: %zero) across dimensions = [0]
//       reducer(%a, %b) { return call @sum(%a, %b) }

#include "compiler/frontends/xla/importer.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "compiler/frontends/model.h"
#include "compiler/frontends/sharding/drop_sharding.h"
#include "compiler/frontends/text.h"
#include "compiler/frontends/xla/entry.h"
#include "compiler/frontends/xla/graph.h"
#include "compiler/frontends/xla/lowering/table.h"
#include "compiler/frontends/xla/shapes.h"
#include "hlo/analysis/unsupported_ops.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/IR/Verifier.h"

namespace graphcc::xla {
namespace {

using mlir::func::FuncOp;

constexpr size_t kMaxNameBytes = 100;

// A tuple or a computation is spelled out once, but each use of it takes all of its leaves.
constexpr int64_t kMaxFlattenedOperands = 4'000'000;

bool IsParameter(const Node& node) { return node.instruction->opcode() == "parameter"; }

mlir::LogicalResult CheckOpcodesAreSupported(const ModuleGraph& module) {
  hlo::UnsupportedOps unsupported;
  for (const size_t index : module.order) {
    for (const Node& node : module.graphs[index].nodes) {
      const std::string& opcode = node.instruction->opcode();
      if (!IsParameter(node) && !FindLowering(opcode)) unsupported.Add(opcode, node.location);
    }
  }
  return unsupported.Report();
}

// Such a node is not given all the leaves of its operand, which would take quadratic time.
bool IsTupleElement(const Node& node) { return node.instruction->opcode() == "get-tuple-element"; }

mlir::LogicalResult CheckFlattenedSize(const ModuleGraph& module) {
  std::vector<int64_t> signature_leaves(module.graphs.size());
  int64_t added = 0;
  for (const size_t index : module.order) {
    const Graph& graph = module.graphs[index];
    const auto leaves = llvm::map_to_vector(
        graph.nodes, [](const Node& node) { return CountLeaves(node.instruction->shape()); });
    signature_leaves[index] = leaves[graph.root];
    for (const size_t parameter : graph.parameters) signature_leaves[index] += leaves[parameter];
    for (const Node& node : graph.nodes) {
      if (IsTupleElement(node)) continue;
      for (const size_t operand : node.operands) added += std::max<int64_t>(leaves[operand] - 1, 0);
      for (const size_t callee : node.callees) added += signature_leaves[callee];
      if (added <= kMaxFlattenedOperands) continue;
      return EmitError(node.location, *node.instruction)
             << "brings the arrays that tuples and calls pass to more than "
             << kMaxFlattenedOperands;
    }
  }
  return mlir::success();
}

mlir::LogicalResult CheckAgainstRow(const Site& site, const Lowering& row) {
  if (!site.op.unknown_attribute().empty()) {
    return site.Error() << "has the unknown attribute '" << site.op.unknown_attribute() << "'";
  }
  if (row.operands != kAny && row.operands != std::ssize(site.operands)) {
    return site.Error() << "has " << site.operands.size() << " operands, but takes "
                        << row.operands;
  }
  if (row.computations != kAny && row.computations != std::ssize(site.callees)) {
    return site.Error() << "names " << site.callees.size() << " computations, but takes "
                        << row.computations;
  }
  for (const auto [index, operand] : llvm::enumerate(site.operands)) {
    const int32_t kind = operand->shape->element_type();
    if (row.takes_tuples || (kind != kTuple && kind != kToken)) continue;
    return site.Error() << "takes arrays, but operand " << index << " is not one";
  }
  return mlir::success();
}

Operand MakeOperand(const Shape& shape, Values leaves) {
  Operand operand{.shape = &shape, .leaves = std::move(leaves), .element_starts = {0}};
  for (const Shape& element : shape.tuple_shapes()) {
    operand.element_starts.push_back(operand.element_starts.back() + CountLeaves(element));
  }
  return operand;
}

// Fills the body of one function.
class GraphImporter {
 public:
  GraphImporter(const Module& module, const Graph& graph, llvm::ArrayRef<FuncOp> functions)
      : module_(module),
        graph_(graph),
        functions_(functions),
        builder_(graph.nodes[graph.root].location),
        values_(graph.nodes.size()) {}

  mlir::LogicalResult Import(FuncOp function) {
    builder_.createBlock(&function.getBody());
    for (const size_t index : graph_.parameters) {
      if (failed(ImportParameter(index))) return mlir::failure();
    }
    for (const size_t index : graph_.order) {
      if (!IsParameter(graph_.nodes[index]) && failed(ImportNode(index))) return mlir::failure();
    }
    const mlir::ValueRange results = values_[graph_.root].leaves;
    builder_.setLoc(function.getLoc());
    builder_.create<mlir::func::ReturnOp>(results);
    function.setType(
        builder_.getFunctionType(function.front().getArgumentTypes(), results.getTypes()));
    return mlir::success();
  }

 private:
  mlir::FailureOr<mlir::Type> DeclaredType(const Node& node) {
    return ImportType(node.instruction->shape(), *builder_.getContext(),
                      [&] { return EmitError(node.location, *node.instruction); });
  }

  mlir::LogicalResult ImportParameter(size_t index) {
    const Node& node = graph_.nodes[index];
    const mlir::FailureOr<mlir::Type> declared = DeclaredType(node);
    if (failed(declared)) return mlir::failure();
    Values leaves;
    for (const mlir::Type type : Leaves(*declared)) {
      leaves.push_back(builder_.getBlock()->addArgument(type, node.location));
    }
    values_[index] = MakeOperand(node.instruction->shape(), std::move(leaves));
    return mlir::success();
  }

  Site MakeSite(const Node& node, mlir::Type declared) {
    builder_.setLoc(node.location);
    Site site{.module = module_, .op = *node.instruction, .b = builder_, .types = Leaves(declared)};
    for (const size_t operand : node.operands) site.operands.push_back(&values_[operand]);
    for (const size_t callee : node.callees) site.callees.push_back(functions_[callee]);
    if (IsTupleElement(node)) return site;
    for (const Operand* operand : site.operands) site.inputs.append(operand->leaves);
    return site;
  }

  mlir::LogicalResult ImportNode(size_t index) {
    const Node& node = graph_.nodes[index];
    const mlir::FailureOr<mlir::Type> declared = DeclaredType(node);
    if (failed(declared)) return mlir::failure();
    const Site site = MakeSite(node, *declared);
    const Lowering& row = *FindLowering(site.op.opcode());
    if (failed(CheckAgainstRow(site, row))) return mlir::failure();
    Lowered leaves = row.lower(site);
    if (failed(leaves)) return mlir::failure();

    const mlir::TypeRange types = mlir::ValueRange(*leaves);
    if (!llvm::equal(types, site.types)) {
      return site.Error() << "is declared as " << hlo::FormatType(*declared) << ", but gives "
                          << hlo::FormatType(types.size() == 1 ? types[0]
                                                               : builder_.getTupleType(types));
    }
    values_[index] = MakeOperand(site.op.shape(), std::move(*leaves));
    return mlir::success();
  }

  const Module& module_;
  const Graph& graph_;
  llvm::ArrayRef<FuncOp> functions_;
  hlo::HloBuilder builder_;
  std::vector<Operand> values_;
};

// An empty function for each graph that the entry needs. Only the entry's is named @main.
std::vector<FuncOp> DeclareFunctions(const ModuleGraph& graphs, mlir::ModuleOp module) {
  mlir::SymbolTable symbols(module);
  std::vector<FuncOp> functions(graphs.graphs.size());
  for (const size_t index : llvm::reverse(graphs.order)) {
    const Graph& graph = graphs.graphs[index];
    const bool is_entry = index == graphs.order.back();
    const std::string name = is_entry || graph.computation->name().empty()
                                 ? kMainFunction.str()
                                 : Printable(graph.computation->name(), kMaxNameBytes);
    functions[index] = FuncOp::create(graph.nodes[graph.root].location, name,
                                      mlir::FunctionType::get(module.getContext(), {}, {}));
    if (!is_entry) functions[index].setPrivate();
    symbols.insert(functions[index]);
  }
  return functions;
}

}  // namespace

mlir::OwningOpRef<mlir::ModuleOp> ImportModule(const Module& module, mlir::StringAttr path) {
  const mlir::FailureOr<ModuleGraph> graphs = BuildGraph(module, path);
  if (failed(graphs) || failed(CheckOpcodesAreSupported(*graphs)) ||
      failed(CheckFlattenedSize(*graphs))) {
    return nullptr;
  }

  path.getContext()
      ->loadDialect<mlir::func::FuncDialect, hlo::StablehloDialect, chlo::ChloDialect>();
  mlir::OwningOpRef<mlir::ModuleOp> result =
      mlir::ModuleOp::create(mlir::FileLineColLoc::get(path, 0, 0));
  const std::vector<FuncOp> functions = DeclareFunctions(*graphs, *result);
  for (const size_t index : graphs->order) {
    GraphImporter importer(module, graphs->graphs[index], functions);
    if (failed(importer.Import(functions[index]))) return nullptr;
  }
  const size_t entry = graphs->order.back();
  if (failed(DescribeInputs(graphs->graphs[entry], module, functions[entry])) ||
      failed(mlir::verify(*result)) || failed(DropSharding(*result))) {
    return nullptr;
  }
  return result;
}

}  // namespace graphcc::xla
