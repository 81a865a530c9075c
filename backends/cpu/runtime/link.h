#pragma once

#include "backends/common/runtime/link.h"

namespace graphcc::cpu {

codegen::RuntimeBitcode Runtime();

}  // namespace graphcc::cpu
