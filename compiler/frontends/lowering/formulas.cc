#include "compiler/frontends/lowering/formulas.h"

#include <optional>

#include "hlo/builder/broadcast.h"
#include "hlo/ir/types.h"
#include "hlo/transforms/expand/math/primitives.h"
#include "llvm/ADT/StringExtras.h"

namespace graphcc::lowering {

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

Expr Magnitude(Expr x) { return hlo::IsUnsignedInteger(x.element()) ? x : Abs(x); }

Expr Signum(Expr x) {
  return hlo::IsUnsignedInteger(x.element()) ? Min(x, 1) : hlo::math::Apply<hlo::SignOp>(x);
}

Expr FloorMod(Expr x, Expr y) {
  const Expr remainder = x % y;
  if (hlo::IsUnsignedInteger(x.element())) return remainder;
  return Where((remainder != 0) & ((remainder < 0) != (y < 0)), remainder + y, remainder);
}

bool IsCube(const Site& site, mlir::Value exponent) {
  const std::optional<hlo::Literal> known = site.Find(exponent);
  return known && !hlo::IsComplex(hlo::ElementTypeOf(exponent)) && FloatsOf(*known) == Floats{3};
}

// log(1 + e^x), arranged so that e^x cannot overflow.
Expr Softplus(Expr x) { return Max(x, 0) + hlo::math::Log1p(hlo::math::Exp(-Abs(x))); }

}  // namespace graphcc::lowering
