#include "compiler/loading/input_shapes.h"

#include <string>
#include <vector>

#include "compiler/diagnostics.h"
#include "compiler/frontends/deferred_body.h"
#include "compiler/gradients/options.h"
#include "compiler/interface/names.h"
#include "hlo/analysis/kernel_calls.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "hlo/transforms/inline_calls.h"
#include "hlo/transforms/specialize/specialize_shapes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/IR/Verifier.h"

namespace graphcc {
namespace {

using mlir::func::FuncOp;

std::string JoinSizes(llvm::ArrayRef<int64_t> shape) {
  const auto spell = [](int64_t size) {
    return mlir::ShapedType::isDynamic(size) ? "N" : std::to_string(size);
  };
  return llvm::join(llvm::map_range(shape, spell), "x");
}

void UpdateFunctionType(FuncOp main) {
  main.setType(
      main.getFunctionType().clone(main.front().getArgumentTypes(), main.getResultTypes()));
}

mlir::LogicalResult CheckVariablesExist(mlir::MLIRContext& context, llvm::ArrayRef<Port> inputs,
                                        const DimensionValues& given) {
  llvm::SetVector<llvm::StringRef> variables;
  for (const Port& input : inputs) {
    for (const std::string& dimension : input.dimensions) {
      variables.insert_range(VariablesIn(dimension));
    }
  }
  for (const std::string& name : llvm::make_first_range(given)) {
    if (variables.contains(name)) continue;
    return EmitError(context) << "the model has no dimension '" << name << "'; it has "
                              << (variables.empty() ? "none with a name, so use --shape"
                                                    : llvm::join(variables, ", "));
  }
  return mlir::success();
}

// Inputs that disagree among themselves are left to the model's own assertions.
DimensionValues WithImpliedValues(llvm::ArrayRef<Port> inputs, DimensionValues values) {
  for (const Port& input : inputs) {
    for (auto [dimension, size] : llvm::zip_first(input.dimensions, input.type.getShape())) {
      const bool is_variable = VariablesIn(dimension) == std::vector<llvm::StringRef>{dimension};
      if (is_variable && !mlir::ShapedType::isDynamic(size)) values.emplace(dimension, size);
    }
  }
  return values;
}

// The flags that would fix `input`.
std::string Remedy(const Port& input, llvm::StringRef identifier) {
  if (!input.OpenType().hasRank()) {
    return "--shape " + identifier.str() + "=NxN with all its sizes, or =scalar";
  }
  std::string shape = "--shape " + identifier.str() + "=" + JoinSizes(input.type.getShape());
  llvm::SetVector<llvm::StringRef> variables;
  for (auto [dimension, size] : llvm::zip_first(input.dimensions, input.type.getShape())) {
    if (!mlir::ShapedType::isDynamic(size)) continue;
    if (VariablesIn(dimension).empty()) return shape;
    variables.insert_range(VariablesIn(dimension));
  }
  std::string flags;
  for (const llvm::StringRef variable : variables) flags += "--dim " + variable.str() + "=N ";
  if (!flags.empty()) flags += "or ";
  return flags + shape;
}

mlir::LogicalResult CheckInputsAreStatic(mlir::MLIRContext& context, llvm::ArrayRef<Port> inputs) {
  const auto is_open = [](const Port& input) { return !input.type.hasStaticShape(); };
  if (llvm::none_of(inputs, is_open)) return mlir::success();
  mlir::InFlightDiagnostic error = EmitError(context);
  error << "every dimension must be fixed at compile time";
  for (auto [input, identifier] : llvm::zip_equal(inputs, Identifiers(inputs, "arg"))) {
    if (!is_open(input)) continue;
    error.attachNote() << "input '" << input.name << "' is " << input.Describe() << ": add "
                       << Remedy(input, identifier);
  }
  return error;
}

mlir::LogicalResult CheckPairs(mlir::MLIRContext& context, const Signature& signature) {
  for (const Port& input : signature.inputs) {
    if (!input.paired_with || signature.outputs[*input.paired_with].type == input.type) continue;
    const Port& output = signature.outputs[*input.paired_with];
    return EmitError(context) << "input '" << input.name << "' and output '" << output.name
                              << "' cannot share a buffer: they are " << input.Describe() << " and "
                              << output.Describe();
  }
  return mlir::success();
}

}  // namespace

mlir::LogicalResult FixInputShape(FuncOp main, size_t index, Port input,
                                  llvm::ArrayRef<int64_t> shape) {
  input.type = mlir::cast<mlir::RankedTensorType>(main.getArgument(index).getType());
  if (shape == input.type.getShape()) return mlir::success();
  const auto type = mlir::RankedTensorType::get(shape, input.type.getElementType());
  if (failed(mlir::verifyCompatibleShape(type, input.OpenType())) ||
      !hlo::IsTensorOf(type, hlo::IsElementType)) {
    return EmitError(*main.getContext()) << "input '" << input.name << "' is " << input.Describe()
                                         << ", and cannot have the shape " << JoinSizes(shape);
  }
  main.getArgument(index).setType(type);
  return mlir::success();
}

mlir::LogicalResult FixDimensions(Model& model, const DimensionValues& given) {
  const FuncOp main = model.MainFunction();
  mlir::MLIRContext& context = *main->getContext();
  UpdateFunctionType(main);
  const std::vector<Port> inputs = model.GetSignature().inputs;
  if (failed(CheckVariablesExist(context, inputs, given))) return mlir::failure();
  const DimensionValues all = WithImpliedValues(inputs, given);
  for (auto [i, input] : llvm::enumerate(inputs)) {
    llvm::SmallVector<int64_t> shape(input.type.getShape());
    for (auto [dimension, size] : llvm::zip_first(input.dimensions, shape)) {
      const auto value =
          EvaluateDimension(dimension, mlir::ShapedType::isDynamic(size) ? all : given);
      if (value && *value < 0) {
        return EmitError(context) << "the dimension '" << dimension << "' of input '" << input.name
                                  << "' would be " << *value;
      }
      size = value.value_or(size);
    }
    if (failed(FixInputShape(main, i, input, shape))) return mlir::failure();
  }
  UpdateFunctionType(main);
  return mlir::success();
}

mlir::LogicalResult Specialize(Model& model, llvm::ArrayRef<hlo::Literal> inputs) {
  FuncOp main = model.MainFunction();
  mlir::MLIRContext& context = *main.getContext();
  for (auto [value, argument] : llvm::zip_first(inputs, main.getArguments())) {
    argument.setType(value.type());
  }
  UpdateFunctionType(main);
  const std::vector<Port> ports = model.GetSignature().inputs;
  if (failed(CheckInputsAreStatic(context, ports))) return mlir::failure();
  const auto input_values = [&](unsigned index, auto begin_error) -> mlir::FailureOr<hlo::Literal> {
    if (index >= ports.size()) {
      return begin_error() << "needs a value at compile time that depends on the model's state, "
                              "which changes from call to call";
    }
    if (main.getArgAttr(index, kGradientAttribute)) {
      return begin_error() << "needs the value of input '" << ports[index].name
                           << "' at compile time, so --grad cannot name it";
    }
    if (!inputs.empty()) return hlo::Literal(inputs[index]);
    mlir::InFlightDiagnostic error = begin_error();
    error << "needs the value of input '" << ports[index].name << "' at compile time";
    error.attachNote() << "add --constant " << Identifiers(ports, "arg")[index] << "=FILE.npy";
    return error;
  };
  if (model.deferred_body && failed(BuildDeferredBody(model, input_values))) return mlir::failure();
  // Only a definition may name a function to call. A model's file may not.
  model.module->walk([](hlo::CustomCallOp call) { hlo::SetKernelCall(call, std::nullopt); });
  if (!hlo::HasDynamicShapes(*model.module)) {
    // An op with static results may still disagree with the sizes that its operands now have.
    return failed(mlir::verify(*model.module)) ? mlir::failure()
                                               : CheckPairs(context, model.GetSignature());
  }

  const auto source = [&](unsigned index, mlir::Operation* user) {
    return input_values(index, [&] { return user->emitOpError(); });
  };
  if (failed(hlo::InlineCalls(*model.module)) ||
      failed(hlo::SpecializeShapes(*model.module, source))) {
    return mlir::failure();
  }
  return CheckPairs(context, model.GetSignature());
}

}  // namespace graphcc
