#include "compiler/frontends/onnx/lowering/table.h"

namespace graphcc::onnx {

llvm::ArrayRef<Lowering> SlicingLowerings() { return {}; }

}  // namespace graphcc::onnx
