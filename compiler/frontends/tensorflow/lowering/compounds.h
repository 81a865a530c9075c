// The values that are no tensors. They exist only while a graph is being lowered.
//
// A *compound* has other values as its parts: a TensorList or an optional. A *blank* has no shape
// yet: the elements of a new list, an empty optional, and also strings. Where a blank meets a value
// from another path, it becomes zeros like that one. A *handle* names a cell of the importer.

#pragma once

#include <string>

#include "compiler/frontends/tensorflow/lowering/site.h"

namespace graphcc::tf {

mlir::Value Blank(hlo::HloBuilder& b);
inline bool IsBlank(mlir::Value value) { return mlir::isa<mlir::NoneType>(value.getType()); }

mlir::Value Compound(hlo::HloBuilder& b, mlir::ValueRange parts);
// Empty for any other value.
mlir::ValueRange PartsOf(mlir::Value value);

std::string DescribeType(mlir::Type type);

// The type that both get when their blanks are filled, or null if there is none.
mlir::Type Unify(mlir::Type first, mlir::Type second);
// `type` is what Unify gave for the type of `value`.
mlir::Value FillBlanks(hlo::HloBuilder& b, mlir::Value value, mlir::Type type);

// The tensors and handles inside `value`, and the reverse.
Values LeavesOf(mlir::Value value);
mlir::Value FromLeaves(hlo::HloBuilder& b, mlir::Type type, mlir::ValueRange leaves);

// A select with a scalar predicate, for any values. Null if they cannot be one.
mlir::Value SelectParts(hlo::HloBuilder& b, mlir::Value predicate, mlir::Value on_true,
                        mlir::Value on_false);

// Whether the two are sure to be equal.
bool AreSame(const Site& site, mlir::Value first, mlir::Value second);

}  // namespace graphcc::tf
