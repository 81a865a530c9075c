#include "compiler/frontends/onnx/survey.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/frontends/lowering/expansion_budget.h"
#include "compiler/frontends/onnx/body.h"
#include "compiler/frontends/onnx/catalog.h"
#include "compiler/frontends/onnx/tensors.h"
#include "hlo/analysis/unsupported_ops.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace graphcc::onnx {
namespace {

using llvm::Error;

// The element type that an attribute holds or asks for.
std::optional<int32_t> ElementTypeIn(const proto::NodeProto& node,
                                     const proto::AttributeProto& attribute) {
  if (attribute.has_t()) return attribute.t().data_type();
  if (node.op_type() == "Cast" && attribute.name() == "to" && attribute.has_i()) {
    return static_cast<int32_t>(attribute.i());
  }
  if (node.op_type() == "Constant" && attribute.name().starts_with("value_string")) {
    return int32_t{proto::TensorProto::STRING};
  }
  return std::nullopt;
}

struct Refusal {
  std::string subject;  // An op, or a kind of value.
  std::string note;
};

class Surveyor {
 public:
  Surveyor(const proto::ModelProto& model, const CustomOps* ops, mlir::Location location)
      : model_(model), location_(location), catalog_(model, ops) {}

  mlir::LogicalResult Run() {
    if (Error error = VisitMain()) return mlir::emitError(location_, toString(std::move(error)));
    if (refusals_.empty()) return mlir::success();
    mlir::InFlightDiagnostic error = mlir::emitError(location_);
    llvm::SetVector<llvm::StringRef> subjects;
    for (const Refusal& refusal : refusals_) {
      mlir::Diagnostic& note = error.attachNote() << refusal.note;
      if (subjects.insert(refusal.subject)) hlo::NameUnsupportedOp(note, refusal.subject);
    }
    error << "unsupported: " << llvm::join(subjects, ", ");
    if (has_foreign_ops_) {
      error.attachNote() << "an op of your own needs its definition: add --ops FILE";
    }
    return error;
  }

 private:
  Error VisitMain() {
    if (Error error = CheckSparseTensorsFit(model_, *location_.getContext())) return error;
    llvm::Expected<Body> body = MainBody(model_.graph(), catalog_.effects());
    if (!body) return body.takeError();
    if (body->outputs.empty()) return llvm::createStringError("the model has no outputs");
    const llvm::DenseSet<llvm::StringRef> inputs(body->inputs.begin(), body->inputs.end());
    for (const proto::ValueInfoProto& input : model_.graph().input()) {
      if (inputs.contains(input.name())) VisitPort("input '" + input.name() + "'", input.type());
    }
    for (const proto::ValueInfoProto& output : model_.graph().output()) {
      if (output.has_type()) VisitPort("output '" + output.name() + "'", output.type());
    }
    if (Error error = Visit(*body, ReadOpsets(model_.opset_import()), 0)) return error;
    // On their own these are left to the importer, since the inputs may yet be bound.
    if (!refusals_.empty()) RefuseSelectionsFromInputs(*body);
    return Error::success();
  }

  void RefuseSelectionsFromInputs(const Body& body) {
    llvm::DenseSet<llvm::StringRef> varying(body.inputs.begin(), body.inputs.end());
    const auto varies = [&](llvm::StringRef name) { return varying.contains(name); };
    for (const Body::Step& step : body.steps) {
      const std::string& op = step.node->op_type();
      if (op == "Shape" || op == "Size" || llvm::none_of(step.reads, varies)) continue;
      for (const std::string& output : step.node->output()) varying.insert(output);
      // The last input of each decides the shape.
      if ((op == "Compress" || op == "NonZero" || op == "Unique") && varies(step.reads.back())) {
        Refuse(op, Describe(*step.node) + " has an output whose shape depends on an input's data");
      }
    }
  }

  void VisitPort(const std::string& port, const proto::TypeProto& type) {
    if (type.has_tensor_type()) return VisitElementType(port, type.tensor_type().elem_type());
    const auto* field = type.GetDescriptor()->FindFieldByNumber(type.value_case());
    if (field == nullptr) return Refuse("untyped values", port + " has no type");
    const std::string kind = llvm::StringRef(field->name()).rsplit('_').first.str();
    Refuse(kind + " inputs and outputs", port + " is of " + kind + " type, but must be a tensor");
  }

  void VisitElementType(const std::string& holder, int32_t code) {
    if (ElementTypeForCode(code, *location_.getContext())) return;
    const std::string name = ElementTypeName(code);
    Refuse(name + " elements", holder + " has the element type " + name);
  }

  Error Visit(llvm::Expected<Body> body, const Opsets& opsets, int depth) {
    if (!body) return body.takeError();
    if (depth > lowering::kMaxCallDepth)
      return llvm::createStringError("functions are nested too deeply");
    for (const proto::TensorProto* tensor : body->initializers) {
      VisitElementType("initializer '" + tensor->name() + "'", tensor->data_type());
    }
    for (const Body::Step& step : body->steps) {
      if (Error error = Visit(*step.node, opsets, depth)) return error;
    }
    return Error::success();
  }

  Error Visit(const proto::NodeProto& node, const Opsets& opsets, int depth) {
    for (const proto::AttributeProto& attribute : node.attribute()) {
      if (const std::optional<int32_t> code = ElementTypeIn(node, attribute)) {
        VisitElementType(Describe(node), *code);
      }
      if (!attribute.has_g()) continue;
      if (Error error = Visit(SubgraphBody(attribute.g(), catalog_.effects()), opsets, depth + 1))
        return error;
    }
    llvm::Expected<Definition> definition = catalog_.Find(node, opsets);
    if (definition) return VisitCall(node, definition->function, opsets, depth + 1);
    has_foreign_ops_ |= !node.domain().empty();
    Refuse((node.domain().empty() ? "" : node.domain() + ".") + node.op_type(),
           Describe(node) + " " + toString(definition.takeError()));
    return Error::success();
  }

  Error VisitCall(const proto::NodeProto& call, const proto::FunctionProto* function,
                  const Opsets& opsets, int depth) {
    if (function == nullptr || finished_.contains(function)) return Error::success();
    if (!started_.insert(function).second) {
      return llvm::createStringError("the function '" + function->name() + "' calls itself");
    }
    Error error = Visit(FunctionBody(*function, call, catalog_.effects()),
                        ReadOpsets(function->opset_import(), opsets), depth);
    finished_.insert(function);
    return error;
  }

  void Refuse(std::string subject, std::string note) {
    refusals_.push_back({std::move(subject), std::move(note)});
  }

  const proto::ModelProto& model_;
  mlir::Location location_;
  Catalog catalog_;
  llvm::DenseSet<const proto::FunctionProto*> started_;
  llvm::DenseSet<const proto::FunctionProto*> finished_;
  std::vector<Refusal> refusals_;
  bool has_foreign_ops_ = false;
};

}  // namespace

mlir::LogicalResult Survey(const proto::ModelProto& model, const CustomOps* ops,
                           mlir::Location location) {
  return Surveyor(model, ops, location).Run();
}

}  // namespace graphcc::onnx
