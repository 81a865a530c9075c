// Running totals. Down columns, each row of the result is the one above it combined with a row of
// the input. Along rows, a vector is first accumulated within itself, in a step for each bit of the
// lane number, so that only one application of the reducer waits for the vector before.
//
//   a  b   c    d
//   a  ab  c    cd
//   a  ab  abc  abcd    and then the total so far goes in front of each

#include "backends/cpu/emitters/emitters.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace graphcc::cpu {
namespace {

using codegen::Values;
using hlo::Coordinates;
using hlo::Index;
using mlir::Value;

constexpr int64_t kVectorsPerStrip = 32;

// In each step, the upper half of every block of lanes takes in the last lane of the lower half.
Values AccumulateLanes(Kernel& kernel, hlo::AccumulateOp op, Values xs, int64_t lanes) {
  codegen::KernelBuilder& b = kernel.builder();
  const auto shuffle = [&](const Values& first, const Values& second, auto source) {
    Values results;
    for (auto [x, y] : llvm::zip_equal(first, second)) {
      results.push_back(b.create<mlir::vector::ShuffleOp>(
          b.Spread(x, lanes), b.Spread(y, lanes), llvm::map_to_vector(llvm::seq(lanes), source)));
    }
    return results;
  };
  for (int64_t half = 1; half < lanes; half *= 2) {
    const Values lower =
        shuffle(xs, xs, [&](int64_t lane) { return lane & half ? (lane & -half) - 1 : lane; });
    xs = shuffle(xs, kernel.elements().Apply(op.getReducer(), lower, xs),
                 [&](int64_t lane) { return lane & half ? lanes + lane : lane; });
  }
  return xs;
}

void EmitAlongRows(Kernel& kernel, hlo::AccumulateOp op, llvm::ArrayRef<int64_t> shape) {
  codegen::KernelBuilder& b = kernel.builder();
  kernel.ForTasks(shape[0], [&](const Coordinates& row) {
    const auto step = [&](const Index& start, int64_t lanes, const Values& totals) {
      const Coordinates at = {row[0], start + Index::Lanes(lanes), 0};
      Values xs = AccumulateLanes(kernel, op, kernel.elements().Emit(op.getInputs(), at), lanes);
      kernel.StoreResults(Linearize(at, shape),
                          kernel.elements().Apply(op.getReducer(), totals, xs));
      for (Value& x : xs) x = b.TakeLanes(x, lanes - 1, 1);
      return kernel.elements().Apply(op.getReducer(), totals, xs);
    };
    const int64_t lanes = kernel.lanes();
    const Values totals = b.For(
        shape[1] / lanes, kernel.elements().Emit(op.getInitValues(), {}),
        [&](const Index& i, mlir::ValueRange so_far) { return step(i * lanes, lanes, so_far); });
    if (const int64_t rest = shape[1] % lanes) step(shape[1] - rest, rest, totals);
  });
}

void EmitDownColumns(Kernel& kernel, hlo::AccumulateOp op, llvm::ArrayRef<int64_t> shape) {
  const int64_t strips = llvm::divideCeilSigned(shape[2], kVectorsPerStrip * kernel.lanes());
  kernel.ForTasks({shape[0], strips}, [&](const Coordinates& task) {
    const auto emit_row = [&](const Index& row, bool is_first) {
      kernel.ForSteps(
          task[1], kVectorsPerStrip, shape[2], kernel.lanes(),
          [&](const Index& start, int64_t lanes) {
            const Coordinates at = {task[0], row, start + Index::Lanes(lanes)};
            const Index offset = Linearize(at, shape);
            const Values above = is_first ? kernel.elements().Emit(op.getInitValues(), {})
                                          : kernel.LoadResults(offset - shape[2]);
            kernel.StoreResults(
                offset, kernel.elements().Apply(op.getReducer(), above,
                                                kernel.elements().Emit(op.getInputs(), at)));
          });
    };
    emit_row(0, true);
    kernel.builder().For(shape[1] - 1, [&](const Index& i) { emit_row(i + 1, false); });
  });
}

}  // namespace

void EmitHero(Kernel& kernel, hlo::AccumulateOp op) {
  const llvm::ArrayRef<int64_t> shape = hlo::ShapeOf(op.getResult(0));
  shape[2] == 1 ? EmitAlongRows(kernel, op, shape) : EmitDownColumns(kernel, op, shape);
}

}  // namespace graphcc::cpu
