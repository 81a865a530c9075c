#pragma once

#include <string>

#include "compiler/interface/interface.h"
#include "compiler/tfcompile/cpp_class.h"

namespace graphcc::tfcompile {

struct ClassOptions {
  ClassName name;
  std::string entry_point;  // An identifier, for the include guard.
  bool has_names = false;   // Whether the lookups work.
};

// The text of a C++11 header: the C interface of an object, and tfcompile's class over it.
std::string GenerateClassHeader(const ClassOptions& options, const Buffers& buffers,
                                const Interface& interface);

}  // namespace graphcc::tfcompile
