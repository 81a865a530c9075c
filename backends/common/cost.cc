// A fusion computes only the elements that its results need: a row that is sliced from a table
// costs a row. So the count of needed elements is carried from the results back to the operands,
// and each op on the way is charged for its share.

#include "backends/common/cost.h"

#include <algorithm>
#include <cmath>

#include "backends/common/loop_steps.h"
#include "hlo/ir/dims.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/TypeSwitch.h"

namespace graphcc::codegen {
namespace {

using mlir::Operation;
using mlir::Value;

constexpr double kInstructionsPerCycle = 2;
constexpr double kBytesPerCycle = 16;

// In vector instructions.
constexpr double kDivision = 8;
constexpr double kMathFunction = 24;

// In cycles.
constexpr double kIndexedAccess = 3;  // To find one slice of a gather or a scatter.
constexpr double kSortStep = 4;       // For one element in one pass.

double Elements(Value value) { return static_cast<double>(hlo::CountElements(value)); }

double ElementBytes(Value value) {
  return static_cast<double>(hlo::ElementBytes(hlo::ElementTypeOf(value)));
}

double Instructions(Operation* op) {
  if (mlir::isa<hlo::DivOp, hlo::RemOp, hlo::RsqrtOp, hlo::SqrtOp>(op)) return kDivision;
  if (mlir::isa<hlo::Atan2Op, hlo::CbrtOp, hlo::CosineOp, hlo::ExpOp, hlo::Expm1Op, hlo::Log1pOp,
                hlo::LogOp, hlo::LogisticOp, hlo::PowOp, hlo::SineOp, hlo::TanOp, hlo::TanhOp>(
          op)) {
    return kMathFunction;
  }
  return 1;
}

// The ops with loops of their own, which read all of their operands.
bool ReadsEverything(Operation* op) {
  return hlo::IsHero(op) || op->getNumRegions() > 0 || mlir::isa<hlo::DotGeneralOp>(op);
}

// Of the ops that are gone from a plan, or that a kernel holds only when it is unrolled.
double CompoundFlops(Operation* op, double elements) {
  return llvm::TypeSwitch<Operation*, double>(op)
      .Case([&](hlo::ConvolutionOp convolution) {
        const Value kernel = convolution.getRhs();
        const int64_t features = hlo::ShapeOf(
            kernel)[convolution.getDimensionNumbers().getKernelOutputFeatureDimension()];
        return features == 0 ? 0 : 2 * elements * Elements(kernel) / static_cast<double>(features);
      })
      .Case([&](hlo::ReduceWindowOp pool) {
        const auto taps = static_cast<double>(hlo::Product(pool.getWindowDimensions()));
        return elements * taps * CountFlops(pool.getBody());
      })
      .Case([](hlo::WhileOp loop) {
        return static_cast<double>(LoopSteps(loop).value_or(1)) *
               (CountFlops(loop.getCond()) + CountFlops(loop.getBody()));
      })
      .Case<hlo::CaseOp, hlo::IfOp>([](auto choice) {
        return std::ranges::max(llvm::map_to_vector(choice->getRegions(), CountFlops));
      })
      .Default([](Operation*) { return 0; });
}

class Estimator {
 public:
  explicit Estimator(int64_t vector_bytes) : vector_bytes_(vector_bytes) {}

  Cost Estimate(hlo::FusionOp fusion) {
    for (const Value result : fusion.getYielded()) needed_[result] = Elements(result);
    VisitBody(*fusion.getBody());
    for (const Value operand : fusion.getBody()->getArguments()) {
      cost_.bytes += needed_.lookup(operand) * ElementBytes(operand);
    }
    for (const Value result : fusion.getYielded()) {
      cost_.bytes += Written(result) * ElementBytes(result);
    }
    cost_.cycles = std::max(cost_.cycles, cost_.bytes / kBytesPerCycle);
    return cost_;
  }

  double CountWhole(mlir::Region& region) {
    for (Operation& op : region.front()) {
      const bool has_tensor =
          op.getNumResults() > 0 && mlir::isa<mlir::RankedTensorType>(op.getResult(0).getType());
      Charge(&op, has_tensor ? Elements(op.getResult(0)) : 0);
    }
    return cost_.flops;
  }

 private:
  static double Written(Value result) {
    return llvm::TypeSwitch<Operation*, double>(result.getDefiningOp())
        .Case([](hlo::DynamicUpdateSliceOp op) { return Elements(op.getUpdate()); })
        .Case([](hlo::ScatterOp op) { return Elements(op.getUpdates().front()); })
        .Default([&](Operation*) { return Elements(result); });
  }

  void Need(Value value, double elements) {
    needed_[value] = std::min(needed_.lookup(value) + elements, Elements(value));
  }

  void VisitBody(mlir::Block& body) {
    for (Operation& op : llvm::reverse(body.without_terminator())) {
      if (auto nested = mlir::dyn_cast<hlo::FusionOp>(op)) {
        VisitNested(nested);
        continue;
      }
      double elements = 0;
      for (const Value result : op.getResults()) {
        elements = std::max(elements, needed_.lookup(result));
      }
      Charge(&op, elements);
      for (const Value operand : op.getOperands().drop_front(hlo::CountDestinations(&op))) {
        Need(operand, ReadsEverything(&op) ? Elements(operand) : elements);
      }
    }
  }

  void VisitNested(hlo::FusionOp fusion) {
    for (const Value result : fusion.getYielded()) needed_[result] = Elements(result);
    VisitBody(*fusion.getBody());
    for (auto [operand, argument] :
         llvm::zip_equal(fusion.getInputs(), fusion.getBody()->getArguments())) {
      Need(operand, needed_.lookup(argument));
    }
  }

  void Charge(Operation* op, double elements) {
    llvm::TypeSwitch<Operation*>(op)
        .Case([&](hlo::PackedDotOp dot) { ChargeDot(dot, dot.getContractingDimensions()); })
        .Case([&](hlo::DotGeneralOp dot) {
          ChargeDot(dot, dot.getDotDimensionNumbers().getLhsContractingDimensions());
        })
        .Case([&](hlo::ReduceOp reduce) {
          ChargeRegion(reduce.getBody(), Elements(reduce.getInputs().front()));
        })
        .Case([&](hlo::ScatterOp scatter) {
          ChargeRegion(scatter.getUpdateComputation(), Elements(scatter.getUpdates().front()));
          cost_.cycles += Elements(scatter.getScatterIndices()) * kIndexedAccess;
        })
        .Case([&](hlo::GatherOp gather) {
          cost_.cycles += std::min(elements, Elements(gather.getStartIndices())) * kIndexedAccess;
        })
        .Case([&](hlo::AccumulateOp totals) { ChargeRegion(totals.getReducer(), 4 * elements); })
        .Case([&](hlo::DftOp dft) {
          const double flops =
              Elements(dft.getResult(0)) * std::log2(dft.getLength()) * (dft.isToReal() ? 2.5 : 5);
          ChargeVectors(dft, flops);
        })
        .Case([&](hlo::ExchangeOp network) {
          const auto steps =
              static_cast<double>(network.getMasks().size() * network.getNumResults());
          ChargeVectors(network, Elements(network.getResult(0)) * steps);
        })
        .Case([&](hlo::SortOp sort) {
          const int64_t length = hlo::ShapeOf(sort.getResult(0))[sort.getSortedDimension()];
          const double steps = Elements(sort.getResult(0)) * std::log2(length + 1);
          cost_.flops += steps;
          cost_.cycles += steps * kSortStep;
        })
        .Default([&](Operation*) {
          ChargeElementwise(op, elements);
          cost_.flops += CompoundFlops(op, elements);
        });
  }

  void ChargeVectors(Operation* op, double flops) {
    cost_.flops += flops;
    cost_.cycles += VectorCycles(flops, op->getResult(0));
  }

  void ChargeDot(Operation* dot, llvm::ArrayRef<int64_t> contracted) {
    const int64_t depth =
        hlo::Product(hlo::SelectDimensions(hlo::ShapeOf(dot->getOperand(0)), contracted));
    const double products = Elements(dot->getResult(0)) * static_cast<double>(depth);
    cost_.flops += 2 * products;
    cost_.cycles += VectorCycles(products, dot->getResult(0));
  }

  void ChargeRegion(mlir::Region& region, double applications) {
    region.walk([&](Operation* op) { ChargeElementwise(op, applications); });
  }

  void ChargeElementwise(Operation* op, double elements) {
    if (!op->hasTrait<hlo::Elementwise>()) return;
    cost_.flops += elements;
    cost_.cycles += VectorCycles(elements * Instructions(op), op->getOperands().back());
  }

  // For `count` operations on elements like those of `value`.
  double VectorCycles(double count, Value value) const {
    return count * ElementBytes(value) / static_cast<double>(vector_bytes_) / kInstructionsPerCycle;
  }

  int64_t vector_bytes_;
  llvm::DenseMap<Value, double> needed_;
  Cost cost_;
};

}  // namespace

Cost EstimateCost(hlo::FusionOp fusion, int64_t vector_bytes) {
  return Estimator(vector_bytes).Estimate(fusion);
}

Cost EstimateCost(hlo::CopyOp copy) {
  const auto bytes = static_cast<double>(2 * hlo::ByteSize(copy.getType()));
  return {.bytes = bytes, .cycles = bytes / kBytesPerCycle};
}

double CountFlops(mlir::Region& region) { return Estimator(/*vector_bytes=*/1).CountWhole(region); }

}  // namespace graphcc::codegen
