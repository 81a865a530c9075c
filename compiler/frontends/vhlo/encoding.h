// Decodes the attributes and types of a file. VHLO's become the builtin and StableHLO ones that
// they mirror.

#pragma once

#include "compiler/frontends/vhlo/container.h"
#include "compiler/frontends/vhlo/fields.h"

namespace graphcc::vhlo {

// `in` is over the bytes of `entry`. Unless it fails, `out` is not null.
void DecodeEntry(const Entry& entry, Fields& in, mlir::Attribute& out);
void DecodeEntry(const Entry& entry, Fields& in, mlir::Type& out);

}  // namespace graphcc::vhlo
