#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "compiler/custom_ops/definition.h"
#include "compiler/custom_ops/matched_call.h"
#include "compiler/frontends/extensions.h"
#include "hlo/ir/ops.h"

namespace graphcc::custom_ops {

// All the ops that the user has defined.
class Library : public CustomOps, public std::enable_shared_from_this<Library> {
 public:
  explicit Library(std::vector<Definition> ops) : ops_(std::move(ops)) {}

  // These give null where there is none.
  const Definition* FindByName(llvm::StringRef name) const;
  const Definition* FindByTarget(llvm::StringRef target) const;

  bool Defines(llvm::StringRef name) const override { return FindByNode(name) != nullptr; }
  bool HasEffects(llvm::StringRef name) const override {
    return Defines(name) && FindByNode(name)->HasEffects();
  }
  llvm::SmallVector<llvm::StringRef> OutputNames(llvm::StringRef name) const override;
  mlir::FailureOr<mlir::ValueRange> Call(
      mlir::OpBuilder& builder, mlir::Location location, llvm::StringRef name,
      mlir::ValueRange inputs, mlir::DictionaryAttr attributes,
      llvm::function_ref<mlir::InFlightDiagnostic()> error) const override;

 private:
  const Definition* FindByNode(llvm::StringRef name) const;
  const Definition* FindIf(llvm::function_ref<bool(const Definition&)> matches) const;

  std::vector<Definition> ops_;
};

// Builds a call as jax.ffi would.
hlo::CustomCallOp CreateCall(mlir::OpBuilder& builder, mlir::Location location,
                             const Definition& op, mlir::ValueRange inputs,
                             mlir::DictionaryAttr attributes, const MatchedCall& matched);

// Matches it first, or finishes the message that `error` begins.
mlir::FailureOr<mlir::ValueRange> BuildCall(mlir::OpBuilder& builder, mlir::Location location,
                                            const Definition& op, mlir::ValueRange inputs,
                                            mlir::DictionaryAttr attributes,
                                            llvm::function_ref<mlir::InFlightDiagnostic()> error);

// Finishes `error` with `problem`, and says where `op` is defined.
mlir::LogicalResult RefuseCall(mlir::InFlightDiagnostic error, const Definition& op,
                               const llvm::Twine& problem);

}  // namespace graphcc::custom_ops
