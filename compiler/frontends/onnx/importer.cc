// Lowers nodes one by one, into a single function. Functions are inlined as they are met, since
// what they become depends on the shapes and attributes of each call.
//
// A node that fails is reported, and those that depend on it are skipped. The rest still get their
// turn, so that one run tells the user as much as it can.

#include "compiler/frontends/onnx/importer.h"

#include <list>
#include <utility>

#include "compiler/frontends/lowering/custom_attributes.h"
#include "compiler/frontends/lowering/expansion_budget.h"
#include "compiler/frontends/onnx/body.h"
#include "compiler/frontends/onnx/lowering/differentiable.h"
#include "compiler/frontends/onnx/node.h"
#include "compiler/frontends/onnx/signature.h"
#include "hlo/literal/constants.h"
#include "llvm/Support/SaveAndRestore.h"

namespace graphcc::onnx {
namespace {

using mlir::FailureOr;
using mlir::Value;

constexpr int64_t kMaxNestedNodes = 500'000;
constexpr int kMaxErrorsPerGraph = 20;

class GraphImporter {
 public:
  GraphImporter(const File& file, const Extensions& extensions, mlir::OpBuilder& builder,
                InputValues input_values)
      : file_location_(file.source.Location(*builder.getContext())),
        b_(file_location_, builder),
        extensions_(extensions),
        catalog_(file.model, extensions.ops.get()),
        tensors_(file, *builder.getContext()),
        evaluator_(input_values) {
    b_.setListener(&budget_);
  }
  GraphImporter(const GraphImporter&) = delete;
  GraphImporter& operator=(const GraphImporter&) = delete;

  const Effects& effects() const { return catalog_.effects(); }

  // An input or an output is null where a function's caller has left it out.
  Lowered Lower(llvm::Expected<Body> body, Scope scope, mlir::ValueRange inputs) {
    if (!body) return b_.emitError(toString(body.takeError()));
    return Lower(*body, std::move(scope), inputs);
  }

 private:
  class BoundGraph : public Subgraph {
   public:
    BoundGraph(GraphImporter& importer, const proto::GraphProto& graph, Body body,
               const Scope& outer)
        : importer_(importer), graph_(graph), body_(std::move(body)), outer_(outer) {}

    size_t num_inputs() const override { return body_.inputs.size(); }
    size_t num_outputs() const override { return body_.outputs.size(); }
    int64_t DeclaredRank(size_t input) const override {
      return graph_.input(static_cast<int>(input)).type().tensor_type().shape().dim_size();
    }
    Lowered Lower(mlir::ValueRange inputs) const override {
      Lowered outputs = importer_.Lower(body_, {outer_.opsets, outer_.caller, &outer_}, inputs);
      if (failed(outputs) || !llvm::is_contained(*outputs, nullptr)) return outputs;
      return importer_.b_.emitError("a subgraph returns an input that its function was not given");
    }

   private:
    GraphImporter& importer_;
    const proto::GraphProto& graph_;
    Body body_;
    const Scope& outer_;
  };

  Lowered Lower(const Body& body, Scope scope, mlir::ValueRange inputs);
  mlir::LogicalResult LowerSteps(const Body& body, Scope& scope);
  template <typename Tensor>
  mlir::LogicalResult AddInitializer(llvm::StringRef name, const Tensor& tensor, Scope& scope);
  Lowered LowerNode(const proto::NodeProto& source, const Scope& scope);
  Lowered LowerByRow(const Node& node);
  Lowered LowerCustomOp(const Node& node);
  Lowered LowerFunctionBody(const Node& node);
  Lowered Call(const Node& node, const proto::FunctionProto& function);

  mlir::InFlightDiagnostic Error(const Node& node, llvm::Error error) {
    return b_.emitError(node.origin.description + " " + toString(std::move(error)));
  }

  mlir::Location file_location_;
  hlo::HloBuilder b_;
  const Extensions& extensions_;
  Catalog catalog_;
  TensorReader tensors_;
  lowering::Evaluator evaluator_;
  const Opsets* opsets_ = nullptr;  // Those of the node that is being lowered.
  int depth_ = 0;
  lowering::ExpansionBudget budget_{kMaxNestedNodes};
};

Lowered GraphImporter::Lower(const Body& body, Scope scope, mlir::ValueRange inputs) {
  const llvm::SaveAndRestore depth(depth_, depth_ + 1);
  if (depth_ > lowering::kMaxCallDepth)
    return b_.emitError("functions and subgraphs are nested too deeply");
  if (depth_ > 1 && failed(budget_.Spend(1 + std::ssize(body.steps), b_.getLoc()))) {
    return mlir::failure();
  }
  for (auto [i, name] : llvm::enumerate(body.inputs)) {
    scope.values[name] = i < inputs.size() ? inputs[i] : nullptr;
  }
  for (const proto::TensorProto* tensor : body.initializers) {
    if (failed(AddInitializer(tensor->name(), *tensor, scope))) return mlir::failure();
  }
  for (const proto::SparseTensorProto* sparse : body.sparse_initializers) {
    if (failed(AddInitializer(sparse->values().name(), *sparse, scope))) return mlir::failure();
  }
  if (failed(LowerSteps(body, scope))) return mlir::failure();
  Values outputs;
  for (const llvm::StringRef name : body.outputs) {
    outputs.push_back(scope.Lookup(name).value_or(nullptr));
  }
  return outputs;
}

mlir::LogicalResult GraphImporter::LowerSteps(const Body& body, Scope& scope) {
  const mlir::Location location = b_.getLoc();
  int errors = 0;
  for (const Body::Step& step : body.steps) {
    const bool is_ready = llvm::all_of(
        step.reads, [&](llvm::StringRef name) { return scope.Lookup(name).has_value(); });
    const Lowered outputs = is_ready ? LowerNode(*step.node, scope) : Lowered(mlir::failure());
    b_.setLoc(location);
    if (is_ready && failed(outputs)) ++errors;
    if (errors >= (depth_ > 1 ? 1 : kMaxErrorsPerGraph)) break;
    for (auto [i, name] : llvm::enumerate(step.node->output())) {
      scope.values[name] = failed(outputs) || name.empty() ? std::optional<Value>() : (*outputs)[i];
    }
  }
  return mlir::success(errors == 0);
}

template <typename Tensor>
mlir::LogicalResult GraphImporter::AddInitializer(llvm::StringRef name, const Tensor& tensor,
                                                  Scope& scope) {
  llvm::Expected<hlo::Literal> literal = tensors_.Read(tensor);
  if (!literal) return b_.emitError("initializer '" + name + "' " + toString(literal.takeError()));
  const auto location = mlir::NameLoc::get(b_.getStringAttr(name), file_location_);
  scope.values[name] = hlo::CreateConstant(b_, location, *literal);
  return mlir::success();
}

Lowered GraphImporter::LowerNode(const proto::NodeProto& source, const Scope& scope) {
  const Origin* caller = scope.caller == nullptr ? nullptr : &scope.caller->origin;
  Node node{source, OriginOf(source, caller, file_location_)};
  b_.setLoc(node.origin.location);
  if (llvm::Error error = catalog_.Find(source, scope.opsets).moveInto(node.definition)) {
    return Error(node, std::move(error));
  }
  if (llvm::Error error = node.Bind(scope)) return Error(node, std::move(error));

  const llvm::SaveAndRestore<const Opsets*> opsets(opsets_, &scope.opsets);
  Lowered outputs = mlir::failure();
  if (!node.definition.custom_op.empty()) {
    outputs = LowerCustomOp(node);
  } else if (node.definition.function != nullptr) {
    outputs = Call(node, *node.definition.function);
  } else {
    outputs = node.definition.row != nullptr ? LowerByRow(node) : LowerFunctionBody(node);
  }
  if (failed(outputs)) return outputs;
  outputs->resize(source.output_size());
  for (auto [name, value] : llvm::zip_equal(source.output(), *outputs)) {
    if (value || name.empty()) continue;
    return Error(node, llvm::createStringError("cannot give its output '" + name + "'"));
  }
  return outputs;
}

Lowered GraphImporter::LowerByRow(const Node& node) {
  Site site{{.evaluator = evaluator_,
             .b = b_,
             .op = node.source.op_type(),
             .description = node.origin.description,
             .inputs = node.inputs}};
  site.opset = node.definition.opset;
  llvm::append_range(site.input_names, node.definition.schema->InputNames());
  for (const std::string& name : node.source.output()) site.outputs.push_back(!name.empty());
  std::list<BoundGraph> graphs;
  for (const auto& [name, attribute] : node.attributes) {
    if (attribute.value->type() != proto::AttributeProto::GRAPH) {
      llvm::Error error = ReadAttribute(*attribute.value, tensors_).moveInto(site.attributes[name]);
      if (!error) continue;
      return site.Error() << "has an attribute '" << name << "' that "
                          << toString(std::move(error));
    }
    // A function's default graph was written nowhere, and so has nothing to capture.
    if (attribute.scope == nullptr) return site.Error() << "needs a graph for '" << name << "'";
    llvm::Expected<Body> body = SubgraphBody(attribute.value->g(), effects());
    if (!body) return b_.emitError(toString(body.takeError()));
    site.graphs[name] =
        &graphs.emplace_back(*this, attribute.value->g(), std::move(*body), *attribute.scope);
  }
  Lowered outputs = node.definition.row->lower(site);
  if (failed(outputs) || !extensions_.marks_gradients) return outputs;
  return WithPyTorchSlopes(site, std::move(*outputs));
}

Lowered GraphImporter::LowerCustomOp(const Node& node) {
  const auto error = [&] { return b_.emitError(node.origin.description + " "); };
  for (auto [i, input] : llvm::enumerate(node.inputs)) {
    if (input && mlir::isa<mlir::RankedTensorType>(input.getType())) continue;
    return error() << "needs a tensor for input " << i;
  }
  mlir::NamedAttrList attributes;
  for (const auto& [name, attribute] : node.attributes) {
    llvm::Expected<Attribute> source = ReadAttribute(*attribute.value, tensors_);
    if (!source) {
      return error() << "has an attribute '" << name << "' that " << toString(source.takeError());
    }
    const mlir::Attribute value = lowering::CustomAttribute(*source, b_);
    if (!value || name.empty()) {
      return error() << "has an attribute '" << name << "' that a custom op cannot take";
    }
    attributes.set(name, value);
  }
  const FailureOr<mlir::ValueRange> outputs =
      extensions_.ops->Call(b_, b_.getLoc(), node.definition.custom_op, node.inputs,
                            attributes.getDictionary(b_.getContext()), error);
  if (failed(outputs)) return mlir::failure();
  return Values(*outputs);
}

Lowered GraphImporter::LowerFunctionBody(const Node& node) {
  auto function = node.definition.schema->Function(node.Resolved(), node.InputTypes());
  if (!function) return Error(node, function.takeError());
  return Call(node, *function);
}

Lowered GraphImporter::Call(const Node& node, const proto::FunctionProto& function) {
  const Opsets opsets = ReadOpsets(function.opset_import(), *opsets_);
  return Lower(FunctionBody(function, node.source, effects()), {opsets, &node}, node.inputs);
}

}  // namespace

FailureOr<Values> ImportGraph(const File& file, const Extensions& extensions,
                              mlir::OpBuilder& builder, mlir::ValueRange inputs,
                              InputValues input_values) {
  const Opsets opsets = ReadOpsets(file.model.opset_import());
  const proto::GraphProto& graph = file.model.graph();
  GraphImporter importer(file, extensions, builder, input_values);
  Lowered outputs = importer.Lower(MainBody(graph, importer.effects()), {opsets}, inputs);
  const mlir::Location location = file.source.Location(*builder.getContext());
  if (failed(outputs) || failed(CheckOutputs(graph, *outputs, location))) return mlir::failure();
  return outputs;
}

}  // namespace graphcc::onnx
