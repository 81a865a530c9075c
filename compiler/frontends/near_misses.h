// Files that people take for models, and that graphcc recognises only to say what to do instead.

#pragma once

#include <optional>

#include "llvm/ADT/StringRef.h"

namespace graphcc {

struct NearMiss {
  llvm::StringLiteral description;  // Completes "The file is ...".
  llvm::StringLiteral advice =
      "graphcc reads ONNX, TensorFlow's graphs and SavedModels, StableHLO, XLA HLO and serialized "
      "JAX exports, such as the text that jax.jit(f).lower(x).as_text() gives";
};

std::optional<NearMiss> FindNearMiss(llvm::StringRef content);

}  // namespace graphcc
