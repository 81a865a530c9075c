// The memory that steps have used since their team last met. A step that keeps clear of it needs no
// barrier.

#pragma once

#include "backends/common/places.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/Operation.h"

namespace graphcc::gpu {

class Footprint {
 public:
  explicit Footprint(codegen::Places& places) : places_(places) {}

  bool empty() const { return written_.empty(); }

  // Whether `step` touches what has been written, or writes what has been read.
  bool ConflictsWith(mlir::Operation* step) const;

  void Add(mlir::Operation* step);
  void Clear();

 private:
  bool ShareBytes(mlir::Value x, mlir::Value y) const;
  bool Overlap(mlir::ValueRange earlier, mlir::ValueRange later) const;

  codegen::Places& places_;
  llvm::SmallVector<mlir::Value> read_;
  llvm::SmallVector<mlir::Value> written_;
};

}  // namespace graphcc::gpu
