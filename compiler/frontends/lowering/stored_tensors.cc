#include "compiler/frontends/lowering/stored_tensors.h"

#include <utility>

#include "compiler/frontends/lowering/site.h"
#include "hlo/ir/types.h"
#include "hlo/literal/scalar.h"

namespace graphcc::lowering {
namespace {

using hlo::Literal;
using llvm::createStringError;
using llvm::Twine;

// Gives a byte to each 4-bit integer, and makes each boolean 0 or 1.
Literal Unpacked(llvm::StringRef data, mlir::RankedTensorType type) {
  const hlo::ScalarType element(type.getElementType());
  hlo::MutableLiteral literal(type);
  for (int64_t i = 0; i < type.getNumElements(); ++i) {
    const uint64_t bits = element.is_bool() ? data[i] != 0 : data.bytes_begin()[i / 2] >> i % 2 * 4;
    element.Store(element.FromInteger(bits), literal.bytes(), i);
  }
  return std::move(literal).Finish();
}

}  // namespace

llvm::Expected<mlir::RankedTensorType> StoredType(llvm::ArrayRef<int64_t> shape,
                                                  mlir::Type element) {
  if (IsSupportedShape(shape)) return mlir::RankedTensorType::get(shape, element);
  return createStringError("has the shape " + FormatInts(shape) + ", which is not supported");
}

int64_t StoredSize(mlir::RankedTensorType type) {
  const bool is_packed = hlo::BitWidth(type.getElementType()) == 4;
  return is_packed ? (type.getNumElements() + 1) / 2 : hlo::ByteSize(type);
}

llvm::Expected<Literal> StoredElements(mlir::RankedTensorType type, llvm::StringRef bytes,
                                       std::shared_ptr<const void> owner) {
  if (std::ssize(bytes) != StoredSize(type)) {
    return createStringError("has " + Twine(bytes.size()) + " bytes of data, but " +
                             hlo::FormatType(type) + " needs " + Twine(StoredSize(type)));
  }
  if (hlo::BitWidth(type.getElementType()) < 8) return Unpacked(bytes, type);
  return Literal(type, {bytes.data(), bytes.size()}, std::move(owner));
}

}  // namespace graphcc::lowering
