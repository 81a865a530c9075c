#include "backends/common/unrolled/scalar_functions.h"

#include "hlo/evaluator/elementwise.h"
#include "llvm/ADT/TypeSwitch.h"

namespace graphcc::codegen {

namespace {

int64_t CountInWideType(mlir::Operation* op) {
  const bool is_float = hlo::IsFloat(hlo::ElementTypeOf(op->getResult(0)));
  return llvm::TypeSwitch<mlir::Operation*, int64_t>(op)
      .Case<hlo::CosineOp, hlo::PowOp, hlo::SineOp, hlo::TanOp>([](auto) { return 50; })
      .Case<hlo::Atan2Op, hlo::CbrtOp, chlo::ErfOp, chlo::ErfcOp, hlo::ExpOp, hlo::Expm1Op,
            hlo::LogOp, hlo::Log1pOp, hlo::LogisticOp, hlo::TanhOp>([](auto) { return 25; })
      .Case([&](hlo::RemOp) { return is_float ? 50 : 4; })
      .Case<hlo::DivOp, hlo::RsqrtOp, hlo::SqrtOp>([](auto) { return 4; })
      .Case<hlo::ClampOp, hlo::MaxOp, hlo::MinOp>([&](auto) { return is_float ? 3 : 1; })
      .Default([](mlir::Operation*) { return 1; });
}

int64_t CountForRounding(mlir::Value value) {
  const mlir::Type element = hlo::ElementTypeOf(value);
  if (!hlo::IsFloat(element) || hlo::BitWidth(element) >= 32) return 0;
  return hlo::BitWidth(element) == 16 ? 6 : 20;
}

}  // namespace

int64_t CountInstructions(mlir::Operation* op) {
  return CountInWideType(op) + CountForRounding(op->getResult(0));
}

const ScalarFunction& ScalarFunctions::Of(mlir::Operation* op) {
  const ScalarFunction*& function =
      by_op_[{op->getName(), op->getPropertiesAsAttribute(),
              hlo::ElementTypeOf(op->getOperands().back()), hlo::ElementTypeOf(op->getResult(0))}];
  if (function == nullptr) {
    function = &functions_.emplace_back(op, nullptr, hlo::eval::MakeScalarFunction(op),
                                        CountInstructions(op));
  }
  return *function;
}

const ScalarFunction& ScalarFunctions::Convert(mlir::Type from, mlir::Type to) {
  return Of(Builder().Convert(Example(from), to).getDefiningOp());
}

const ScalarFunction& ScalarFunctions::Equal(mlir::Type element) {
  return Of(Builder().Eq(Example(element), Example(element)).getDefiningOp());
}

const ScalarFunction& ScalarFunctions::Select(mlir::Type element) {
  const mlir::Value choice = Example(element);
  return Of(Builder().Select(Example(builder_.getI1Type()), choice, choice).getDefiningOp());
}

const ScalarFunction& ScalarFunctions::AddProduct(mlir::Type element) {
  const ScalarFunction*& function = products_[element];
  if (function != nullptr) return *function;
  const ScalarFunction& add = Binary<hlo::AddOp>(element);
  const ScalarFunction& multiply = Binary<hlo::MulOp>(element);
  const auto fold = [&add, &multiply](hlo::Scalar x, hlo::Scalar y, hlo::Scalar z) {
    return add.fold(x, multiply.fold(y, z, {}), {});
  };
  function = &functions_.emplace_back(add.op, &multiply, fold, 1);
  return *function;
}

hlo::HloBuilder& ScalarFunctions::Builder() {
  builder_.setInsertionPointToEnd(&examples_);
  return builder_;
}

mlir::Value ScalarFunctions::Example(mlir::Type element) {
  return examples_.addArgument(hlo::HloBuilder::ScalarOf(element), builder_.getLoc());
}

}  // namespace graphcc::codegen
