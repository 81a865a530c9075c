#include "compiler/frontends/onnx/lowering/table.h"

namespace graphcc::onnx {

llvm::ArrayRef<Lowering> SignalLowerings() { return {}; }

}  // namespace graphcc::onnx
