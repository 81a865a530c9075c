#pragma once

#include <string>
#include <utility>

#include "llvm/ADT/StringRef.h"
#include "mlir/IR/BuiltinOps.h"

namespace graphcc {

// Writes modules into a folder as 000-NAME.mlir, 001-NAME.mlir and so on, without huge constants.
class IrDump {
 public:
  explicit IrDump(std::string folder) : folder_(std::move(folder)) {}

  mlir::LogicalResult Write(llvm::StringRef name, mlir::ModuleOp module);

 private:
  std::string folder_;
  int count_ = 0;
};

}  // namespace graphcc
