#include "compiler/gradients/gradients.h"

#include <string>

#include "compiler/diagnostics.h"
#include "compiler/gradients/overrides.h"
#include "hlo/ir/types.h"
#include "hlo/transforms/gradient/differentiate.h"

namespace graphcc {
namespace {

using mlir::func::FuncOp;
using Seeds = std::vector<hlo::GradientRequest::Seed>;

// `name`, with underscores after it if one of `ports` has it already.
mlir::StringAttr NewName(mlir::MLIRContext* context, std::string name, llvm::ArrayRef<Port> ports) {
  while (llvm::any_of(ports, [&](const Port& port) { return port.name == name; })) name += '_';
  return mlir::StringAttr::get(context, name);
}

std::vector<unsigned> TakeChosenArguments(FuncOp main, size_t count) {
  std::vector<unsigned> arguments(count);
  for (unsigned i = 0; i < main.getNumArguments(); ++i) {
    if (const mlir::Attribute place = main.removeArgAttr(i, kGradientAttribute)) {
      arguments[mlir::cast<mlir::IntegerAttr>(place).getInt()] = i;
    }
  }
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
  Signature signature = model.GetSignature();
  Seeds seeds;
  for (auto [i, output] : llvm::enumerate(signature.outputs)) {
    const mlir::Type element = output.type.getElementType();
    if (!hlo::IsFloat(element) && !hlo::IsComplex(element)) continue;
    const auto position = static_cast<unsigned>(signature.inputs.size());
    const auto name = NewName(main.getContext(), "cotangent_" + output.name, signature.inputs);
    if (failed(main.insertArgument(position, output.type, nullptr, main.getLoc()))) {
      return mlir::failure();
    }
    main.setArgAttr(position, kNameAttribute, name);
    signature.inputs.push_back({name.str(), output.type});
    seeds.push_back({static_cast<unsigned>(i), position});
  }
  if (!seeds.empty()) return seeds;
  return EmitError(*main.getContext())
         << "--cotangents needs a float or complex output, and the model has none";
}

void NameGradients(FuncOp main, Signature signature, llvm::ArrayRef<unsigned> arguments) {
  for (const unsigned argument : arguments) {
    const Port& input = signature.inputs[argument];
    const auto name = NewName(main.getContext(), "grad_" + input.name, signature.outputs);
    main.setResultAttr(signature.outputs.size(), kNameAttribute, name);
    signature.outputs.push_back({name.str(), input.type});
  }
}

// The gradients have pushed the state's results along.
void PairStateAgain(Model& model) {
  FuncOp main = model.MainFunction();
  for (unsigned from_end = 1; from_end <= model.state.size(); ++from_end) {
    const auto result = static_cast<int32_t>(main.getNumResults() - from_end);
    main.setArgAttr(main.getNumArguments() - from_end, kDonationAttribute,
                    mlir::Builder(main).getI32IntegerAttr(result));
  }
}

}  // namespace

mlir::LogicalResult AppendGradients(Model& model, const GradientOptions& options,
                                    const Platform& platform) {
  if (options.inputs.empty()) return mlir::success();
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
