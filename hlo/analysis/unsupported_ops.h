#pragma once

#include <string>

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Location.h"
#include "mlir/Support/LLVM.h"

namespace graphcc::hlo {

// Gathers a model's unsupported ops, so that its user learns of them all from one message.
class UnsupportedOps {
 public:
  void Add(llvm::StringRef name, mlir::Location location);

  // A custom call is listed by its target. `circumstance` follows the name.
  void Add(mlir::Operation* op, const llvm::Twine& circumstance = "");

  // Fails, with the message, if any op was added.
  mlir::LogicalResult Report() const;

 private:
  struct Uses {
    mlir::Location first;
    int count = 0;
  };

  llvm::MapVector<std::string, Uses, llvm::StringMap<unsigned>> uses_;
};

// Marks a note of an error as the one about an unsupported op, for programs that list them.
void NameUnsupportedOp(mlir::Diagnostic& note, llvm::StringRef name);
// Null for any other note.
mlir::StringAttr UnsupportedOpOf(mlir::Diagnostic& note);

// Reports the ops that fail `is_supported`, other than functions and terminators.
mlir::LogicalResult CheckOpsAreSupported(mlir::ModuleOp module,
                                         llvm::function_ref<bool(mlir::Operation*)> is_supported);

}  // namespace graphcc::hlo
