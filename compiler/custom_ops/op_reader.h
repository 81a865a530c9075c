#pragma once

#include "compiler/custom_ops/definition.h"
#include "compiler/custom_ops/definition.pb.h"
#include "compiler/custom_ops/text_position.h"
#include "llvm/Support/Error.h"

namespace graphcc::custom_ops {

// Checks all that can be checked of one op alone. A gradient's file stays as it was written.
llvm::Expected<Definition> ReadOp(const proto::Op& message, const TextPosition& position);

}  // namespace graphcc::custom_ops
