#pragma once

#include "compiler/frontends/tensorflow/files/tensorflow.pb.h"
#include "compiler/frontends/tensorflow/program.h"

namespace graphcc::tf {

// Takes the weights out of `graph`. The main function has nodes, and as yet nothing else.
Program TakeProgram(proto::Graph& graph, mlir::MLIRContext& context);

}  // namespace graphcc::tf
