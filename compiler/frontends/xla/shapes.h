// XLA's element types, shapes and layouts.

#pragma once

#include <cstdint>
#include <optional>

#include "compiler/frontends/xla/hlo.pb.h"
#include "hlo/ir/dims.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Types.h"

namespace graphcc::xla {

// The two values of Shape::element_type that are not arrays.
inline constexpr int32_t kTuple = 13;
inline constexpr int32_t kToken = 17;

struct ElementType {
  llvm::StringLiteral name;
  int32_t code;
  mlir::Type (*make)(mlir::MLIRContext*) = nullptr;       // Null if graphcc has no such type.
  llvm::StringRef (*elements)(const Literal&) = nullptr;  // Where a literal keeps its bytes.
};

// Null if XLA has no such type.
const ElementType* FindElementType(llvm::StringRef name);
const ElementType* FindElementType(int32_t code);

using ErrorFn = llvm::function_ref<mlir::InFlightDiagnostic()>;

// A static tensor, a token, or a tuple of such types. Layouts play no part.
mlir::FailureOr<mlir::Type> ImportType(const Shape& shape, mlir::MLIRContext& context,
                                       ErrorFn error);

// The tensors and tokens in `type`, in order. It need not be a tuple.
llvm::SmallVector<mlir::Type> Leaves(mlir::Type type);

int64_t CountLeaves(const Shape& shape);

// The index of the leaf that `path` leads to through nested tuples, if it leads to one.
std::optional<int64_t> LeafIndex(const Shape& shape, llvm::ArrayRef<int64_t> path);

// An array's dimensions from the slowest in memory to the fastest. Fails on an invalid layout.
mlir::FailureOr<hlo::Dims> MajorToMinor(const Shape& shape, ErrorFn error);

template <typename T>
llvm::ArrayRef<T> AsArray(const google::protobuf::RepeatedField<T>& list) {
  return {list.data(), static_cast<size_t>(list.size())};
}

}  // namespace graphcc::xla
