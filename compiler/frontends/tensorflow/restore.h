// A node's name is not its key in a checkpoint. The graph's own op for restoring knows the keys.

#pragma once

#include <string>

#include "compiler/frontends/tensorflow/files/checkpoint.h"
#include "compiler/frontends/tensorflow/program.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace graphcc::tf {

// The key for each variable of the main function that `restore_node` assigns to.
llvm::Expected<llvm::StringMap<CheckpointKey>> FindCheckpointKeys(const Program& program,
                                                                  const std::string& restore_node);

}  // namespace graphcc::tf
