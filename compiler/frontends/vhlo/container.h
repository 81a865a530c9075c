// The tables of a bytecode file, to which its ops, attributes and types refer by index.

#pragma once

#include <cstdint>
#include <vector>

#include "compiler/frontends/vhlo/cursor.h"
#include "mlir/IR/BuiltinAttributes.h"

namespace graphcc::vhlo {

// An attribute or a type, not yet decoded.
struct Entry {
  llvm::StringRef dialect;
  llvm::StringRef bytes;
  bool is_text = false;
};

struct Container {
  uint64_t version = 0;
  std::vector<mlir::StringAttr> strings;
  std::vector<mlir::StringAttr> op_names;
  std::vector<Entry> attributes;
  std::vector<Entry> types;
  std::vector<llvm::StringRef> properties;
  llvm::StringRef ops;
};

// `in` stands after the magic number. Resources are passed over, since VHLO has none.
Container ReadContainer(Cursor in, mlir::MLIRContext& context);

}  // namespace graphcc::vhlo
