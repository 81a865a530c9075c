#include "compiler/frontends/onnx/lowering/table.h"

namespace graphcc::onnx {

llvm::ArrayRef<Lowering> AttentionLowerings() { return {}; }

}  // namespace graphcc::onnx
