// As much of Shardy's `sdy` dialect as it takes to read past it. Its ops stay unregistered, with
// their operands and regions but no attributes, until DropSharding removes them.

#pragma once

#include <cstdint>
#include <optional>

#include "llvm/ADT/StringRef.h"
#include "mlir/IR/Dialect.h"

namespace graphcc {

enum class ShardyForm : uint8_t {
  kMesh,         // Declares devices.
  kHint,         // Says something of its operand, and has no result.
  kIdentity,     // Moves its operand between devices.
  kComputation,  // Runs its region once.
  kPerDevice,    // Runs its region on each device's shard of the operands.
  kReturn,
};

std::optional<ShardyForm> FindShardyOp(llvm::StringRef name);

class ShardyDialect : public mlir::Dialect {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ShardyDialect)

  explicit ShardyDialect(mlir::MLIRContext* context);

  // NOLINTNEXTLINE(readability-identifier-naming): MLIR calls it.
  static constexpr llvm::StringLiteral getDialectNamespace() { return "sdy"; }

  mlir::Attribute parseAttribute(mlir::DialectAsmParser& parser, mlir::Type type) const override;
  std::optional<ParseOpHook> getParseOperationHook(llvm::StringRef name) const override;
};

}  // namespace graphcc
