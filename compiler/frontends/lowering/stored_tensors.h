// What formats have in common in how they store a tensor. Errors finish a sentence that begins with
// the tensor: "has 3 bytes of data, but ...".

#pragma once

#include <algorithm>
#include <memory>
#include <string>

#include "hlo/literal/literal.h"
#include "llvm/Support/Error.h"

namespace graphcc::lowering {

llvm::Expected<mlir::RankedTensorType> StoredType(llvm::ArrayRef<int64_t> shape,
                                                  mlir::Type element);

// A boolean takes a byte, and a 4-bit integer half of one.
int64_t StoredSize(mlir::RankedTensorType type);

// Shares `bytes`, which `owner` keeps alive, unless the elements are narrower than a byte.
llvm::Expected<hlo::Literal> StoredElements(mlir::RankedTensorType type, llvm::StringRef bytes,
                                            std::shared_ptr<const void> owner);

// The low `size` bytes of each of the numbers in a repeated field.
std::string LowBytes(const auto& words, size_t size) {
  std::string bytes;
  for (const auto& word : words) {
    bytes.append(reinterpret_cast<const char*>(&word), std::min(size, sizeof(word)));
  }
  return bytes;
}

}  // namespace graphcc::lowering
