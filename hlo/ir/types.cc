#include "hlo/ir/types.h"

#include "hlo/ir/attributes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/ScopedPrinter.h"

namespace graphcc::hlo {
namespace {

bool HasWidthFrom(mlir::Type element, unsigned narrowest) {
  const unsigned width = element.getIntOrFloatBitWidth();
  return llvm::isPowerOf2_32(width) && width >= narrowest && width <= 64;
}

// Any other encoding, such as a sparse one, would be misread as dense.
bool HasSupportedEncoding(mlir::RankedTensorType tensor) {
  mlir::Attribute encoding = tensor.getEncoding();
  if (!encoding) return true;
  auto bounds = mlir::dyn_cast<BoundsAttr>(encoding);
  return bounds && !tensor.hasStaticShape() &&
         bounds.getBounds().size() == tensor.getShape().size();
}

}  // namespace

bool IsBoolean(mlir::Type element) { return element.isSignlessInteger(1); }

bool IsSignedInteger(mlir::Type element) {
  return element.isSignlessInteger() && HasWidthFrom(element, 4);
}

bool IsUnsignedInteger(mlir::Type element) {
  return element.isUnsignedInteger() && HasWidthFrom(element, 4);
}

bool IsFloat(mlir::Type element) {
  return mlir::isa<mlir::FloatType>(element) && !element.isTF32() && HasWidthFrom(element, 8);
}

bool IsComplex(mlir::Type element) {
  auto complex = mlir::dyn_cast<mlir::ComplexType>(element);
  return complex && (complex.getElementType().isF32() || complex.getElementType().isF64());
}

bool IsInteger(mlir::Type element) {
  return IsSignedInteger(element) || IsUnsignedInteger(element);
}

bool IsElementType(mlir::Type element) {
  return IsFloat(element) || IsInteger(element) || IsBoolean(element) || IsComplex(element);
}

mlir::Type ComponentType(mlir::Type element) {
  auto complex = mlir::dyn_cast<mlir::ComplexType>(element);
  return complex ? complex.getElementType() : element;
}

int64_t BitWidth(mlir::Type element) {
  return ComponentType(element).getIntOrFloatBitWidth() * (IsComplex(element) ? 2 : 1);
}

bool HasSupportedSize(llvm::ArrayRef<int64_t> shape) {
  int64_t product = 1;
  for (int64_t size : shape) {
    if (size <= 0) continue;
    if (size > kMaxElements / product) return false;
    product *= size;
  }
  return true;
}

bool IsTensorOf(mlir::Type type, bool (*is_kind)(mlir::Type)) {
  auto tensor = mlir::dyn_cast<mlir::RankedTensorType>(type);
  return tensor && is_kind(tensor.getElementType()) && HasSupportedSize(tensor.getShape()) &&
         HasSupportedEncoding(tensor);
}

bool IsValueType(mlir::Type type) {
  if (auto tuple = mlir::dyn_cast<mlir::TupleType>(type)) {
    return llvm::all_of(tuple.getTypes(), IsValueType);
  }
  return IsTensorOf(type, IsElementType) || mlir::isa<TokenType>(type);
}

std::string FormatType(mlir::Type type) {
  if (auto tuple = mlir::dyn_cast<mlir::TupleType>(type)) return FormatTypes(tuple.getTypes());
  if (mlir::isa<TokenType>(type)) return "token";
  auto tensor = mlir::dyn_cast<mlir::RankedTensorType>(type);
  if (!tensor) return llvm::to_string(type);
  auto format_size = [](int64_t size) {
    return mlir::ShapedType::isDynamic(size) ? "?" : std::to_string(size);
  };
  return llvm::to_string(tensor.getElementType()) + "[" +
         llvm::join(llvm::map_range(tensor.getShape(), format_size), ",") + "]";
}

std::string FormatTypes(mlir::TypeRange types) {
  return "(" + llvm::join(llvm::map_range(types, FormatType), ", ") + ")";
}

llvm::SmallVector<int64_t> DimensionsExcept(int64_t rank, llvm::ArrayRef<int64_t> excluded,
                                            llvm::ArrayRef<int64_t> also_excluded) {
  llvm::SmallVector<int64_t> kept;
  for (int64_t d = 0; d < rank; ++d) {
    if (!llvm::is_contained(excluded, d) && !llvm::is_contained(also_excluded, d))
      kept.push_back(d);
  }
  return kept;
}

llvm::SmallVector<int64_t> SelectDimensions(llvm::ArrayRef<int64_t> values,
                                            llvm::ArrayRef<int64_t> dimensions) {
  return llvm::map_to_vector(dimensions, [&](int64_t d) { return values[d]; });
}

}  // namespace graphcc::hlo
