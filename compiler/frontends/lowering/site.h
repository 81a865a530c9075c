// What the lowering of one node has to work with, in any format that is a graph of named ops.
//
// Every shape is static. Signed integers are signless (`i32`), and booleans are `i1`.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "compiler/frontends/lowering/evaluator.h"
#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "mlir/IR/Diagnostics.h"

namespace graphcc::lowering {

using Values = llvm::SmallVector<mlir::Value>;
using Floats = llvm::SmallVector<double>;
using Strings = std::vector<std::string>;

// The outputs of a node, or a failure that has been reported. Outputs beyond those of the node are
// dropped, and those that it does not want may be null or missing.
struct Lowered : mlir::FailureOr<Values> {
  // NOLINTBEGIN(google-explicit-constructor): a lowering returns any of these.
  Lowered(Values outputs) : FailureOr(std::move(outputs)) {}
  Lowered(mlir::Value output) : FailureOr(Values{output}) {}
  Lowered(const mlir::FailureOr<mlir::Value>& output)
      : FailureOr(failed(output) ? FailureOr() : FailureOr(Values{*output})) {}
  Lowered(mlir::FailureOr<Values> outputs) : FailureOr(std::move(outputs)) {}
  Lowered(mlir::LogicalResult failure) : FailureOr(failure) {}
  Lowered(const mlir::InFlightDiagnostic& /*error*/) {}
  // NOLINTEND(google-explicit-constructor)
};

using Attribute = std::variant<std::monostate, int64_t, double, std::string, hlo::Dims, Floats,
                               Strings, hlo::Literal>;

using Attributes = llvm::StringMap<Attribute>;

// Whether no size is negative, and neither the rank nor the number of elements is too large.
bool IsSupportedShape(llvm::ArrayRef<int64_t> shape);

// "[2, -1]", for messages.
std::string FormatInts(llvm::ArrayRef<int64_t> values);

// The elements of a literal. Floats become integers by truncating and saturating.
hlo::Dims IntsOf(const hlo::Literal& literal);
Floats FloatsOf(const hlo::Literal& literal);

struct Site {
  // "node 'name' (Op) ", for the caller to finish: `return site.Error() << "needs ...";`
  mlir::InFlightDiagnostic Error() const;

  // Null for an optional input that the node leaves out.
  mlir::Value Input(size_t index) const { return index < inputs.size() ? inputs[index] : nullptr; }

  // Attributes. One that is absent, or of another kind, reads as `fallback` or empty.
  bool Has(llvm::StringRef name) const { return attributes.contains(name); }
  int64_t Int(llvm::StringRef name, int64_t fallback = 0) const { return Get(name, fallback); }
  bool Flag(llvm::StringRef name, bool fallback = false) const { return Int(name, fallback) != 0; }
  double Float(llvm::StringRef name, double fallback = 0) const { return Get(name, fallback); }
  std::string String(llvm::StringRef name, llvm::StringRef fallback = "") const {
    return Get(name, fallback.str());
  }
  hlo::Dims Ints(llvm::StringRef name, llvm::ArrayRef<int64_t> fallback = {}) const {
    return Get(name, hlo::Dims(fallback));
  }
  Floats FloatList(llvm::StringRef name) const { return Get(name, Floats()); }
  Strings StringList(llvm::StringRef name) const { return Get(name, Strings()); }
  hlo::Literal Tensor(llvm::StringRef name) const { return Get(name, hlo::Literal()); }

  // The position in `choices` of a string attribute, such as `mode`.
  mlir::FailureOr<size_t> Choice(llvm::StringRef name, llvm::ArrayRef<llvm::StringRef> choices,
                                 llvm::StringRef fallback = "") const;

  // The value of an input that the node cannot do without at compile time. This binds the model's
  // inputs that it depends on, or asks the user to. An input that is left out has no elements.
  mlir::FailureOr<hlo::Literal> Known(size_t input) const;
  mlir::FailureOr<hlo::Dims> KnownInts(size_t input) const;
  mlir::FailureOr<Floats> KnownFloats(size_t input) const;
  // The same for an input of exactly one element.
  mlir::FailureOr<int64_t> KnownInt(size_t input, int64_t fallback = 0) const;
  mlir::FailureOr<double> KnownFloat(size_t input, double fallback = 0) const;
  // The same for an axis, which is made non-negative.
  mlir::FailureOr<int64_t> KnownAxis(size_t input, int64_t rank, int64_t fallback = 0) const;

  // This site with `value` as its one input, to ask for what the node computes from its inputs.
  Site About(mlir::Value value, llvm::StringRef name) const;

  // The value of a scalar that decides a path, which `obstacle` keeps from being left to run time.
  mlir::FailureOr<int64_t> KnownPath(mlir::Value scalar, llvm::StringRef name,
                                     llvm::StringRef obstacle) const;

  // The value of a small tensor, if it follows from constants and shapes. Reports nothing.
  std::optional<hlo::Literal> Find(mlir::Value value) const { return evaluator.Find(value, b); }

  // An input of exactly one element, of any rank, as a scalar. It need not be known.
  mlir::FailureOr<mlir::Value> ScalarInput(size_t input) const;
  // The same for a flag or a count that a subgraph gives.
  mlir::FailureOr<mlir::Value> AsScalar(mlir::Value value, mlir::Type element,
                                        llvm::StringRef name) const;

  // Axes from -rank to rank - 1, made non-negative. Those of a list must differ; they keep their
  // order.
  mlir::FailureOr<int64_t> Axis(int64_t axis, int64_t rank) const;
  mlir::FailureOr<hlo::Dims> Axes(llvm::ArrayRef<int64_t> axes, int64_t rank) const;

  // For a shape that comes from the model's numbers.
  mlir::LogicalResult CheckShape(llvm::ArrayRef<int64_t> shape) const;
  // For a list that the lowering makes at compile time, and that no data in the model bounds.
  mlir::LogicalResult CheckListSize(int64_t size) const;
  // These pass an input that is left out.
  mlir::LogicalResult CheckRank(size_t input, int64_t min, int64_t max = INT64_MAX) const;
  mlir::LogicalResult CheckInputShape(size_t input, llvm::ArrayRef<int64_t> shape) const;
  mlir::LogicalResult CheckInputShapes(std::initializer_list<size_t> indices,
                                       llvm::ArrayRef<int64_t> shape) const;

  // "input 'axes'", or else "input 1", for messages.
  std::string InputName(size_t input) const;

  template <typename T>
  T Get(llvm::StringRef name, const T& fallback) const {
    const auto found = attributes.find(name);
    const T* value = found == attributes.end() ? nullptr : std::get_if<T>(&found->second);
    return value == nullptr ? fallback : *value;
  }

  Evaluator& evaluator;
  hlo::HloBuilder& b;  // Has the node's location.
  llvm::StringRef op;
  std::string description;  // "node 'name' (Op)"
  Values inputs;
  llvm::SmallVector<llvm::StringRef> input_names;
  Attributes attributes;
};

// Makes a row of a format's table from a lowering that suits any format.
template <Lowered (*lower)(const Site&)>
Lowered Shared(const auto& site) {
  return lower(site);
}

}  // namespace graphcc::lowering
