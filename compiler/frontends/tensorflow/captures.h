#pragma once

#include "compiler/frontends/tensorflow/program.h"

namespace graphcc::tf {

// Fills in the captures of every node, so that what a saved gradient reads is computed, and before
// the gradient's node. The results need not depend on it, and it may be in a calling function.
void ConnectCaptures(Program& program);

}  // namespace graphcc::tf
