// Questions about the types of HLO values.

#pragma once

#include <cstdint>
#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/TypeRange.h"
#include "mlir/IR/Value.h"

namespace graphcc::hlo {

// As opposed to a token or a tuple.
inline bool IsTensor(mlir::Value value) {
  return mlir::isa<mlir::RankedTensorType>(value.getType());
}

// `value` must be a tensor.
inline mlir::RankedTensorType TensorTypeOf(mlir::Value value) {
  return mlir::cast<mlir::RankedTensorType>(value.getType());
}
inline llvm::ArrayRef<int64_t> ShapeOf(mlir::Value value) { return TensorTypeOf(value).getShape(); }
inline int64_t RankOf(mlir::Value value) { return TensorTypeOf(value).getRank(); }
inline mlir::Type ElementTypeOf(mlir::Value value) { return TensorTypeOf(value).getElementType(); }
// Its shape must also be static.
inline int64_t CountElements(mlir::Value value) { return TensorTypeOf(value).getNumElements(); }

// The kinds of element. Each supported element type is of exactly one of these five.
bool IsBoolean(mlir::Type element);          // i1
bool IsSignedInteger(mlir::Type element);    // i4 to i64
bool IsUnsignedInteger(mlir::Type element);  // ui4 to ui64
bool IsFloat(mlir::Type element);            // the f8 types, f16, bf16, f32, f64
bool IsComplex(mlir::Type element);          // complex<f32>, complex<f64>

bool IsInteger(mlir::Type element);      // Signed or unsigned; not boolean.
bool IsElementType(mlir::Type element);  // Of any kind.

// The type of the parts of a complex element; any other element type itself.
mlir::Type ComponentType(mlir::Type element);

// 1 for a boolean, 64 for complex<f32>.
int64_t BitWidth(mlir::Type element);

// Bounds every size, product of sizes and padding amount in verified IR, so that byte offsets
// computed from them cannot overflow.
inline constexpr int64_t kMaxElements = int64_t{1} << 56;

// Whether the known sizes keep to that. Zeros do not count: an empty tensor still has strides.
bool HasSupportedSize(llvm::ArrayRef<int64_t> shape);

// Whether `type` is a ranked tensor of at most kMaxElements elements that satisfy `is_kind`.
bool IsTensorOf(mlir::Type type, bool (*is_kind)(mlir::Type));

// Whether `type` is a supported tensor, a token, or a tuple of such values.
bool IsValueType(mlir::Type type);

// Types as messages show them: "f32[8,512]", "i1[]", "f32[?,3]", "(f32[2], token)".
std::string FormatType(mlir::Type type);
std::string FormatTypes(mlir::TypeRange types);  // As a tuple of them.

// The dimensions below `rank` that are in neither list, in order.
llvm::SmallVector<int64_t> DimensionsExcept(int64_t rank, llvm::ArrayRef<int64_t> excluded,
                                            llvm::ArrayRef<int64_t> also_excluded = {});

// {values[dimensions[0]], values[dimensions[1]], ...}
llvm::SmallVector<int64_t> SelectDimensions(llvm::ArrayRef<int64_t> values,
                                            llvm::ArrayRef<int64_t> dimensions);

}  // namespace graphcc::hlo
