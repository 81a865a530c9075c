#include "compiler/frontends/onnx/lowering/table.h"

namespace graphcc::onnx {

llvm::ArrayRef<Lowering> IndexingLowerings() { return {}; }

}  // namespace graphcc::onnx
