#include "compiler/frontends/onnx/lowering/table.h"

namespace graphcc::onnx {

llvm::ArrayRef<Lowering> SequenceLowerings() { return {}; }

}  // namespace graphcc::onnx
