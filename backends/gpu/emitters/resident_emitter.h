#pragma once

#include "backends/gpu/emitters/kernel_library.h"
#include "backends/gpu/residents.h"

namespace graphcc::gpu {

Launch EmitResident(const Resident& plan, KernelLibrary& library, codegen::Places& places);

}  // namespace graphcc::gpu
