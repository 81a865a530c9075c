#include "compiler/frontends/tensorflow/options.h"

#include "mlir/IR/Builders.h"

namespace graphcc::tf {
namespace {

constexpr llvm::StringLiteral kOriginAttribute = "tf.origin";
constexpr llvm::StringLiteral kRoles[] = {"feed", "fetch", "variable"};

Origin Decode(mlir::Attribute attribute) {
  const auto parts = mlir::cast<mlir::ArrayAttr>(attribute);
  const auto part = [&](int i) { return mlir::cast<mlir::StringAttr>(parts[i]).str(); };
  return {static_cast<Role>(llvm::find(kRoles, part(0)) - kRoles), part(1), part(2)};
}

}  // namespace

Origin InputOrigin(const Model& model, size_t input) {
  return Decode(model.MainFunction().getArgAttr(input, kOriginAttribute));
}

Origin OutputOrigin(const Model& model, size_t output) {
  return Decode(model.MainFunction().getResultAttr(output, kOriginAttribute));
}

mlir::NamedAttribute OriginAttribute(const Origin& origin, mlir::MLIRContext& context) {
  mlir::Builder b(&context);
  return b.getNamedAttr(kOriginAttribute, b.getStrArrayAttr({kRoles[static_cast<int>(origin.role)],
                                                             origin.name, origin.node}));
}

}  // namespace graphcc::tf
