// Random numbers. A compiled model has no state, so `seed` is ignored: nodes and loop iterations
// draw different numbers, but every call of the model draws the same ones.

#include "compiler/frontends/onnx/lowering/formulas.h"
#include "compiler/frontends/onnx/lowering/table.h"
#include "hlo/ir/ops.h"

namespace graphcc::onnx {
namespace {

using hlo::RngDistribution;

Expr Draw(hlo::HloBuilder& b, Ints shape, mlir::Type element,
          RngDistribution distribution = RngDistribution::UNIFORM, double first = 0,
          double second = 1) {
  return {b, b.create<hlo::RngOp>(mlir::RankedTensorType::get(shape, element),
                                  b.Scalar(element, first), b.Scalar(element, second),
                                  b.IntVector(b.getI64Type(), shape), distribution)};
}

// The shape and the default type are those of the input, if there is one.
template <RngDistribution distribution>
Lowered Random(const Site& site) {
  const Value like = site.Input(0);
  const Dims shape = like ? Dims(ShapeOf(like)) : site.Ints("shape");
  const FailureOr<mlir::Type> element =
      site.ElementType("dtype", like ? ElementTypeOf(like) : site.b.getF32Type());
  if (failed(element) || failed(site.CheckShape(shape))) return mlir::failure();
  if (!hlo::IsFloat(*element)) return site.Error() << "draws floats, not " << *element;
  const bool is_normal = distribution == RngDistribution::NORMAL;
  return Draw(site.b, shape, *element, distribution, site.Float(is_normal ? "mean" : "low"),
              site.Float(is_normal ? "scale" : "high"))
      .value();
}

Lowered LowerBernoulli(const Site& site) {
  const FailureOr<mlir::Type> element = site.ElementType("dtype", ElementTypeOf(site.inputs[0]));
  if (failed(element)) return mlir::failure();
  const Expr p = WideInput(site, 0);
  return Cast(Draw(site.b, p.shape(), p.element()) < p, *element).value();
}

// The class whose log-probability is greatest once Gumbel noise has been added.
Lowered LowerMultinomial(const Site& site) {
  const FailureOr<mlir::Type> element = site.ElementType("dtype");
  if (failed(element) || failed(site.CheckRank(0, 2, 2))) return mlir::failure();
  const Expr logits = WideInput(site, 0);
  const Dims shape = {logits.size(0), site.Int("sample_size"), logits.size(1)};
  if (failed(site.CheckShape(shape))) return mlir::failure();
  if (shape[2] == 0) return site.Error() << "has no classes to draw from";
  const Expr noise = -Apply<hlo::LogOp>(-Apply<hlo::LogOp>(Draw(site.b, shape, logits.element())));
  const Expr scores = Reshape(logits, {shape[0], 1, shape[2]}) + noise;
  return site.b.Convert(hlo::ArgExtreme(site.b, scores.value(), 2, hlo::Extreme::kMax), *element);
}

constexpr Lowering kRows[] = {
    {"Bernoulli", LowerBernoulli},
    {"Multinomial", LowerMultinomial},
    {"RandomNormal", Random<RngDistribution::NORMAL>},
    {"RandomNormalLike", Random<RngDistribution::NORMAL>},
    {"RandomUniform", Random<RngDistribution::UNIFORM>},
    {"RandomUniformLike", Random<RngDistribution::UNIFORM>},
};

}  // namespace

llvm::ArrayRef<Lowering> RandomLowerings() { return kRows; }

}  // namespace graphcc::onnx
