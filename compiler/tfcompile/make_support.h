// What a makefile needs beside aot_compile_cpu's object and header.

#pragma once

#include <string>
#include <vector>

#include "compiler/output_files.h"
#include "llvm/ADT/StringRef.h"

namespace graphcc::tfcompile {

// The headers of tensorflow_aot/include, at their paths under PREFIX_include. The program carries
// them, so that it works wherever it is copied to.
std::vector<OutputFile> CompatibilityHeaders(llvm::StringRef prefix);

// The text of PREFIX_makefile.inc.
std::string MakefileFragment(llvm::StringRef prefix);

}  // namespace graphcc::tfcompile
