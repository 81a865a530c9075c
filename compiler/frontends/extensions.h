// What the user adds to a model's format: ops of their own, and a wish for gradients.

#pragma once

#include <memory>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/ValueRange.h"

namespace graphcc {

// A generated wrapper makes a TensorFlow node whose op is this prefix and the defined name, which
// TensorFlow may have taken. Its inputs are one list, and so are its outputs. Two attributes of its
// own have their types. compiler/custom_ops/python/runtime.py spells these too.
inline constexpr llvm::StringLiteral kWrappedOpPrefix = "Graphcc_";
inline constexpr llvm::StringLiteral kWrappedInputTypes = "graphcc_input_types";
inline constexpr llvm::StringLiteral kWrappedOutputTypes = "graphcc_output_types";

// For the formats whose nodes do not state their results' types.
class CustomOps {
 public:
  virtual ~CustomOps() = default;

  // `name` is a TensorFlow op, or an ONNX op as "domain.Type".
  virtual bool Defines(llvm::StringRef name) const = 0;
  // Whether a call must run even if nothing reads its results.
  virtual bool HasEffects(llvm::StringRef name) const = 0;
  // In a TensorFlow function, nodes refer to an op's outputs by these.
  virtual llvm::SmallVector<llvm::StringRef> OutputNames(llvm::StringRef name) const = 0;

  // Builds a stablehlo.custom_call and gives its results, or finishes a message that `error`
  // begins. An attribute is an integer, a float, a string, a TypeAttr, or an ArrayAttr of one of
  // these.
  virtual mlir::FailureOr<mlir::ValueRange> Call(
      mlir::OpBuilder& builder, mlir::Location location, llvm::StringRef name,
      mlir::ValueRange inputs, mlir::DictionaryAttr attributes,
      llvm::function_ref<mlir::InFlightDiagnostic()> error) const = 0;
};

struct Extensions {
  std::shared_ptr<const CustomOps> ops;  // Or null.
  bool marks_gradients = false;          // See hlo/builder/gradient_markers.h.
};

}  // namespace graphcc
