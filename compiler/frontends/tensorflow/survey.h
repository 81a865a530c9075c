// What can be found out about a program before its shapes are known.

#pragma once

#include <cstdint>
#include <vector>

#include "compiler/frontends/tensorflow/program.h"
#include "mlir/IR/Location.h"

namespace graphcc::tf {

enum class Access : uint8_t { kNone, kRead, kWrite };

// Cuts `program` down to what its results need, in the form that ImportProgram takes. Reports all
// the ops that cannot be lowered. Gives what the program may do with each argument of `main`.
mlir::FailureOr<std::vector<Access>> Survey(Program& program, mlir::Location file);

}  // namespace graphcc::tf
