#include "hlo/evaluator/work.h"

#include <cmath>
#include <cstdint>

#include "hlo/evaluator/interpreter.h"
#include "hlo/ir/plan_ops.h"
#include "hlo/ir/types.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/TypeSwitch.h"

namespace graphcc::hlo::eval {
namespace {

double Volume(llvm::ArrayRef<int64_t> shape) {
  double volume = 1;
  for (const int64_t size : shape) volume *= static_cast<double>(size);
  return volume;
}

double Elements(mlir::Value tensor) { return Volume(ShapeOf(tensor)); }

// How often an op multiplies and adds, or calls its regions.
double Steps(mlir::Operation* op) {
  return llvm::TypeSwitch<mlir::Operation*, double>(op)
      .Case([](DotGeneralOp dot) {
        const auto contracting = dot.getDotDimensionNumbers().getLhsContractingDimensions();
        return Elements(dot) * Volume(SelectDimensions(ShapeOf(dot.getLhs()), contracting));
      })
      .Case([](ConvolutionOp conv) {
        const int64_t depth = conv.getDimensionNumbers().getKernelInputFeatureDimension();
        return Elements(conv) * Volume(conv.getWindow().sizes) *
               static_cast<double>(ShapeOf(conv.getRhs())[depth]);
      })
      .Case([](ReduceWindowOp reduce) {
        return Elements(reduce.getResult(0)) * Volume(reduce.getWindowDimensions());
      })
      .Case([](SelectAndScatterOp scatter) {
        return Elements(scatter.getSource()) * Volume(scatter.getWindow().sizes);
      })
      .Case([](SortOp sort) {
        const int64_t length = ShapeOf(sort.getResult(0))[sort.getSortedDimension()];
        return Elements(sort.getResult(0)) * std::log2(length + 1);
      })
      .Case([](DftOp dft) { return Elements(dft.getResult(0)) * 2 * std::log2(dft.getLength()); })
      .Case([](ScatterOp scatter) { return Elements(scatter.getUpdates().front()); })
      .Case<ReduceOp, MapOp>([](auto other) { return Elements(other.getInputs().front()); })
      .Default([](auto) { return 0; });
}

}  // namespace

double EstimateWork(mlir::Operation* op) {
  double work_per_step = 1;
  for (mlir::Region& region : op->getRegions()) {
    for (mlir::Block& block : region) {
      work_per_step += static_cast<double>(block.getOperations().size());
    }
  }
  double work = kWorkPerOp + Steps(op) * work_per_step;
  for (const auto type : TensorsIn(op->getResultTypes())) work += Volume(type.getShape());
  return work;
}

}  // namespace graphcc::hlo::eval
