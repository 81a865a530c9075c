#include "compiler/custom_ops/library.h"

namespace graphcc::custom_ops {
namespace {

// TensorFlow adds attributes of its own, and states the types that the inputs have anyway.
bool IsForFramework(mlir::NamedAttribute attribute) {
  return attribute.getName().strref().starts_with("_") ||
         mlir::isa<mlir::TypeAttr>(attribute.getValue());
}

}  // namespace

const Definition* Library::FindIf(llvm::function_ref<bool(const Definition&)> matches) const {
  const auto found = llvm::find_if(ops_, matches);
  return found == ops_.end() ? nullptr : &*found;
}

const Definition* Library::FindByName(llvm::StringRef name) const {
  return FindIf([&](const Definition& op) { return op.name == name; });
}

const Definition* Library::FindByTarget(llvm::StringRef target) const {
  return FindIf([&](const Definition& op) { return op.call_target == target; });
}

const Definition* Library::FindByNode(llvm::StringRef name) const {
  return FindIf([&](const Definition& op) {
    return op.tensorflow_op == name || op.onnx_domain + "." + op.onnx_type == name;
  });
}

llvm::SmallVector<llvm::StringRef> Library::OutputNames(llvm::StringRef name) const {
  return llvm::map_to_vector(FindByNode(name)->outputs,
                             [](const Tensor& output) { return llvm::StringRef(output.name); });
}

mlir::FailureOr<mlir::ValueRange> Library::Call(
    mlir::OpBuilder& builder, mlir::Location location, llvm::StringRef name,
    mlir::ValueRange inputs, mlir::DictionaryAttr attributes,
    llvm::function_ref<mlir::InFlightDiagnostic()> error) const {
  const Definition& op = *FindByNode(name);
  llvm::SmallVector<mlir::NamedAttribute> own;
  if (attributes) llvm::append_range(own, attributes);
  llvm::erase_if(own, [&](mlir::NamedAttribute attribute) {
    return IsForFramework(attribute) && op.FindAttribute(attribute.getName()) == nullptr;
  });
  return BuildCall(builder, location, op, inputs, builder.getDictionaryAttr(own), error);
}

hlo::CustomCallOp CreateCall(mlir::OpBuilder& builder, mlir::Location location,
                             const Definition& op, mlir::ValueRange inputs,
                             mlir::DictionaryAttr attributes, const MatchedCall& matched) {
  auto call = builder.create<hlo::CustomCallOp>(
      location, llvm::to_vector_of<mlir::Type>(matched.outputs), inputs,
      builder.getNamedAttr("call_target_name", builder.getStringAttr(op.call_target)));
  call.setApiVersion(hlo::CustomCallApiVersion::API_VERSION_TYPED_FFI);
  call.setBackendConfigAttr(attributes);
  if (op.HasEffects()) call.setHasSideEffect(true);
  return call;
}

mlir::FailureOr<mlir::ValueRange> BuildCall(mlir::OpBuilder& builder, mlir::Location location,
                                            const Definition& op, mlir::ValueRange inputs,
                                            mlir::DictionaryAttr attributes,
                                            llvm::function_ref<mlir::InFlightDiagnostic()> error) {
  llvm::Expected<MatchedCall> matched = MatchCall(op, inputs.getTypes(), attributes);
  if (!matched) return RefuseCall(error(), op, llvm::toString(matched.takeError()));
  return mlir::ValueRange(
      CreateCall(builder, location, op, inputs, attributes, *matched).getResults());
}

mlir::LogicalResult RefuseCall(mlir::InFlightDiagnostic error, const Definition& op,
                               const llvm::Twine& problem) {
  error << problem.str();
  error.attachNote() << "op '" << op.name << "' is defined at " << op.origin;
  return error;
}

}  // namespace graphcc::custom_ops
