#include "compiler/frontends/lowering/formulas.h"

#include <optional>

#include "hlo/builder/broadcast.h"
#include "hlo/ir/types.h"
#include "llvm/ADT/StringExtras.h"

namespace graphcc::lowering {

mlir::FailureOr<Values> BroadcastInputs(const Site& site, mlir::ValueRange inputs) {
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

// Equal infinities have no difference, so equality is tested first.
Expr LogAddExp(Expr x, Expr y) {
  return Max(x, y) + hlo::math::Log1p(hlo::math::Exp(Where(x == y, 0, -Abs(x - y))));
}

Expr ComplexToPairs(Expr x) {
  const Expr column = Reshape(x, hlo::Join(x.shape(), hlo::Dims{1}));
  return hlo::Concatenate({Real(column), Imag(column)}, std::ssize(x.shape()));
}

Expr PairsToComplex(Expr pairs) {
  const llvm::ArrayRef<int64_t> shape = pairs.shape().drop_back();
  const Expr real = Reshape(Slice(pairs, std::ssize(shape), 0, 1), shape);
  return MakeComplex(real, Reshape(Slice(pairs, std::ssize(shape), 1, 2), shape));
}

Lowered LowerBroadcastSelect(const Site& site) {
  const mlir::FailureOr<Values> inputs = BroadcastInputs(site, site.inputs);
  if (failed(inputs)) return mlir::failure();
  return site.b.Select((*inputs)[0], (*inputs)[1], (*inputs)[2]);
}

}  // namespace graphcc::lowering
