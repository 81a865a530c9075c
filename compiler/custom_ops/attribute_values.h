#pragma once

#include <optional>
#include <vector>

#include "compiler/custom_ops/definition.h"
#include "mlir/IR/Builders.h"

namespace graphcc::custom_ops {

using Scalars = std::vector<Attribute::Scalar>;

// What a call gives for `attribute`, in any of the forms that exporters write. Nothing if that is
// not of its type.
std::optional<Scalars> ReadAttribute(mlir::Attribute given, const Attribute& attribute);

// In the form of a hlo::KernelCall's argument, which ReadAttribute takes too.
mlir::Attribute WriteAttribute(mlir::Builder& b, const Scalars& values, const Attribute& attribute);

// Of integers or booleans.
std::vector<int64_t> Integers(const Scalars& values);

}  // namespace graphcc::custom_ops
