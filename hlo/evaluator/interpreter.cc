#include "hlo/evaluator/interpreter.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>

#include "absl/log/check.h"
#include "hlo/evaluator/elementwise.h"
#include "hlo/evaluator/semantics.h"
#include "hlo/evaluator/work.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/TypeSwitch.h"

namespace graphcc::hlo::eval {
namespace {

constexpr int kMaxCallDepth = 256;
constexpr int64_t kMaxTensorBytes = int64_t{4} << 30;

// What an op gives if its results have no elements. No op has to consider that case itself.
Literals EmptyResults(mlir::Operation* op) {
  Literals results;
  for (const mlir::Value result : op->getResults())
    results.push_back({TensorTypeOf(result), {}, {}});
  return results;
}

bool HasEmptyResults(mlir::Operation* op) { return ByteSize(op->getResult(0).getType()) == 0; }

using Semantics = std::function<mlir::FailureOr<Literals>(LiteralsRef operands, Interpreter&)>;

// Null for an op that is not a core op.
Semantics SemanticsOf(mlir::Operation* op) {
  if (ScalarFunction function = MakeScalarFunction(op)) {
    return [op, function = std::move(function)](LiteralsRef operands, Interpreter&) {
      return Literals{ApplyElementwise(function, operands, TensorTypeOf(op->getResult(0)))};
    };
  }
  return llvm::TypeSwitch<mlir::Operation*, Semantics>(op)
      .Case<ConstantOp, IotaOp, BitcastConvertOp, BroadcastInDimOp, ReshapeOp, TransposeOp,
            ReverseOp, SliceOp, ConcatenateOp, PadOp, GetDimensionSizeOp, DynamicSliceOp,
            DynamicUpdateSliceOp, GatherOp, DotGeneralOp, ConvolutionOp>([](auto typed) {
        return [typed](LiteralsRef operands, Interpreter&) {
          return HasEmptyResults(typed) ? EmptyResults(typed) : Literals{Compute(typed, operands)};
        };
      })
      .Case([](DftOp dft) {
        return [dft](LiteralsRef operands, Interpreter&) { return Compute(dft, operands); };
      })
      .Case<ReduceOp, ReduceWindowOp, SelectAndScatterOp, ScatterOp, SortOp, MapOp>([](auto typed) {
        return [typed](LiteralsRef operands, Interpreter& interpreter) {
          return HasEmptyResults(typed) ? EmptyResults(typed)
                                        : Compute(typed, operands, interpreter);
        };
      })
      .Case<mlir::func::CallOp, CompositeOp, IfOp, CaseOp, WhileOp, GetTupleElementOp>(
          [](auto typed) {
            return [typed](LiteralsRef operands, Interpreter& interpreter) {
              return Execute(typed, operands, interpreter);
            };
          })
      .Case<TupleOp, OptimizationBarrierOp, AfterAllOp, CreateTokenOp>(
          [](auto) { return [](LiteralsRef operands, Interpreter&) { return operands.vec(); }; })
      .Default([](auto) { return nullptr; });
}

}  // namespace

bool IsCoreOp(mlir::Operation* op) { return SemanticsOf(op) != nullptr; }

llvm::SmallVector<mlir::RankedTensorType> TensorsIn(mlir::TypeRange types) {
  llvm::SmallVector<mlir::RankedTensorType> tensors;
  for (const mlir::Type type : types) {
    if (auto tensor = mlir::dyn_cast<mlir::RankedTensorType>(type)) tensors.push_back(tensor);
    if (auto tuple = mlir::dyn_cast<mlir::TupleType>(type)) {
      tensors.append(TensorsIn(tuple.getTypes()));
    }
  }
  return tensors;
}

mlir::LogicalResult Interpreter::Run(mlir::Operation* op) {
  if (obstacle_ || mlir::failed(CheckResultSizes(op))) return mlir::failure();
  work_left_ -= EstimateWork(op);
  if (work_left_ < 0) return Fail(op, "it needs more work than the budget allows");
  if (call_handler_ && mlir::isa<CustomCallOp>(op)) return RunCustomCall(op);
  const Semantics semantics = SemanticsOf(op);
  if (!semantics) return Fail(op, "it is not a core op, and has not been expanded into them");
  const auto results = semantics(Lookup(op->getOperands()), *this);
  // A failure inside a reducer or comparator shows only as an obstacle.
  if (obstacle_) return mlir::failure();
  Bind(op->getResults(), *results);
  return mlir::success();
}

mlir::LogicalResult Interpreter::RunCustomCall(mlir::Operation* op) {
  llvm::Expected<Literals> results = call_handler_(op, Lookup(op->getOperands()));
  if (!results) return Fail(op, llvm::toString(results.takeError()));
  Bind(op->getResults(), *results);
  return mlir::success();
}

mlir::FailureOr<Literals> Interpreter::Run(mlir::Region& region, LiteralsRef arguments) {
  mlir::Block& block = region.front();
  mlir::Operation* terminator = block.getTerminator();
  if (!mlir::isa<ReturnOp, mlir::func::ReturnOp>(terminator)) {
    return Fail(terminator, "a region must end by returning");
  }
  work_left_ -= kWorkPerOp;
  if (work_left_ < 0) return Fail(terminator, "it needs more work than the budget allows");
  Bind(block.getArguments(), arguments);
  LastUses& last_uses = last_uses_[&block];
  if (last_uses.empty()) last_uses = FindLastUses(block);
  for (mlir::Operation& op : block.without_terminator()) {
    if (mlir::failed(Run(&op))) return mlir::failure();
    for (const mlir::Value value : last_uses.lookup(&op)) frame_.erase(value);
  }
  return Lookup(terminator->getOperands());
}

mlir::FailureOr<Literals> Interpreter::Call(mlir::func::FuncOp function, LiteralsRef arguments) {
  if (function.isExternal()) return Fail(function, "the function has no body");
  if (call_depth_ == kMaxCallDepth) {
    return Fail(function, "calls are nested more than " + std::to_string(kMaxCallDepth) + " deep");
  }
  Frame caller = std::exchange(frame_, Frame());
  ++call_depth_;
  auto results = Run(function.getBody(), arguments);
  --call_depth_;
  frame_ = std::move(caller);
  return results;
}

Literals Interpreter::Lookup(mlir::ValueRange values) const {
  Literals literals;
  for (const mlir::Value value : values) {
    const auto found = frame_.find(value);
    CHECK(found != frame_.end()) << "a value is used before it is computed";
    llvm::append_range(literals, found->second);
  }
  return literals;
}

mlir::LogicalResult Interpreter::Fail(mlir::Operation* op, std::string reason) {
  if (!obstacle_) obstacle_ = Obstacle{op, std::move(reason)};
  return mlir::failure();
}

mlir::LogicalResult Interpreter::CheckResultSizes(mlir::Operation* op) {
  for (const mlir::RankedTensorType type : TensorsIn(op->getResultTypes())) {
    if (!type.hasStaticShape()) {
      return Fail(op, "its result " + FormatType(type) + " has a size that is not known");
    }
    if (ByteSize(type) > kMaxTensorBytes) {
      return Fail(op, "its result " + FormatType(type) + " takes more than " +
                          std::to_string(kMaxTensorBytes >> 30) + " GiB");
    }
  }
  return mlir::success();
}

void Interpreter::Bind(mlir::ValueRange values, LiteralsRef literals) {
  for (const mlir::Value value : values) {
    const mlir::Type type = value.getType();
    const size_t count = TensorsIn(type).size();
    frame_[value].assign(literals.begin(), literals.begin() + count);
    literals = literals.drop_front(count);
  }
}

}  // namespace graphcc::hlo::eval
