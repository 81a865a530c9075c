// A stable merge sort of each row, from the bottom up.
//
//   5 2 4 1 3  ->  2 5 | 1 4 | 3  ->  1 2 4 5 | 3  ->  1 2 3 4 5

#include "backends/common/algorithms/row_merger.h"
#include "backends/cpu/emitters/emitters.h"
#include "hlo/ir/dims.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace graphcc::cpu {
namespace {

namespace arith = mlir::arith;
using hlo::Index;
using mlir::Value;

void MergeRuns(codegen::KernelBuilder& b, codegen::RowMerger& row, const Index& pass) {
  const auto add = [&](Value x, Value y) -> Value { return b.create<arith::AddIOp>(x, y); };
  const auto within_row = [&](Value x) -> Value {
    return b.create<arith::MinSIOp>(x, b.Integer(row.length()));
  };
  const Value run = b.create<arith::ShLIOp>(b.Integer(1), b.Evaluate(pass));
  const Value pair = add(run, run);
  const Value pairs = b.create<arith::DivUIOp>(add(pair, b.Integer(row.length() - 1)), pair);
  b.For(b.Integer(0), pairs, {0, row.length()}, [&](const Index& i) {
    const Value begin = b.create<arith::MulIOp>(b.Evaluate(i), pair);
    const Value middle = within_row(add(begin, run));
    const Value end = within_row(add(begin, pair));
    row.Merge(pass, {begin, middle}, {middle, end}, {begin, end});
  });
}

}  // namespace

void EmitHero(Kernel& kernel, hlo::SortOp op) {
  codegen::KernelBuilder& b = kernel.builder();
  hlo::Dims rows(hlo::ShapeOf(op.getResult(0)));
  rows[op.getSortedDimension()] = 1;
  kernel.ForTasks(rows, [&](const hlo::Coordinates& at) {
    codegen::RowMerger row(kernel, op, at);
    b.For(row.length(), [&](const Index& i) { row.Fetch(i); });
    b.For(row.passes(), [&](const Index& pass) { MergeRuns(b, row, pass); });
  });
}

}  // namespace graphcc::cpu
