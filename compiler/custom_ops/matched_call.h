// Fits a call's inputs and attributes to a definition, which gives the types of its outputs.

#pragma once

#include <vector>

#include "compiler/custom_ops/attribute_values.h"
#include "compiler/custom_ops/definition.h"
#include "compiler/dimension_expression.h"
#include "llvm/Support/Error.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/TypeRange.h"

namespace graphcc::custom_ops {

struct MatchedCall {
  std::vector<mlir::RankedTensorType> inputs;
  std::vector<mlir::RankedTensorType> outputs;
  std::vector<Scalars> attributes;  // In the definition's order.
  DimensionValues sizes;
};

// An error's message goes after the name of the call.
llvm::Expected<MatchedCall> MatchCall(const Definition& op, mlir::TypeRange inputs,
                                      mlir::DictionaryAttr attributes);

// The `arguments` of a hlo::KernelCall.
mlir::ArrayAttr KernelArguments(const Definition& op, const MatchedCall& call,
                                mlir::MLIRContext& context);

}  // namespace graphcc::custom_ops
