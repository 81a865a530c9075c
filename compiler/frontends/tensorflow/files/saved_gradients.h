#pragma once

#include "compiler/frontends/tensorflow/files/tensorflow.pb.h"
#include "compiler/frontends/tensorflow/program.h"

namespace graphcc::tf {

// Fills in `program.gradients`. The rest of `program` has been taken from `graph`.
void ReadSavedGradients(const proto::MetaGraph& graph, Program& program);

}  // namespace graphcc::tf
