#include "compiler/frontends/onnx/lowering/table.h"

namespace graphcc::onnx {

llvm::ArrayRef<Lowering> ElementwiseLowerings() { return {}; }

}  // namespace graphcc::onnx
