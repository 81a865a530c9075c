#include "compiler/frontends/onnx/lowering/formulas.h"

#include <optional>

#include "hlo/builder/broadcast.h"
#include "hlo/ir/types.h"
#include "llvm/ADT/StringExtras.h"

namespace graphcc::onnx {

mlir::FailureOr<Values> BroadcastInputs(const Site& site, mlir::ValueRange inputs) {
  if (llvm::is_contained(inputs, mlir::Value())) return site.Error() << "has an empty input name";
  const std::optional<hlo::Dims> shape = hlo::BroadcastShape(inputs);
  if (!shape) {
    return site.Error() << "has inputs that do not broadcast to one shape: "
                        << llvm::join(llvm::map_range(inputs.getTypes(), hlo::FormatType), ", ");
  }
  if (failed(site.CheckShape(*shape))) return mlir::failure();
  return hlo::BroadcastTogether(site.b, inputs).value();
}

mlir::FailureOr<mlir::Value> BroadcastInput(const Site& site, size_t input, mlir::Value x,
                                            llvm::ArrayRef<int64_t> shape) {
  if (hlo::BroadcastsTo(hlo::ShapeOf(x), shape)) return hlo::BroadcastTo(site.b, x, shape);
  return site.Error() << "cannot broadcast " << site.InputName(input) << " from "
                      << hlo::FormatType(site.inputs[input].getType()) << " to "
                      << FormatInts(shape);
}

}  // namespace graphcc::onnx
