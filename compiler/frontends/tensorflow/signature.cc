#include "compiler/frontends/tensorflow/signature.h"

#include <memory>
#include <utility>

#include "compiler/frontends/deferred_body.h"
#include "compiler/frontends/limits.h"
#include "compiler/frontends/tensorflow/importer.h"
#include "compiler/frontends/tensorflow/lowering/site.h"
#include "compiler/frontends/tensorflow/options.h"
#include "hlo/literal/constants.h"

namespace graphcc::tf {
namespace {

using llvm::createStringError;
using llvm::Expected;
using mlir::ShapedType;
using Fate = Variable::Fate;

// TensorFlow names no dimension. This is for --dim to fix a first one that is unknown.
constexpr char kFirstDimension[] = "batch";

bool IsSupported(const std::optional<hlo::Dims>& shape) {
  return !shape || IsSupportedShape(llvm::map_to_vector(
                       *shape, [](int64_t size) { return size == -1 ? 1 : size; }));
}

Port MakePort(std::string name, const std::optional<hlo::Dims>& shape, mlir::Type element) {
  Port port = {.name = std::move(name)};
  hlo::Dims sizes = shape.value_or(hlo::Dims{-1});
  std::ranges::replace(sizes, -1, ShapedType::kDynamic);
  port.type = mlir::RankedTensorType::get(sizes, element);
  port.dimensions.resize(sizes.size());
  if (!sizes.empty() && ShapedType::isDynamic(sizes[0])) {
    port.dimensions[0] = shape ? kFirstDimension : kAnyRank;
  }
  return port;
}

Expected<Port> InputPort(const Endpoint& input, mlir::MLIRContext& context) {
  const std::string subject = "the input '" + input.Label() + "' ";
  const mlir::Type element = ElementTypeForCode(input.type, context);
  if (input.type == 0) {
    return createStringError(subject + "has no evident type: give it one in a file for --config");
  }
  if (!element) {
    return createStringError(subject + "has the type " + DataTypeName(input.type) +
                             ", which is not supported; --feed can cut the graph after it");
  }
  if (IsSupported(input.shape)) return MakePort(input.Label(), input.shape, element);
  if (input.shape->size() > kMaxRank) {
    return createStringError(subject + "has rank " + llvm::Twine(input.shape->size()) +
                             ", and the limit is " + llvm::Twine(kMaxRank));
  }
  return createStringError(subject + "has the shape " + FormatInts(*input.shape) +
                           ", which is not supported");
}

// This is only a guess until the graph is lowered.
Port OutputPort(const Endpoint& output, mlir::MLIRContext& context) {
  const mlir::Type element = ElementTypeForCode(output.type, context);
  return MakePort(output.Label(), IsSupported(output.shape) ? output.shape : std::nullopt,
                  element ? element : mlir::Float32Type::get(&context));
}

class Declaration {
 public:
  explicit Declaration(mlir::MLIRContext& context) : context_(context) {}

  llvm::Error AddInput(const Endpoint& endpoint, Role role) {
    input_origins_.push_back({role, endpoint.name, endpoint.tensor.node});
    return InputPort(endpoint, context_).moveInto(signature_.inputs.emplace_back());
  }

  void AddOutput(const Endpoint& endpoint, Role role) {
    if (role == Role::kVariable) signature_.inputs.back().paired_with = signature_.outputs.size();
    output_origins_.push_back({role, endpoint.name, endpoint.tensor.node});
    signature_.outputs.push_back(OutputPort(endpoint, context_));
  }

  Model Finish(std::vector<hlo::Literal> state, mlir::Location file) {
    Model model = {.module = PlaceholderModule(signature_, file, state), .state = std::move(state)};
    llvm::SmallVector<mlir::DictionaryAttr> attributes;
    mlir::func::FuncOp main = model.MainFunction();
    main.getAllArgAttrs(attributes);
    main.setAllArgAttrs(WithOrigins(std::exchange(attributes, {}), input_origins_));
    main.getAllResultAttrs(attributes);
    main.setAllResultAttrs(WithOrigins(attributes, output_origins_));
    return model;
  }

 private:
  llvm::SmallVector<mlir::DictionaryAttr> WithOrigins(
      llvm::SmallVector<mlir::DictionaryAttr> attributes, llvm::ArrayRef<Origin> origins) const {
    for (auto [origin, dictionary] : llvm::zip_first(origins, attributes)) {
      mlir::NamedAttrList list(dictionary);
      list.append(OriginAttribute(origin, context_));
      dictionary = list.getDictionary(&context_);
    }
    return attributes;
  }

  mlir::MLIRContext& context_;
  Signature signature_;
  std::vector<Origin> input_origins_;
  std::vector<Origin> output_origins_;
};

// Puts the values of `cut.variables` together from `inputs`, which has those of the signature and
// then the state.
Values GatherVariables(const Cut& cut, mlir::ValueRange inputs, mlir::OpBuilder& builder,
                       mlir::Location file) {
  Values values(cut.variables.size());
  auto next = inputs.begin();
  for (const Fate fate : {Fate::kInput, Fate::kState, Fate::kFrozen}) {
    for (auto [variable, value] : llvm::zip_equal(cut.variables, values)) {
      if (variable.fate != fate) continue;
      value = fate == Fate::kFrozen ? hlo::CreateConstant(builder, file, variable.value) : *next++;
    }
  }
  return values;
}

// A graph may give such a variable its value, so it is only a likely cause of a failure.
void MentionEmptyVariable(const Cut& cut, mlir::Location file) {
  const auto empty = llvm::find_if(cut.variables, [](const Variable& variable) {
    return variable.is_used && variable.fate == Fate::kEmpty;
  });
  if (empty == cut.variables.end()) return;
  mlir::emitRemark(file) << "the variable '" << empty->tensor.node
                         << "' starts without a value: give it one with --checkpoint, or make it "
                            "an input with --variables";
}

Lowered BuildBody(const Cut& cut, mlir::Location file, mlir::OpBuilder& builder,
                  mlir::ValueRange inputs, InputValues input_values) {
  const Values variables = GatherVariables(cut, inputs.drop_front(cut.feeds.size()), builder, file);
  Lowered results = ImportProgram(cut.program, file, builder, inputs.take_front(cut.feeds.size()),
                                  variables, input_values);
  if (failed(results)) {
    MentionEmptyVariable(cut, file);
    return results;
  }
  const llvm::ArrayRef<mlir::Value> all = *results;
  Values outputs(all.take_front(cut.fetches.size()));
  for (const Fate fate : {Fate::kInput, Fate::kState}) {
    for (auto [variable, value] :
         llvm::zip_equal(cut.variables, all.drop_front(cut.fetches.size()))) {
      if (variable.fate == fate && !variable.is_read_only) outputs.push_back(value);
    }
  }
  return outputs;
}

}  // namespace

Expected<Model> MakeModel(Cut cut, mlir::Location file) {
  Declaration declaration(*file.getContext());
  for (const Endpoint& feed : cut.feeds) {
    if (llvm::Error error = declaration.AddInput(feed, Role::kFeed)) return error;
  }
  for (const Endpoint& fetch : cut.fetches) declaration.AddOutput(fetch, Role::kFetch);
  std::vector<hlo::Literal> state;
  for (const Variable& variable : cut.variables) {
    if (variable.fate == Fate::kState) state.push_back(variable.value);
    if (variable.fate != Fate::kInput) continue;
    if (llvm::Error error = declaration.AddInput(variable, Role::kVariable)) return error;
    if (!variable.is_read_only) declaration.AddOutput(variable, Role::kVariable);
  }
  Model model = declaration.Finish(std::move(state), file);
  model.deferred_body = [cut = std::make_shared<const Cut>(std::move(cut)), file](
                            mlir::OpBuilder& builder, mlir::ValueRange inputs,
                            InputValues input_values) -> mlir::FailureOr<Values> {
    return BuildBody(*cut, file, builder, inputs, input_values);
  };
  return model;
}

}  // namespace graphcc::tf
