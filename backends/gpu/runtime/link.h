#pragma once

#include "backends/common/runtime/link.h"

namespace graphcc::gpu {

codegen::RuntimeBitcode Runtime();

}  // namespace graphcc::gpu
