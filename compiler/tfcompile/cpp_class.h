// What the class that tfcompile generates is called, and what it holds.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/frontends/model.h"
#include "compiler/frontends/tensorflow/options.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace graphcc::tfcompile {

bool IsIdentifier(llvm::StringRef text);

struct ClassName {
  // Reads "outer::inner::Name".
  static llvm::Expected<ClassName> Parse(llvm::StringRef text);

  // An identifier that no other class has.
  std::string Mangled() const;

  std::vector<std::string> namespaces;
  std::string name;
};

enum class Naming : uint8_t {
  kAsInConfig,  // A name must be an identifier, or empty.
  kPrefixed,    // With feed_, fetch_ or param_. One that is no identifier can only be looked up.
};

// An argument or a result.
struct Buffer {
  // Of the method for one element: none for a scalar, nor for the shape [1].
  int64_t IndexCount() const;

  tf::Role role;
  std::string name;  // What the lookups take. It may hold any bytes.
  mlir::RankedTensorType type;
  std::string cpp_type;
  std::optional<int> paired_with;  // Of a writable variable: its result, or its argument.
};

struct Buffers {
  std::vector<Buffer> args;
  std::vector<Buffer> results;
};

// `model` came from TensorFlow, and is specialised. Fails for what the class cannot express.
llvm::Expected<Buffers> DescribeBuffers(const Model& model, Naming naming);

}  // namespace graphcc::tfcompile
