#include "compiler/custom_ops/attribute_values.h"

#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"

namespace graphcc::custom_ops {
namespace {

using Kind = Attribute::Kind;
using Items = std::optional<llvm::SmallVector<mlir::Attribute>>;

std::optional<Attribute::Scalar> ReadInteger(mlir::IntegerAttr given, Kind kind) {
  const bool is_bool = given.getType().isInteger(1);
  const std::optional<int64_t> value =
      llvm::APSInt(given.getValue(), is_bool || given.getType().isUnsignedInteger()).tryExtValue();
  if (!value) return std::nullopt;
  if (kind == Kind::kBool && (*value == 0 || *value == 1)) return *value == 1;
  if (kind == Kind::kInt && !is_bool) return *value;
  if (kind == Kind::kFloat && !is_bool) return static_cast<double>(*value);
  return std::nullopt;
}

std::optional<Attribute::Scalar> ReadScalar(mlir::Attribute given, Kind kind) {
  if (auto integer = mlir::dyn_cast<mlir::IntegerAttr>(given)) return ReadInteger(integer, kind);
  if (auto real = mlir::dyn_cast<mlir::FloatAttr>(given); real && kind == Kind::kFloat) {
    return real.getValueAsDouble();
  }
  // A kernel would see only a part of a string that holds a NUL.
  auto text = mlir::dyn_cast<mlir::StringAttr>(given);
  if (text && kind == Kind::kString && !text.getValue().contains('\0')) return text.str();
  return std::nullopt;
}

Items ElementsOf(mlir::DenseElementsAttr tensor, int64_t rank) {
  if (tensor.getType().getRank() != rank) return std::nullopt;
  return llvm::to_vector(tensor.getValues<mlir::Attribute>());
}

Items ListItems(mlir::Attribute given) {
  return llvm::TypeSwitch<mlir::Attribute, Items>(given)
      .Case([](mlir::ArrayAttr list) { return llvm::to_vector(list.getValue()); })
      .Case([](mlir::DenseElementsAttr tensor) { return ElementsOf(tensor, 1); })
      .Case([](mlir::DenseBoolArrayAttr list) {
        const auto type = mlir::RankedTensorType::get({list.size()}, list.getElementType());
        return ElementsOf(mlir::DenseElementsAttr::get(type, list.asArrayRef()), 1);
      })
      .Case([](mlir::DenseArrayAttr list) -> Items {
        if (list.getElementType().isInteger(1)) return std::nullopt;
        const auto type = mlir::RankedTensorType::get({list.size()}, list.getElementType());
        return ElementsOf(mlir::DenseElementsAttr::getFromRawBuffer(type, list.getRawData()), 1);
      })
      .Default(Items());
}

Items OnlyItem(mlir::Attribute given) {
  if (auto tensor = mlir::dyn_cast<mlir::DenseElementsAttr>(given)) return ElementsOf(tensor, 0);
  return llvm::SmallVector<mlir::Attribute>{given};
}

}  // namespace

std::optional<Scalars> ReadAttribute(mlir::Attribute given, const Attribute& attribute) {
  const Items items = attribute.is_list ? ListItems(given) : OnlyItem(given);
  if (!items) return std::nullopt;
  Scalars values;
  for (const mlir::Attribute item : *items) {
    const std::optional<Attribute::Scalar> value = ReadScalar(item, attribute.kind);
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  return values;
}

std::vector<int64_t> Integers(const Scalars& values) {
  std::vector<int64_t> integers;
  for (const Attribute::Scalar& value : values) {
    const bool* flag = std::get_if<bool>(&value);
    integers.push_back(flag != nullptr ? int64_t{*flag} : std::get<int64_t>(value));
  }
  return integers;
}

mlir::Attribute WriteAttribute(mlir::Builder& b, const Scalars& values,
                               const Attribute& attribute) {
  if (attribute.kind == Kind::kString) {
    const auto strings = llvm::map_to_vector(
        values, [](const auto& x) { return llvm::StringRef(std::get<std::string>(x)); });
    if (attribute.is_list) return b.getStrArrayAttr(strings);
    return b.getStringAttr(strings.front());
  }
  if (attribute.kind == Kind::kFloat) {
    const auto reals =
        llvm::map_to_vector(values, [](const auto& x) { return std::get<double>(x); });
    if (attribute.is_list) return b.getDenseF64ArrayAttr(reals);
    return b.getF64FloatAttr(reals.front());
  }
  if (attribute.is_list) return b.getDenseI64ArrayAttr(Integers(values));
  return b.getI64IntegerAttr(Integers(values).front());
}

}  // namespace graphcc::custom_ops
