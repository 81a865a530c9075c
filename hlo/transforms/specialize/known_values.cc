#include "hlo/transforms/specialize/known_values.h"

#include <vector>

#include "hlo/evaluator/interpreter.h"
#include "hlo/literal/constants.h"
#include "hlo/literal/scalar.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "mlir/Transforms/RegionUtils.h"

namespace graphcc::hlo::specialize {
namespace {

using mlir::OpOperand;
using mlir::Value;

struct Effort {
  int64_t max_elements;
  double work_per_op;
};

// A guess must cost next to nothing, because most branches do depend on the inputs.
constexpr Effort kGuess = {.max_elements = 64, .work_per_op = 1e4};
constexpr Effort kNeed = {.max_elements = 1 << 22, .work_per_op = 1e9};

bool IsSmall(Value value, const Effort& effort) {
  auto tensor = mlir::dyn_cast<mlir::RankedTensorType>(value.getType());
  return tensor && tensor.getNumElements() <= effort.max_elements;
}

Value SkipForwarding(Value value);

// JAX threads dimensions through loops as state that never changes.
bool IsInvariant(WhileOp loop, unsigned index) {
  if (loop.getBody().empty() || !loop.getBody().front().mightHaveTerminator())
    return false;  // Unfinished.
  const Value next = SkipForwarding(loop.getBody().front().getTerminator()->getOperand(index));
  return next == loop.getBody().getArgument(index) || next == loop->getOperand(index);
}

// The operand that `result` only hands on, or null.
Value Forwarded(mlir::OpResult result) {
  mlir::Operation* op = result.getOwner();
  const unsigned index = result.getResultNumber();
  if (auto element = mlir::dyn_cast<GetTupleElementOp>(op)) {
    auto tuple = element.getOperand().getDefiningOp<TupleOp>();
    return tuple ? tuple.getVal()[element.getIndex()] : nullptr;
  }
  auto loop = mlir::dyn_cast<WhileOp>(op);
  const bool forwards = loop ? IsInvariant(loop, index) : mlir::isa<OptimizationBarrierOp>(op);
  return forwards ? op->getOperand(index) : nullptr;
}

Value SkipForwarding(Value value) {
  while (auto result = mlir::dyn_cast<mlir::OpResult>(value)) {
    const Value source = Forwarded(result);
    if (!source) break;
    value = source;
  }
  return value;
}

// Where `value` is really made, which may be outside the loops that it is used in.
Value Origin(Value value) {
  while (true) {
    value = SkipForwarding(value);
    auto argument = mlir::dyn_cast<mlir::BlockArgument>(value);
    auto loop = argument ? mlir::dyn_cast<WhileOp>(argument.getOwner()->getParentOp()) : nullptr;
    if (!loop || !IsInvariant(loop, argument.getArgNumber())) return value;
    value = loop->getOperand(argument.getArgNumber());
  }
}

// Its operands, and the uses of outer values in its regions.
std::vector<OpOperand*> Reads(mlir::Operation* op) {
  std::vector<OpOperand*> reads;
  for (OpOperand& operand : op->getOpOperands()) reads.push_back(&operand);
  mlir::visitUsedValuesDefinedAbove(op->getRegions(),
                                    [&](OpOperand* use) { reads.push_back(use); });
  return reads;
}

bool IsInput(Value value) {
  auto argument = mlir::dyn_cast<mlir::BlockArgument>(value);
  if (!argument) return false;
  auto function = mlir::dyn_cast<mlir::func::FuncOp>(argument.getOwner()->getParentOp());
  return function && function.getName() == "main";
}

bool HoldsIntegers(Value value) {
  return IsTensorOf(value.getType(), IsInteger) || IsTensorOf(value.getType(), IsBoolean);
}

Dims ReadIntegers(Value constant) {
  const Literal literal = ReadConstant(constant.getDefiningOp<ConstantOp>());
  const ScalarType type(literal.element_type());
  Dims integers;
  for (int64_t i = 0; i < literal.num_elements(); ++i) {
    integers.push_back(static_cast<int64_t>(type.ToInteger(type.Load(literal.bytes(), i))));
  }
  return integers;
}

}  // namespace

std::optional<Dims> KnownValues::Find(OpOperand& operand) {
  if (!HoldsIntegers(operand.get()) || Fold(operand, /*is_required=*/false)) return std::nullopt;
  return ReadIntegers(operand.get());
}

mlir::FailureOr<Dims> KnownValues::Require(OpOperand& operand) {
  mlir::Operation* user = operand.getOwner();
  if (!HoldsIntegers(operand.get())) {
    return user->emitOpError() << "needs integers for operand " << operand.getOperandNumber()
                               << ", but has " << FormatType(operand.get().getType());
  }
  const auto needs = [&] {
    return user->emitOpError() << "needs operand " << operand.getOperandNumber();
  };
  if (failed(FoldOrExplain(operand, needs))) return mlir::failure();
  return ReadIntegers(operand.get());
}

std::optional<Literal> KnownValues::Find(Value value, mlir::OpBuilder& builder) {
  const mlir::OwningOpRef<TupleOp> reader = builder.create<TupleOp>(value.getLoc(), value);
  OpOperand& operand = reader.get()->getOpOperand(0);
  if (Fold(operand, /*is_required=*/false)) return std::nullopt;
  return ReadConstant(operand.get().getDefiningOp<ConstantOp>());
}

mlir::FailureOr<Literal> KnownValues::Require(Value value, mlir::OpBuilder& builder,
                                              NeedsFn needs) {
  const mlir::OwningOpRef<TupleOp> reader = builder.create<TupleOp>(value.getLoc(), value);
  OpOperand& operand = reader.get()->getOpOperand(0);
  if (failed(FoldOrExplain(operand, needs))) return mlir::failure();
  return ReadConstant(operand.get().getDefiningOp<ConstantOp>());
}

mlir::LogicalResult KnownValues::FoldOrExplain(OpOperand& operand, NeedsFn needs) {
  Value obstacle = Fold(operand, /*is_required=*/true);
  if (!obstacle) return mlir::success();
  if (IsInput(obstacle) && IsSmall(obstacle, kNeed)) return mlir::failure();  // Already reported.
  mlir::InFlightDiagnostic error = needs();
  error << " at compile time, since every shape is fixed then";
  mlir::Operation* maker = obstacle.getDefiningOp();
  if (maker != nullptr) {
    error.attachNote(maker->getLoc())
        << "it depends on this " << maker->getName() << " of " << FormatType(obstacle.getType());
  } else {
    maker = obstacle.getParentRegion()->getParentOp();
    error.attachNote(maker->getLoc()) << "it depends on an argument of this " << maker->getName();
  }
  return error;
}

Value KnownValues::Fold(OpOperand& root, bool is_required) {
  const Effort& effort = is_required ? kNeed : kGuess;
  struct Step {
    OpOperand* use;
    bool has_sources = false;
  };
  std::vector<Step> stack = {{&root}};
  const auto give_up = [&](Value obstacle) {
    for (const Step& step : stack) {
      if (step.has_sources) not_found_.insert(step.use->get().getDefiningOp());
    }
    return obstacle;
  };

  while (!stack.empty()) {
    Step& step = stack.back();
    step.use->set(Origin(step.use->get()));
    const Value value = step.use->get();
    mlir::Operation* op = value.getDefiningOp();
    if (!IsSmall(value, effort)) return give_up(value);
    if (op == nullptr) {
      if (!is_required || !IsInput(value) ||
          !BindInput(mlir::cast<mlir::BlockArgument>(value), root.getOwner())) {
        return give_up(value);
      }
    } else if (mlir::isa<ConstantOp>(op)) {
      stack.pop_back();
    } else if (step.has_sources) {
      if (!Evaluate(op, effort.work_per_op)) return give_up(value);
    } else {
      const bool is_feasible =
          llvm::all_of(op->getResults(), [&](Value result) { return IsSmall(result, effort); });
      if (!is_feasible || (!is_required && not_found_.contains(op))) return give_up(value);
      step.has_sources = true;
      for (OpOperand* read : Reads(op)) stack.push_back({read});
    }
  }
  return nullptr;
}

bool KnownValues::BindInput(mlir::BlockArgument argument, mlir::Operation* user) {
  const mlir::FailureOr<Literal> literal = inputs_(argument.getArgNumber(), user);
  if (failed(literal)) return false;
  auto builder = mlir::OpBuilder::atBlockBegin(argument.getOwner());
  argument.replaceAllUsesWith(CreateConstant(builder, argument.getLoc(), *literal));
  return true;
}

bool KnownValues::Evaluate(mlir::Operation* op, double budget) {
  eval::Interpreter interpreter(symbols_, budget);
  for (OpOperand* read : Reads(op)) {
    if (failed(interpreter.Run(read->get().getDefiningOp()))) return false;
  }
  if (failed(interpreter.Run(op))) return false;
  mlir::OpBuilder builder(op);
  for (Value result : op->getResults()) {
    result.replaceAllUsesWith(
        CreateConstant(builder, op->getLoc(), interpreter.Lookup(result).front()));
  }
  return true;
}

}  // namespace graphcc::hlo::specialize
