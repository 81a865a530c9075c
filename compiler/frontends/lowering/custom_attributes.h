#pragma once

#include "compiler/frontends/lowering/site.h"

namespace graphcc::lowering {

// An attribute as CustomOps::Call takes it, or null if it is of another kind.
mlir::Attribute CustomAttribute(const Attribute& attribute, mlir::Builder& b);

}  // namespace graphcc::lowering
