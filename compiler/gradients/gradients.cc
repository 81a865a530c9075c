#include "compiler/gradients/gradients.h"

#include <string>

#include "compiler/diagnostics.h"
#include "compiler/frontends/port_attributes.h"
#include "compiler/gradients/overrides.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "hlo/transforms/gradient/differentiate.h"
#include "llvm/ADT/StringSet.h"

namespace graphcc {
namespace {

using mlir::func::FuncOp;
using Seeds = std::vector<hlo::GradientRequest::Seed>;

// Names new ports. A name that is taken gets underscores after it.
class Namer {
 public:
  Namer(mlir::MLIRContext* context, llvm::ArrayRef<Port> ports) : b_(context) {
    for (const Port& port : ports) taken_.insert(port.name);
  }

  mlir::DictionaryAttr AttributesFor(std::string name) {
    while (!taken_.insert(name).second) name += '_';
    return b_.getDictionaryAttr(b_.getNamedAttr(kNameAttribute, b_.getStringAttr(name)));
  }

 private:
  mlir::Builder b_;
  llvm::StringSet<> taken_;
};

std::vector<unsigned> TakeChosenArguments(FuncOp main, size_t count) {
  std::vector<unsigned> arguments(count);
  PortAttributes attributes = InputAttributes(main);
  for (unsigned i = 0; i < main.getNumArguments(); ++i) {
    if (const mlir::Attribute place = attributes[i].erase(kGradientAttribute)) {
      arguments[mlir::cast<mlir::IntegerAttr>(place).getInt()] = i;
    }
  }
  SetInputAttributes(main, attributes);
  return arguments;
}

mlir::FailureOr<Seeds> SeedFirstOutput(mlir::MLIRContext& context, llvm::ArrayRef<Port> outputs) {
  if (outputs.empty())
    return EmitError(context) << "--grad needs an output, and the model has none";
  const Port& first = outputs.front();
  if (hlo::IsFloat(first.type.getElementType()) && first.type.getNumElements() == 1) {
    return Seeds{{.result = 0}};
  }
  mlir::InFlightDiagnostic error = EmitError(context);
  error << "--grad needs the first output to be one float, but '" << first.name << "' is "
        << first.Describe();
  error.attachNote() << "add --cotangents to supply a cotangent for each float or complex output";
  return error;
}

// The new inputs follow the model's own, and precede its state.
mlir::FailureOr<Seeds> AddCotangentInputs(Model& model) {
  FuncOp main = model.MainFunction();
  const Signature signature = model.GetSignature();
  const auto first = static_cast<unsigned>(signature.inputs.size());
  Namer namer(main.getContext(), signature.inputs);
  Seeds seeds;
  llvm::SmallVector<mlir::Type> types;
  llvm::SmallVector<mlir::DictionaryAttr> names;
  for (auto [i, output] : llvm::enumerate(signature.outputs)) {
    const mlir::Type element = output.type.getElementType();
    if (!hlo::IsFloat(element) && !hlo::IsComplex(element)) continue;
    seeds.push_back({static_cast<unsigned>(i), static_cast<unsigned>(first + types.size())});
    types.push_back(output.type);
    names.push_back(namer.AttributesFor("cotangent_" + output.name));
  }
  // All at once, because the context keeps every type and list that the function has had.
  if (failed(
          main.insertArguments(llvm::SmallVector<unsigned>(types.size(), first), types, names,
                               llvm::SmallVector<mlir::Location>(types.size(), main.getLoc())))) {
    return mlir::failure();
  }
  if (!seeds.empty()) return seeds;
  return EmitError(*main.getContext())
         << "--cotangents needs a float or complex output, and the model has none";
}

void NameGradients(FuncOp main, const Signature& signature, llvm::ArrayRef<unsigned> arguments) {
  Namer namer(main.getContext(), signature.outputs);
  llvm::SmallVector<mlir::DictionaryAttr> attributes;
  main.getAllResultAttrs(attributes);
  for (auto [i, argument] : llvm::enumerate(arguments)) {
    attributes[signature.outputs.size() + i] =
        namer.AttributesFor("grad_" + signature.inputs[argument].name);
  }
  main.setAllResultAttrs(attributes);
}

// The gradients have pushed the state's results along.
void PairStateAgain(Model& model) {
  FuncOp main = model.MainFunction();
  PortAttributes attributes = InputAttributes(main);
  for (unsigned from_end = 1; from_end <= model.state.size(); ++from_end) {
    const auto result = static_cast<int32_t>(main.getNumResults() - from_end);
    attributes[main.getNumArguments() - from_end].set(
        hlo::kDonationAttribute, mlir::Builder(main).getI32IntegerAttr(result));
  }
  SetInputAttributes(main, attributes);
}

}  // namespace

mlir::LogicalResult AppendGradients(Model& model, const GradientOptions& options,
                                    const Platform& platform) {
  if (failed(SupplyOverrides(*model.module, options, platform))) return mlir::failure();
  FuncOp main = model.MainFunction();
  const Signature signature = model.GetSignature();
  const mlir::FailureOr<Seeds> seeds = options.cotangents
                                           ? AddCotangentInputs(model)
                                           : SeedFirstOutput(*main.getContext(), signature.outputs);
  if (failed(seeds)) return mlir::failure();
  const hlo::GradientRequest request = {
      .seeds = *seeds,
      .arguments = TakeChosenArguments(main, options.inputs.size()),
      .first_new_result = static_cast<unsigned>(signature.outputs.size())};
  if (failed(hlo::Differentiate(*model.module, request))) return mlir::failure();
  NameGradients(main, signature, request.arguments);
  PairStateAgain(model);
  return mlir::success();
}

}  // namespace graphcc
