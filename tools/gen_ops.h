#pragma once

#include "tools/arguments.h"

namespace graphcc {

// `graphcc gen-ops`.
ExitStatus GenerateOps(const Arguments& arguments);

}  // namespace graphcc
