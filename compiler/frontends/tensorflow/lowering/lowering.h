// A row of the table of ops.

#pragma once

#include <optional>
#include <string>

#include "compiler/frontends/tensorflow/lowering/site.h"

namespace graphcc::tf {

// `inputs` has a letter for each input. Those with the same letter have the same element type.
//
//   a A B    any tensor           n N      numbers, complex too    r R    integers or floats
//   f g h    floats               x X      floats or complex       c      complex
//   i j k l  integers             b        booleans
//   v        a variable to read   w        a variable to write     ?      any value, unchecked
//
// A letter before `*` stands for any number of inputs, and one before `+` for at least one. Several
// such runs are equally long. A final `-` stands for any further inputs, which are never computed.
struct Lowering {
  size_t CountReadInputs(size_t count) const;
  // A letter for each of `count` inputs, or nothing if the op cannot have so many.
  std::optional<std::string> KindsFor(size_t count) const;
  // Reads references, and checks the inputs.
  mlir::LogicalResult PrepareInputs(Site& site) const;

  llvm::StringLiteral op;
  llvm::StringLiteral inputs;
  Lowered (*lower)(const Site&);
  // The names of the outputs in TensorFlow's definition of the op, if it has several. Functions
  // refer to them by name.
  llvm::StringLiteral outputs = "";
};

}  // namespace graphcc::tf
