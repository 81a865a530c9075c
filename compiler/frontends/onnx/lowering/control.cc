#include "compiler/frontends/onnx/lowering/table.h"

namespace graphcc::onnx {

llvm::ArrayRef<Lowering> ControlLowerings() { return {}; }

}  // namespace graphcc::onnx
