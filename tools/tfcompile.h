#pragma once

#include "tools/tfcompile_arguments.h"

namespace graphcc {

// Carries out tfcompile or aot_compile_cpu.
ExitStatus RunTfcompile(const TfcompileArguments& arguments);

}  // namespace graphcc
