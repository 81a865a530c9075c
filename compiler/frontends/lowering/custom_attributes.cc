#include "compiler/frontends/lowering/custom_attributes.h"

namespace graphcc::lowering {

mlir::Attribute CustomAttribute(const Attribute& attribute, mlir::Builder& b) {
  if (const auto* value = std::get_if<int64_t>(&attribute)) return b.getI64IntegerAttr(*value);
  if (const auto* value = std::get_if<double>(&attribute)) return b.getF64FloatAttr(*value);
  if (const auto* value = std::get_if<std::string>(&attribute)) return b.getStringAttr(*value);
  if (const auto* list = std::get_if<hlo::Dims>(&attribute)) return b.getI64ArrayAttr(*list);
  if (const auto* list = std::get_if<Floats>(&attribute)) return b.getF64ArrayAttr(*list);
  const auto* list = std::get_if<Strings>(&attribute);
  return list == nullptr ? nullptr : b.getStrArrayAttr(llvm::to_vector_of<llvm::StringRef>(*list));
}

}  // namespace graphcc::lowering
