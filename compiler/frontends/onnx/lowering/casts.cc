#include "compiler/frontends/onnx/lowering/table.h"

namespace graphcc::onnx {

llvm::ArrayRef<Lowering> CastLowerings() { return {}; }

}  // namespace graphcc::onnx
