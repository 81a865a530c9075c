#include "hlo/transforms/expand/regions/scalar_regions.h"

#include <optional>
#include <utility>
#include <vector>

#include "hlo/ir/dims.h"
#include "hlo/literal/index.h"
#include "hlo/literal/rearrange.h"
#include "hlo/literal/scalar.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace graphcc::hlo {
namespace {

using mlir::Operation;
using mlir::Value;
using Values = HloBuilder::Values;

// Each element becomes an op of its own.
constexpr int64_t kMaxUnrolledElements = 256;

bool IsSmallTensor(mlir::Type type) {
  auto tensor = mlir::dyn_cast<mlir::RankedTensorType>(type);
  return tensor && tensor.getNumElements() <= kMaxUnrolledElements;
}

bool IsScalarOp(Operation* op) {
  return (IsElementwise(op) || mlir::isa<ConstantOp>(op)) && RankOf(op->getResult(0)) == 0;
}

void HoistInvariants(mlir::Region& region) {
  for (Operation& op : llvm::make_early_inc_range(region.front().without_terminator())) {
    const bool varies =
        llvm::any_of(ValuesReadBy(&op), [&](Value x) { return x.getParentRegion() == &region; });
    if (varies || !mlir::isPure(&op)) continue;
    op.moveBefore(region.getParentOp());
  }
}

// For each element of the result of an op that only moves elements, its place among the elements of
// all the operands.
std::optional<Literal> TraceElements(Operation* op) {
  const mlir::Type i64 = mlir::IntegerType::get(op->getContext(), 64);
  std::vector<Literal> from;
  uint64_t next = 0;
  for (const Value operand : op->getOperands()) {
    MutableLiteral places(TensorTypeOf(operand).clone(i64));
    for (int64_t i = 0; i < CountElements(operand); ++i) {
      ScalarType(i64).Store({next++}, places.bytes(), i);
    }
    from.push_back(std::move(places).Finish());
  }
  const DimsRef shape = ShapeOf(op->getResult(0));
  return llvm::TypeSwitch<Operation*, std::optional<Literal>>(op)
      .Case([&](ReshapeOp) { return from[0]; })
      .Case([&](BroadcastInDimOp x) {
        return BroadcastInDim(from[0], shape, x.getBroadcastDimensions());
      })
      .Case([&](TransposeOp x) { return Transpose(from[0], x.getPermutation()); })
      .Case([&](ReverseOp x) { return Reverse(from[0], x.getDimensions()); })
      .Case([&](SliceOp x) { return Slice(from[0], shape, x.getStartIndices(), x.getStrides()); })
      .Case([&](ConcatenateOp x) { return Concatenate(from, x.getDimension()); })
      .Case([&](PadOp x) {
        return Pad(from[0], from[1], shape, x.getEdgePaddingLow(), x.getInteriorPadding());
      })
      .Default([](Operation*) { return std::nullopt; });
}

// Writes the ops of a region anew, with a list of scalars for each small tensor.
class Unroller {
 public:
  Unroller(HloBuilder& b, mlir::Region& region) : b_(b), region_(region) {}

  void Bind(Value tensor, Values scalars) { scalars_[tensor] = std::move(scalars); }

  mlir::LogicalResult Unroll(mlir::Block& block) {
    for (Operation& op : block.without_terminator()) {
      if (op.getNumResults() == 0 || !llvm::all_of(op.getOperandTypes(), IsSmallTensor) ||
          !llvm::all_of(op.getResultTypes(), IsSmallTensor) || failed(UnrollOp(&op))) {
        return mlir::failure();
      }
    }
    return mlir::success();
  }

  Values Scalars(Value tensor) {
    if (const auto found = scalars_.find(tensor); found != scalars_.end()) return found->second;
    if (RankOf(tensor) == 0) return {tensor};
    HloBuilder outside(region_.getParentOp());
    const Value flat = outside.Reshape(tensor, CountElements(tensor));
    Values scalars;
    for (int64_t i = 0; i < CountElements(tensor); ++i) {
      scalars.push_back(outside.Reshape(outside.SliceInDim(flat, 0, i, i + 1), {}));
    }
    return scalars_[tensor] = scalars;
  }

 private:
  mlir::LogicalResult UnrollOp(Operation* op) {
    b_.setLoc(op->getLoc());
    if (mlir::isa<IfOp, CaseOp>(op)) return UnrollBranches(op);
    if (auto reduce = mlir::dyn_cast<ReduceOp>(op)) return UnrollReduce(reduce);
    const Value result = op->getResult(0);
    if (mlir::isa<ConstantOp, IotaOp>(op)) {
      Bind(result, Scalars(HloBuilder(region_.getParentOp()).clone(*op)->getResult(0)));
      return mlir::success();
    }
    if (CountElements(result) == 0 && op->getNumResults() == 1) {
      Bind(result, {});
      return mlir::success();
    }
    return IsElementwise(op) ? UnrollElementwise(op) : UnrollMovement(op);
  }

  mlir::LogicalResult UnrollElementwise(Operation* op) {
    const auto operands =
        llvm::map_to_vector(op->getOperands(), [&](Value x) { return Scalars(x); });
    Values results;
    for (int64_t i = 0; i < CountElements(op->getResult(0)); ++i) {
      const Values elements =
          llvm::map_to_vector(operands, [&](const Values& x) { return x[x.size() == 1 ? 0 : i]; });
      results.push_back(CopyWithShape(b_, op, elements, {}));
    }
    Bind(op->getResult(0), results);
    return mlir::success();
  }

  mlir::LogicalResult UnrollMovement(Operation* op) {
    const std::optional<Literal> places = TraceElements(op);
    if (!places) return mlir::failure();
    Values sources;
    for (const Value operand : op->getOperands()) sources.append(Scalars(operand));
    const ScalarType type(places->element_type());
    Values results;
    for (int64_t i = 0; i < places->num_elements(); ++i) {
      results.push_back(sources[type.Load(places->bytes(), i).bits]);
    }
    Bind(op->getResult(0), results);
    return mlir::success();
  }

  // Every branch is computed. The last is taken unless the index names another.
  mlir::LogicalResult UnrollBranches(Operation* op) {
    const Value index = Scalars(op->getOperand(0)).front();
    for (mlir::Region& branch : llvm::reverse(op->getRegions())) {
      if (failed(Unroll(branch.front()))) return mlir::failure();
      const bool is_last = &branch == &op->getRegions().back();
      const Value is_taken =
          mlir::isa<IfOp>(op) ? index : b_.Eq(index, b_.IntLike(index, branch.getRegionNumber()));
      for (auto [result, x] :
           llvm::zip_equal(op->getResults(), branch.front().back().getOperands())) {
        Values chosen = Scalars(x);
        for (size_t i = 0; !is_last && i < chosen.size(); ++i) {
          chosen[i] = b_.Select(is_taken, chosen[i], scalars_[result][i]);
        }
        Bind(result, chosen);
      }
    }
    return mlir::success();
  }

  mlir::LogicalResult UnrollReduce(ReduceOp op) {
    const DimsRef shape = ShapeOf(op.getInputs().front());
    const Dims kept = DimensionsExcept(std::ssize(shape), op.getDimensions());
    const Dims strides = RowMajorStrides(SelectDimensions(shape, kept));
    const size_t count = op.getNumResults();
    mlir::Block& body = op.getBody().front();
    const auto element = [&](size_t operand, int64_t i) {
      return b_.Convert(Scalars(op.getOperand(operand))[i],
                        ElementTypeOf(body.getArgument(operand)));
    };
    for (size_t k = 0; k < count; ++k) {
      Bind(op.getResult(k), Values(CountElements(op.getResult(k)), element(count + k, 0)));
    }
    std::vector<int64_t> targets;
    ForEachIndex(
        shape, [&](DimsRef at) { targets.push_back(Offset(SelectDimensions(at, kept), strides)); });
    for (auto [source, target] : llvm::enumerate(targets)) {
      for (size_t k = 0; k < count; ++k) {
        Bind(body.getArgument(k), {Scalars(op.getResult(k))[target]});
        Bind(body.getArgument(count + k), {element(k, static_cast<int64_t>(source))});
      }
      if (failed(Unroll(body))) return mlir::failure();
      for (auto [result, x] : llvm::zip_equal(op.getResults(), body.back().getOperands())) {
        const Value next = Scalars(x).front();
        scalars_[result][target] = next;
      }
    }
    return mlir::success();
  }

  HloBuilder& b_;
  mlir::Region& region_;
  llvm::DenseMap<Value, Values> scalars_;
};

}  // namespace

Value CopyWithShape(HloBuilder& b, Operation* op, mlir::ValueRange operands, DimsRef shape) {
  Operation* copy = b.clone(*op);
  copy->setOperands(operands);
  copy->getResult(0).setType(TensorTypeOf(op->getResult(0)).clone(shape));
  return copy->getResult(0);
}

bool IsScalarized(mlir::Region& region) {
  return llvm::all_of(llvm::make_pointer_range(region.front().without_terminator()), IsScalarOp);
}

void Scalarize(mlir::Region& region) {
  if (IsScalarized(region)) return;
  HoistInvariants(region);
  mlir::Block& old = region.front();
  mlir::Region fresh;
  HloBuilder b(region.getLoc());
  bool is_unrolled = false;
  b.BuildRegion(fresh, old.getArgumentTypes(), [&](mlir::ValueRange arguments) {
    Unroller unroller(b, region);
    for (auto [from, to] : llvm::zip_equal(old.getArguments(), arguments))
      unroller.Bind(from, {to});
    is_unrolled = succeeded(unroller.Unroll(old));
    if (!is_unrolled) return Values();
    return llvm::map_to_vector(old.back().getOperands(),
                               [&](Value x) { return unroller.Scalars(x).front(); });
  });
  if (is_unrolled) region.takeBody(fresh);
}

Values ApplyRegion(HloBuilder& b, mlir::Region& region, mlir::ValueRange arguments) {
  const Value like = arguments.front();
  mlir::IRMapping mapping;
  mapping.map(region.getArguments(), arguments);
  const auto spread = [&](mlir::ValueRange values) {
    return llvm::map_to_vector(
        values, [&](Value x) { return b.BroadcastLike(mapping.lookupOrDefault(x), like); });
  };
  for (Operation& op : region.front().without_terminator()) {
    if (RankOf(like) == 0 || mlir::isa<ConstantOp>(op)) {
      b.clone(op, mapping);
    } else {
      mapping.map(op.getResult(0), CopyWithShape(b, &op, spread(op.getOperands()), ShapeOf(like)));
    }
  }
  return spread(region.front().back().getOperands());
}

}  // namespace graphcc::hlo
