#pragma once

#include <memory>

#include "compiler/backend_compiler.h"

namespace graphcc {

std::unique_ptr<BackendCompiler> CreateGpuCompiler(std::vector<EntryModel> entries,
                                                   Machines machines,
                                                   const CompileOptions& options);

}  // namespace graphcc
