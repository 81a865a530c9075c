#include "compiler/frontends/model.h"

#include "hlo/ir/ops.h"

namespace graphcc {
namespace {

Port MakePort(mlir::DictionaryAttr attributes, mlir::Type type) {
  Port port = {.name = attributes.getAs<mlir::StringAttr>(kNameAttribute).str(),
               .type = mlir::cast<mlir::RankedTensorType>(type)};
  const auto dimensions = attributes.getAs<mlir::ArrayAttr>(kDimensionsAttribute);
  if (dimensions && std::ssize(dimensions) == port.type.getRank() &&
      llvm::all_of(dimensions, llvm::IsaPred<mlir::StringAttr>)) {
    for (auto text : dimensions.getAsRange<mlir::StringAttr>()) {
      port.dimensions.push_back(text.str());
    }
  }
  return port;
}

}  // namespace

std::string Port::Describe() const {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << type.getElementType() << "[";
  for (auto [d, size] : llvm::enumerate(type.getShape())) {
    if (d > 0) out << ",";
    if (!mlir::ShapedType::isDynamic(size)) {
      out << size;
    } else {
      out << (dimensions.empty() || dimensions[d].empty() ? "?" : dimensions[d]);
    }
  }
  return text + "]";
}

mlir::TensorType Port::OpenType() const {
  if (type.hasStaticShape() || !llvm::is_contained(dimensions, kAnyRank)) return type;
  return mlir::UnrankedTensorType::get(type.getElementType());
}

mlir::func::FuncOp Model::MainFunction() const {
  return module.get().lookupSymbol<mlir::func::FuncOp>(kMainFunction);
}

Signature Model::GetSignature() const {
  mlir::func::FuncOp main = MainFunction();
  Signature signature;
  for (auto [i, type] : llvm::enumerate(main.getResultTypes().drop_back(state.size()))) {
    signature.outputs.push_back(MakePort(main.getResultAttrDict(i), type));
  }
  for (auto [i, type] : llvm::enumerate(main.getArgumentTypes().drop_back(state.size()))) {
    Port input = MakePort(main.getArgAttrDict(i), type);
    if (auto output = main.getArgAttrOfType<mlir::IntegerAttr>(i, hlo::kDonationAttribute)) {
      input.paired_with = output.getInt();
      signature.outputs[output.getInt()].paired_with = i;
    }
    signature.inputs.push_back(std::move(input));
  }
  return signature;
}

}  // namespace graphcc
