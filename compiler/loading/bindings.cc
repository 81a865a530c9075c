#include "compiler/loading/bindings.h"

#include <optional>

#include "compiler/arrays/array_files.h"
#include "compiler/diagnostics.h"
#include "compiler/frontends/port_attributes.h"
#include "compiler/interface/names.h"
#include "compiler/loading/input_shapes.h"
#include "hlo/ir/ops.h"
#include "hlo/literal/constants.h"
#include "llvm/ADT/BitVector.h"
#include "mlir/IR/TypeUtilities.h"

namespace graphcc {
namespace {

class Binder {
 public:
  explicit Binder(const Model& model)
      : main_(model.MainFunction()),
        context_(*main_.getContext()),
        signature_(model.GetSignature()),
        index_(signature_),
        attributes_(InputAttributes(main_)),
        constant_(main_.getNumArguments()),
        aliased_input_(signature_.inputs.size()),
        aliased_output_(signature_.outputs.size()) {}

  mlir::LogicalResult Bind(const Bindings::Shape& shape) {
    mlir::FailureOr<size_t> input = FindInput(shape.input);
    return failed(input) ? mlir::failure()
                         : FixInputShape(main_, *input, signature_.inputs[*input], shape.sizes);
  }

  mlir::LogicalResult Bind(const Bindings::Constant& constant) {
    mlir::FailureOr<size_t> input = FindInput(constant.input);
    if (failed(input)) return mlir::failure();
    auto value =
        Reported(context_, ReadInputs(std::string(constant.path), signature_.inputs[*input]));
    if (failed(value) ||
        failed(FixInputShape(main_, *input, signature_.inputs[*input], value->front().shape()))) {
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
      attributes_[*to.paired_with].erase(hlo::kDonationAttribute);
    }
    attributes_[*input].set(hlo::kDonationAttribute,
                            mlir::Builder(main_).getI32IntegerAttr(*output));
    aliased_input_.set(*input);
    aliased_output_.set(*output);
    return mlir::success();
  }

  mlir::LogicalResult Bind(const GradientOptions& gradients) {
    for (unsigned i = 0; i < main_.getNumArguments(); ++i) attributes_[i].erase(kGradientAttribute);
    for (auto [place, key] : llvm::enumerate(gradients.inputs)) {
      mlir::FailureOr<size_t> input =
          Require(index_.FindInput(key), key, "input", signature_.inputs);
      if (failed(input)) return mlir::failure();
      const Port& port = signature_.inputs[*input];
      const auto refuse = [&] {
        return EmitError(context_) << "--grad names input '" << port.name << "'";
      };
      if (attributes_[*input].get(kGradientAttribute)) return refuse() << " twice";
      if (constant_.test(*input)) return refuse() << ", which --constant takes out of the model";
      if (!hlo::IsFloat(port.type.getElementType())) {
        return refuse() << ", which is " << port.Describe() << "; only real floats have gradients";
      }
      attributes_[*input].set(kGradientAttribute,
                              mlir::Builder(main_).getIndexAttr(static_cast<int64_t>(place)));
    }
    return mlir::success();
  }

  void StoreAttributes() { SetInputAttributes(main_, attributes_); }

  mlir::LogicalResult EraseConstantInputs() {
    if (constant_.none()) return mlir::success();
    if (!mlir::SymbolTable::symbolKnownUseEmpty(main_, main_->getParentOp())) {
      return mlir::emitError(main_.getLoc(), "the main function is called by the model itself");
    }
    return main_.eraseArguments(constant_);
  }

 private:
  mlir::FailureOr<size_t> FindInput(llvm::StringRef key) {
    mlir::FailureOr<size_t> input = Require(index_.FindInput(key), key, "input", signature_.inputs);
    if (failed(input) || !(constant_.test(*input) || aliased_input_.test(*input))) return input;
    return EmitError(context_) << "input '" << key << "' is bound twice";
  }

  mlir::FailureOr<size_t> FindOutput(llvm::StringRef key) {
    mlir::FailureOr<size_t> output =
        Require(index_.FindOutput(key), key, "output", signature_.outputs);
    if (failed(output) || !aliased_output_.test(*output)) return output;
    return EmitError(context_) << "output '" << key << "' is bound twice";
  }

  mlir::FailureOr<size_t> Require(std::optional<size_t> found, llvm::StringRef key,
                                  llvm::StringRef role, llvm::ArrayRef<Port> ports) {
    if (found) return size_t{*found};
    auto names = llvm::map_to_vector(ports, [](const Port& port) { return port.name; });
    return EmitError(context_) << "the model has no " << role << " '" << key << "'; it has "
                               << (ports.empty() ? "none" : llvm::join(names, ", "));
  }

  mlir::func::FuncOp main_;
  mlir::MLIRContext& context_;
  Signature signature_;
  SignatureIndex index_;
  PortAttributes attributes_;
  llvm::BitVector constant_;
  llvm::BitVector aliased_input_;
  llvm::BitVector aliased_output_;
};

}  // namespace

SignatureIndex::Side::Side(llvm::ArrayRef<Port> ports, llvm::StringRef prefix)
    : count(ports.size()) {
  const std::vector<std::string> identifiers = Identifiers(ports, prefix);
  for (auto [i, port, identifier] : llvm::enumerate(ports, identifiers)) {
    positions.try_emplace(port.name, i);
    positions.try_emplace(identifier, i);
  }
}

std::optional<size_t> SignatureIndex::Side::Find(llvm::StringRef key) const {
  if (const auto found = positions.find(key); found != positions.end()) return found->second;
  size_t position = 0;
  if (llvm::to_integer(key, position, 10) && position < count) return position;
  return std::nullopt;
}

SignatureIndex::SignatureIndex(const Signature& signature)
    : inputs_(signature.inputs, "arg"), outputs_(signature.outputs, "result") {
  for (const Port& input : signature.inputs) {
    for (const std::string& dimension : input.dimensions) {
      dimensions_.insert_range(VariablesIn(dimension));
    }
  }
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
  binder.StoreAttributes();
  if (failed(FixDimensions(model, bindings.dimensions))) return mlir::failure();
  return binder.EraseConstantInputs();
}

}  // namespace graphcc
