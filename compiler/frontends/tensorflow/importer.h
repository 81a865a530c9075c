#pragma once

#include "compiler/frontends/model.h"
#include "compiler/frontends/tensorflow/program.h"

namespace graphcc::tf {

// Lowers a program that has been surveyed. `feeds` and then `variables` have a tensor for each
// argument of its main function, or null for one that it never reads. Gives the fetches, and then
// what each of the variables holds at the end.
lowering::Lowered ImportProgram(const Program& program, mlir::Location file,
                                mlir::OpBuilder& builder, mlir::ValueRange feeds,
                                mlir::ValueRange variables, InputValues input_values);

}  // namespace graphcc::tf
