// The user's changes to a model's signature.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/dimension_expression.h"
#include "compiler/frontends/model.h"
#include "compiler/frontends/tensorflow/options.h"
#include "compiler/gradients/options.h"
#include "mlir/Support/LLVM.h"

namespace graphcc {

// An input or output is chosen by its name, its identifier in the header, or its position in the
// model's own signature.
struct Bindings {
  // Takes an input out of the signature, and gives it the value in an .npy file.
  struct Constant {
    std::string input;
    std::string path;
  };

  // Lets the two share a buffer, in place of any pairing that either had.
  struct Alias {
    std::string input;
    std::string output;
  };

  // Fixes the dimensions that an input leaves open.
  struct Shape {
    std::string input;
    std::vector<int64_t> sizes;
  };

  std::vector<Constant> constants;
  std::vector<Alias> aliases;
  Platform platform;
  std::vector<Shape> shapes;
  DimensionValues dimensions;
  tf::Options tensorflow;
  GradientOptions gradients;
};

// Whether a binding could name this.
bool HasInput(const Signature& signature, llvm::StringRef key);
bool HasOutput(const Signature& signature, llvm::StringRef key);
bool HasDimension(const Signature& signature, llvm::StringRef name);

mlir::LogicalResult ApplyBindings(Model& model, const Bindings& bindings);

}  // namespace graphcc
