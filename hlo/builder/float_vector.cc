#include "hlo/builder/float_vector.h"

#include "hlo/ir/types.h"
#include "hlo/literal/constants.h"
#include "hlo/literal/convert.h"
#include "hlo/literal/literal.h"

namespace graphcc::hlo {

mlir::Value FloatVector(HloBuilder& b, mlir::Type element, llvm::ArrayRef<double> values) {
  const Literal exact =
      Literal::Copy(mlir::RankedTensorType::get({std::ssize(values)}, b.getF64Type()),
                    {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)});
  return CreateConstant(b, b.getLoc(), Convert(exact, element));
}

}  // namespace graphcc::hlo
