#include "compiler/frontends/tensorflow/files/tensors.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "compiler/frontends/lowering/stored_tensors.h"
#include "compiler/frontends/tensorflow/files/saved_graph.h"
#include "compiler/frontends/tensorflow/lowering/site.h"
#include "hlo/ir/types.h"

namespace graphcc::tf {
namespace {

using hlo::Literal;
using llvm::createStringError;
using llvm::Expected;
using llvm::Twine;

// What may be added to all the short lists of values in a file, whose own size does not bound that.
constexpr uint64_t kMaxFilledBytes = 512 << 20;

// What `tensor_content` would hold for the values that the tensor lists.
std::string ListedBytes(const proto::Tensor& tensor, mlir::Type element) {
  const auto low_bytes = [&](const auto& words) {
    return lowering::LowBytes(words, hlo::ElementBytes(hlo::ComponentType(element)));
  };
  const bool is_complex = mlir::isa<mlir::ComplexType>(element);
  const mlir::Type part = hlo::ComponentType(element);
  if (part.isF32()) return low_bytes(is_complex ? tensor.scomplex_val() : tensor.float_val());
  if (part.isF64()) return low_bytes(is_complex ? tensor.dcomplex_val() : tensor.double_val());
  if (part.isF16() || part.isBF16()) return low_bytes(tensor.half_val());
  if (part.isFloat()) return tensor.float8_val();
  if (part.isInteger(1)) return low_bytes(tensor.bool_val());
  if (part.isUnsignedInteger(32)) return low_bytes(tensor.uint32_val());
  if (part.isUnsignedInteger(64)) return low_bytes(tensor.uint64_val());
  return part.isInteger(64) ? low_bytes(tensor.int64_val()) : low_bytes(tensor.int_val());
}

Expected<Literal> Own(mlir::RankedTensorType type, std::string bytes) {
  const auto owner = std::make_shared<std::string>(std::move(bytes));
  return lowering::StoredElements(type, *owner, owner);
}

}  // namespace

std::string DataTypeName(int64_t code) {
  const std::string& name = proto::DataType_Name(static_cast<int>(code));
  return name.empty() ? "number " + std::to_string(code) : name;
}

std::optional<hlo::Dims> ReadShape(const proto::Shape& shape) {
  if (shape.unknown_rank()) return std::nullopt;
  hlo::Dims sizes;
  for (const proto::Shape::Dim& dimension : shape.dim()) sizes.push_back(dimension.size());
  return sizes;
}

Expected<mlir::RankedTensorType> ReadType(int64_t code, const proto::Shape& shape,
                                          mlir::MLIRContext& context) {
  const mlir::Type element = ElementTypeForCode(code, context);
  if (!element) {
    return createStringError("has the type " + DataTypeName(code) + ", which is not supported");
  }
  const std::optional<hlo::Dims> sizes = ReadShape(shape);
  if (!sizes) return createStringError("has no rank");
  return lowering::StoredType(*sizes, element);
}

// A list that is too short repeats its last value, and an empty one stands for zeros.
Expected<Literal> TensorReader::Take(proto::Tensor& tensor) {
  Expected<mlir::RankedTensorType> type = ReadType(tensor.dtype(), tensor.tensor_shape(), context_);
  if (!type) return type.takeError();
  if (!tensor.tensor_content().empty()) {
    return Own(*type, std::move(*tensor.mutable_tensor_content()));
  }
  const size_t width = hlo::ElementBytes(type->getElementType());
  const size_t needed = hlo::ByteSize(*type);
  std::string bytes = ListedBytes(tensor, type->getElementType());
  if (bytes.size() % width != 0) return createStringError("ends in half a complex number");
  if (bytes.size() > std::max(needed, width)) {
    return createStringError("has " + Twine(bytes.size() / width) + " values, too many for " +
                             hlo::FormatType(*type));
  }
  if (bytes.empty()) bytes.resize(width);
  if (bytes.size() == width && needed > 0) return Own(type->clone(hlo::Dims()), std::move(bytes));
  const size_t listed = std::min(bytes.size(), needed);
  if (needed - listed > kMaxFilledBytes - filled_bytes_) {
    return createStringError("is too large to be filled in: " + hlo::FormatType(*type));
  }
  filled_bytes_ += needed - listed;
  bytes.resize(needed);
  // Each copy doubles the run of the last value.
  for (size_t end = listed; end < needed; end += end - listed + width) {
    std::copy_n(&bytes[listed - width], std::min(end - listed + width, needed - end), &bytes[end]);
  }
  return Own(*type, std::move(bytes));
}

}  // namespace graphcc::tf
