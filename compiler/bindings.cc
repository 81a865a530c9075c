#include "compiler/bindings.h"

#include <optional>

#include "compiler/arrays/array_files.h"
#include "compiler/diagnostics.h"
#include "compiler/input_shapes.h"
#include "compiler/interface/names.h"
#include "hlo/literal/constants.h"
#include "llvm/ADT/BitVector.h"
#include "mlir/IR/TypeUtilities.h"

namespace graphcc {
namespace {

std::optional<size_t> FindPort(llvm::StringRef key, llvm::ArrayRef<Port> ports,
                               llvm::ArrayRef<std::string> identifiers) {
  for (size_t i = 0; i < ports.size(); ++i) {
    if (key == ports[i].name || key == identifiers[i]) return i;
  }
  size_t position = 0;
  if (llvm::to_integer(key, position, 10) && position < ports.size()) return position;
  return std::nullopt;
}

class Binder {
 public:
  explicit Binder(Model& model)
      : model_(model),
        main_(model.MainFunction()),
        context_(*main_.getContext()),
        signature_(model.GetSignature()),
        input_identifiers_(Identifiers(signature_.inputs, "arg")),
        output_identifiers_(Identifiers(signature_.outputs, "result")),
        constant_(main_.getNumArguments()),
        aliased_input_(signature_.inputs.size()),
        aliased_output_(signature_.outputs.size()) {}

  mlir::LogicalResult Bind(const Bindings::Shape& shape) {
    mlir::FailureOr<size_t> input = FindInput(shape.input);
    return failed(input) ? mlir::failure() : FixInputShape(model_, *input, shape.sizes);
  }

  mlir::LogicalResult Bind(const Bindings::Constant& constant) {
    mlir::FailureOr<size_t> input = FindInput(constant.input);
    if (failed(input)) return mlir::failure();
    auto value = Reported(context_, ReadInputs(constant.path, signature_.inputs[*input]));
    if (failed(value) || failed(FixInputShape(model_, *input, value->front().shape()))) {
      return mlir::failure();
    }
    auto builder = mlir::OpBuilder::atBlockBegin(&main_.front());
    main_.getArgument(*input).replaceAllUsesWith(
        hlo::CreateConstant(builder, main_.getLoc(), value->front()));
    constant_.set(*input);
    return mlir::success();
  }

  mlir::LogicalResult Bind(const Bindings::Alias& alias) {
    mlir::FailureOr<size_t> input = FindInput(alias.input);
    mlir::FailureOr<size_t> output = FindOutput(alias.output);
    if (failed(input) || failed(output)) return mlir::failure();
    const Port& from = signature_.inputs[*input];
    const Port& to = signature_.outputs[*output];
    // Nothing is known yet of an output without a rank.
    if (to.OpenType().hasRank() &&
        (from.type.getElementType() != to.type.getElementType() ||
         failed(mlir::verifyCompatibleShape(from.OpenType(), to.type)))) {
      return EmitError(context_) << "input '" << from.name << "' and output '" << to.name
                                 << "' cannot share a buffer: they are "
                                 << hlo::FormatType(from.type) << " and "
                                 << hlo::FormatType(to.type);
    }
    if (to.paired_with && !aliased_input_.test(*to.paired_with)) {
      main_.removeArgAttr(*to.paired_with, kDonationAttribute);
    }
    main_.setArgAttr(*input, kDonationAttribute, mlir::Builder(main_).getI32IntegerAttr(*output));
    aliased_input_.set(*input);
    aliased_output_.set(*output);
    return mlir::success();
  }

  mlir::LogicalResult Bind(const GradientOptions& gradients) {
    for (unsigned i = 0; i < main_.getNumArguments(); ++i)
      main_.removeArgAttr(i, kGradientAttribute);
    for (auto [place, key] : llvm::enumerate(gradients.inputs)) {
      mlir::FailureOr<size_t> input = Find(key, "input", signature_.inputs, input_identifiers_);
      if (failed(input)) return mlir::failure();
      const Port& port = signature_.inputs[*input];
      const auto refuse = [&] {
        return EmitError(context_) << "--grad names input '" << port.name << "'";
      };
      if (main_.getArgAttr(*input, kGradientAttribute)) return refuse() << " twice";
      if (constant_.test(*input)) return refuse() << ", which --constant takes out of the model";
      if (!hlo::IsFloat(port.type.getElementType())) {
        return refuse() << ", which is " << port.Describe() << "; only real floats have gradients";
      }
      main_.setArgAttr(*input, kGradientAttribute,
                       mlir::Builder(main_).getIndexAttr(static_cast<int64_t>(place)));
    }
    return mlir::success();
  }

  mlir::LogicalResult EraseConstantInputs() {
    if (constant_.none()) return mlir::success();
    if (!mlir::SymbolTable::symbolKnownUseEmpty(main_, main_->getParentOp())) {
      return mlir::emitError(main_.getLoc(), "the main function is called by the model itself");
    }
    return main_.eraseArguments(constant_);
  }

 private:
  mlir::FailureOr<size_t> FindInput(llvm::StringRef key) {
    mlir::FailureOr<size_t> input = Find(key, "input", signature_.inputs, input_identifiers_);
    if (failed(input) || !(constant_.test(*input) || aliased_input_.test(*input))) return input;
    return EmitError(context_) << "input '" << key << "' is bound twice";
  }

  mlir::FailureOr<size_t> FindOutput(llvm::StringRef key) {
    mlir::FailureOr<size_t> output = Find(key, "output", signature_.outputs, output_identifiers_);
    if (failed(output) || !aliased_output_.test(*output)) return output;
    return EmitError(context_) << "output '" << key << "' is bound twice";
  }

  mlir::FailureOr<size_t> Find(llvm::StringRef key, llvm::StringRef role,
                               llvm::ArrayRef<Port> ports,
                               llvm::ArrayRef<std::string> identifiers) {
    if (const std::optional<size_t> port = FindPort(key, ports, identifiers)) return size_t{*port};
    auto names = llvm::map_to_vector(ports, [](const Port& port) { return port.name; });
    return EmitError(context_) << "the model has no " << role << " '" << key << "'; it has "
                               << (ports.empty() ? "none" : llvm::join(names, ", "));
  }

  Model& model_;
  mlir::func::FuncOp main_;
  mlir::MLIRContext& context_;
  Signature signature_;
  std::vector<std::string> input_identifiers_;
  std::vector<std::string> output_identifiers_;
  llvm::BitVector constant_;
  llvm::BitVector aliased_input_;
  llvm::BitVector aliased_output_;
};

}  // namespace

bool HasInput(const Signature& signature, llvm::StringRef key) {
  return FindPort(key, signature.inputs, Identifiers(signature.inputs, "arg")).has_value();
}

bool HasOutput(const Signature& signature, llvm::StringRef key) {
  return FindPort(key, signature.outputs, Identifiers(signature.outputs, "result")).has_value();
}

bool HasDimension(const Signature& signature, llvm::StringRef name) {
  return llvm::any_of(signature.inputs, [&](const Port& input) {
    return llvm::any_of(input.dimensions, [&](const std::string& dimension) {
      return llvm::is_contained(VariablesIn(dimension), name);
    });
  });
}

mlir::LogicalResult ApplyBindings(Model& model, const Bindings& bindings) {
  Binder binder(model);
  for (const Bindings::Shape& shape : bindings.shapes) {
    if (failed(binder.Bind(shape))) return mlir::failure();
  }
  for (const Bindings::Constant& constant : bindings.constants) {
    if (failed(binder.Bind(constant))) return mlir::failure();
  }
  for (const Bindings::Alias& alias : bindings.aliases) {
    if (failed(binder.Bind(alias))) return mlir::failure();
  }
  if (failed(binder.Bind(bindings.gradients))) return mlir::failure();
  if (failed(FixDimensions(model, bindings.dimensions))) return mlir::failure();
  return binder.EraseConstantInputs();
}

}  // namespace graphcc
