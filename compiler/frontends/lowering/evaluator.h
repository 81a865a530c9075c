// Computes, while a graph is being lowered, the values that its shapes depend on.

#pragma once

#include <functional>
#include <optional>

#include "compiler/frontends/model.h"
#include "hlo/literal/literal.h"
#include "hlo/transforms/specialize/known_values.h"

namespace graphcc::lowering {

class Evaluator {
 public:
  using ErrorFn = llvm::function_ref<mlir::InFlightDiagnostic()>;

  explicit Evaluator(InputValues input_values)
      : bind_input_([this, input_values](unsigned argument, mlir::Operation* /*user*/) {
          return input_values(argument, error_);
        }),
        known_(bind_input_) {}
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;

  std::optional<hlo::Literal> Find(mlir::Value value, mlir::OpBuilder& builder) {
    return known_.Find(value, builder);
  }

  // `error` begins a message with the node that needs the value, which is its `role`.
  mlir::FailureOr<hlo::Literal> Require(mlir::Value value, mlir::OpBuilder& builder, ErrorFn error,
                                        llvm::StringRef role) {
    error_ = error;
    return known_.Require(value, builder, [&] { return error() << "needs its " << role; });
  }

 private:
  ErrorFn error_;
  std::function<mlir::FailureOr<hlo::Literal>(unsigned, mlir::Operation*)> bind_input_;
  hlo::specialize::KnownValues known_;
};

}  // namespace graphcc::lowering
