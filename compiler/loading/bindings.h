// The user's changes to a model's signature.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/dimension_expression.h"
#include "compiler/frontends/model.h"
#include "compiler/frontends/tensorflow/options.h"
#include "compiler/gradients/options.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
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

// Finds what a binding names.
class SignatureIndex {
 public:
  explicit SignatureIndex(const Signature& signature);

  std::optional<size_t> FindInput(llvm::StringRef key) const { return inputs_.Find(key); }
  std::optional<size_t> FindOutput(llvm::StringRef key) const { return outputs_.Find(key); }
  bool HasDimension(llvm::StringRef name) const { return dimensions_.contains(name); }

 private:
  struct Side {
    Side(llvm::ArrayRef<Port> ports, llvm::StringRef prefix);
    std::optional<size_t> Find(llvm::StringRef key) const;

    size_t count;
    llvm::StringMap<size_t> positions;  // By name and by identifier.
  };

  Side inputs_;
  Side outputs_;
  llvm::StringSet<> dimensions_;
};

mlir::LogicalResult ApplyBindings(Model& model, const Bindings& bindings);

}  // namespace graphcc
