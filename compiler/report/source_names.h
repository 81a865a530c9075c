// What the user would call an op. The results are printable, and empty where nothing is known.

#pragma once

#include <string>

#include "mlir/IR/Location.h"

namespace graphcc {

// A JAX scope, a node's name, or else a line.
std::string SourceName(mlir::Location location);

// "train.py:41"
std::string SourceLine(mlir::Location location);

}  // namespace graphcc
