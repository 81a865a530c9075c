#include "hlo/ir/elementwise.h"

namespace graphcc::hlo {

mlir::LogicalResult InferElementwise(ShapeRule& rule, mlir::ValueRange operands,
                                     ResultElement result) {
  const mlir::Value first = operands.front();
  Shape shape(ShapeOf(first));
  for (mlir::Value other : operands.drop_front()) {
    if (!rule.Check(TypesAgree(first.getType(), other.getType()), "elementwise_c1",
                    "operands must have one type, but are {0} and {1}", first, other)) {
      return mlir::failure();
    }
    MergeShape(shape, ShapeOf(other));
  }
  mlir::Type element = ElementTypeOf(first);
  switch (result) {
    case ResultElement::kSame:
      break;
    case ResultElement::kBoolean:
      element = mlir::IntegerType::get(rule.context(), 1);
      break;
    case ResultElement::kComponent:
      element = ComponentType(element);
      break;
    case ResultElement::kComplex:
      element = mlir::ComplexType::get(element);
      if (!rule.Check(IsComplex(element), "complex_c1", "parts must be f32 or f64, but are {0}",
                      first)) {
        return mlir::failure();
      }
      break;
    case ResultElement::kDeclared:
      element = rule.DeclaredElementOr(element);
      break;
  }
  return rule.AddResult(shape, element);
}

}  // namespace graphcc::hlo
