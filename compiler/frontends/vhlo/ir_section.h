#pragma once

#include "compiler/frontends/vhlo/cursor.h"
#include "compiler/frontends/vhlo/fields.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace graphcc::vhlo {

// Builds the ops of a file as they are stored, unverified. Null if `in` has failed.
mlir::OwningOpRef<mlir::ModuleOp> ReadIrSection(Cursor in, Tables& tables);

}  // namespace graphcc::vhlo
