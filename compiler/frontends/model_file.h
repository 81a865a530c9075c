#pragma once

#include <memory>

#include "llvm/Support/MemoryBufferRef.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Location.h"

namespace graphcc {

// A model's file, or a part of it. A reader that holds on to `owner` need not copy the weights.
struct ModelFile {
  mlir::Location Location(mlir::MLIRContext& context) const {
    return mlir::FileLineColLoc::get(&context, content.getBufferIdentifier(), 0, 0);
  }

  llvm::MemoryBufferRef content;
  std::shared_ptr<const void> owner;
};

// Begins the message for a file that is not what its format demands.
inline mlir::InFlightDiagnostic CannotRead(mlir::Location location) {
  return mlir::emitError(location, "cannot read the model: ");
}

}  // namespace graphcc
