#pragma once

#include <string>

#include "compiler/report/inspection.h"

namespace graphcc::report {

// One HTML file that needs no other. The model must have compiled, with its plans described.
std::string RenderPage(const Inspection& inspection);

}  // namespace graphcc::report
