#pragma once

#include "compiler/frontends/tensorflow/lowering/site.h"

namespace graphcc::tf {

// MirrorPad, which is also a part of some fused layers.
Lowered PadWithMirrors(const Site& site);

}  // namespace graphcc::tf
