// What a frontend makes of a file: an HLO module, and the signature that callers see.

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "hlo/literal/literal.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/OwningOpRef.h"

namespace graphcc {

inline constexpr llvm::StringLiteral kMainFunction = "main";

// On an argument or a result of the main function: its name.
inline constexpr llvm::StringLiteral kNameAttribute = "graphcc.name";

// From a reader, on an argument that is donated to no result in particular.
inline constexpr llvm::StringLiteral kDonorAttribute = "jax.buffer_donor";

// On an argument of the main function whose shape is symbolic: an array with a string for each
// dimension, spelled as JAX does: "3", "batch", "2*b + 1", "floordiv(n, 2)". Empty where unknown.
inline constexpr llvm::StringLiteral kDimensionsAttribute = "graphcc.dimensions";
// The one dimension of a tensor whose rank is unknown, until its shape is fixed.
inline constexpr llvm::StringLiteral kAnyRank = "...";

// What chooses a path through a model that was exported for several platforms.
struct Platform {
  std::string name = "cpu";
  std::vector<std::string> exported_for;  // In order, for a file that does not list them.
};

// An input or an output.
struct Port {
  // The type as messages show it, with the names of symbolic dimensions: "f32[2*b,?,3]".
  std::string Describe() const;
  // What an array for it must fit: `type`, or a type without a rank.
  mlir::TensorType OpenType() const;

  std::string name;  // Printable UTF-8, unique among the inputs or among the outputs.
  mlir::RankedTensorType type;
  std::optional<int> paired_with;       // The output or input that may share its buffer.
  std::vector<std::string> dimensions;  // As in kDimensionsAttribute, or empty.
};

struct Signature {
  std::vector<Port> inputs;
  std::vector<Port> outputs;
};

// Gives the value of an argument of the main function at compile time, or reports why it cannot.
// `error` begins a message with the name of what needs the value.
using InputValues = llvm::function_ref<mlir::FailureOr<hlo::Literal>(
    unsigned argument, llvm::function_ref<mlir::InFlightDiagnostic()> error)>;

// Builds a model's graph, and gives its outputs. There is an input for each that the file declares,
// with a static shape: an argument of the main function, or a constant. The model's state follows
// the inputs, and its new values, of the same types, follow the outputs.
using DeferredBody = std::function<mlir::FailureOr<llvm::SmallVector<mlir::Value>>(
    mlir::OpBuilder& builder, mlir::ValueRange inputs, InputValues input_values)>;

// A verified module whose main function takes and returns named tensors.
struct Model {
  mlir::func::FuncOp MainFunction() const;
  Signature GetSignature() const;

  mlir::OwningOpRef<mlir::ModuleOp> module;
  DeferredBody deferred_body;  // Set while the main function holds a placeholder.
  // The initial values of what the model keeps from one call to the next. For each, the main
  // function has a trailing argument that is donated to a trailing result. No signature has these.
  std::vector<hlo::Literal> state;
};

}  // namespace graphcc
