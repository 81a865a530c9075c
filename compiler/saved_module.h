#pragma once

#include <vector>

#include "hlo/literal/literal.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace graphcc {

// A module to come back to. A plain clone would lose its large constants, since passes free every
// blob that the module at hand does not use.
class SavedModule {
 public:
  explicit SavedModule(mlir::ModuleOp module);

  mlir::OwningOpRef<mlir::ModuleOp> Restore() const;

 private:
  mlir::OwningOpRef<mlir::ModuleOp> module_;
  std::vector<hlo::Literal> blobs_;
};

// Empties `module`, and frees its large constants, except those that a literal still holds.
void Discard(mlir::ModuleOp module);

}  // namespace graphcc
