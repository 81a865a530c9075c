#pragma once

#include "tools/arguments.h"

namespace graphcc {

// Carries out any command but tfcompile's two.
ExitStatus RunCommand(const Arguments& arguments);

}  // namespace graphcc
