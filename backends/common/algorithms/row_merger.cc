#include "backends/common/algorithms/row_merger.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace graphcc::codegen {

namespace arith = mlir::arith;
using hlo::Coordinates;
using hlo::Index;
using mlir::Value;

RowMerger::RowMerger(FusionKernel& kernel, hlo::SortOp op, Coordinates row)
    : kernel_(kernel),
      b_(kernel.builder()),
      op_(op),
      row_(std::move(row)),
      length_(hlo::ShapeOf(op.getResult(0))[op.getSortedDimension()]),
      passes_(llvm::Log2_64_Ceil(length_)) {}

Coordinates RowMerger::At(const Index& position) {
  Coordinates at = row_;
  at[op_.getSortedDimension()] = position;
  return at;
}

Index RowMerger::Offset(const Index& position) {
  return Linearize(At(position), hlo::ShapeOf(op_.getResult(0)));
}

std::vector<Buffer> RowMerger::BuffersBefore(const Index& pass) {
  const Value in_results = b_.Evaluate((pass + passes_ + 1) % 2, b_.getI1Type());
  std::vector<Buffer> buffers;
  for (unsigned i = 0; i < op_.getNumResults(); ++i) {
    buffers.push_back(kernel_.Result(i));
    buffers.back().pointer = b_.create<mlir::LLVM::SelectOp>(
        in_results, buffers.back().pointer, kernel_.Result(op_.getNumResults() + i).pointer);
  }
  return buffers;
}

void RowMerger::Fetch(const Index& position) {
  const std::vector<Buffer> first = BuffersBefore(0);
  const Values elements = kernel_.elements().Emit(op_.getInputs(), At(position));
  for (auto [buffer, input, element] : llvm::zip_equal(first, op_.getInputs(), elements)) {
    b_.Store(buffer, Offset(position),
             kernel_.elements().elementwise().ToStorage(element, hlo::ElementTypeOf(input)));
  }
}

Values RowMerger::Load(llvm::ArrayRef<Buffer> buffers, Value position) {
  const Index offset = Offset(b_.Variable(position, {0, length_ - 1}));
  return llvm::map_to_vector(buffers, [&](const Buffer& x) { return b_.Load(x, offset); });
}

Value RowMerger::Compare(mlir::ValueRange stored_x, mlir::ValueRange stored_y) {
  ElementwiseEmitter& elementwise = kernel_.elements().elementwise();
  Values arguments;
  for (auto [input, x, y] : llvm::zip_equal(op_.getInputs(), stored_x, stored_y)) {
    arguments.push_back(elementwise.FromStorage(x, hlo::ElementTypeOf(input)));
    arguments.push_back(elementwise.FromStorage(y, hlo::ElementTypeOf(input)));
  }
  return kernel_.elements().Apply(op_.getComparator(), arguments)[0];
}

Value RowMerger::Precedes(const Index& pass, Value first, Value second) {
  const std::vector<Buffer> from = BuffersBefore(pass);
  const Values x = Load(from, first);
  return Compare(x, Load(from, second));
}

void RowMerger::Merge(const Index& pass, Span left, Span right, Span to) {
  const std::vector<Buffer> from = BuffersBefore(pass);
  const std::vector<Buffer> into = BuffersBefore(pass + 1);
  const auto has_ended = [&](Value head, Value limit) -> Value {
    return b_.create<arith::CmpIOp>(arith::CmpIPredicate::eq, head, limit);
  };
  // What lies beyond may belong to another thread.
  const Value last = b_.create<arith::SubIOp>(right.end, b_.Integer(1));
  const auto load = [&](Value head) { return Load(from, b_.create<arith::MinSIOp>(head, last)); };
  const auto take = [&](const Index& next, mlir::ValueRange heads) {
    const Values x = load(heads[0]);
    const Values y = load(heads[1]);
    const Value no = b_.Integer(0, b_.getI1Type());
    Value take_right = b_.create<arith::OrIOp>(Compare(y, x), has_ended(heads[0], left.end));
    take_right = b_.create<arith::SelectOp>(has_ended(heads[1], right.end), no, take_right);
    for (auto [buffer, first, second] : llvm::zip_equal(into, x, y)) {
      b_.Store(buffer, Offset(next), b_.create<arith::SelectOp>(take_right, second, first));
    }
    const Value step = b_.create<arith::ExtUIOp>(b_.getI64Type(), take_right);
    return Values{b_.create<arith::SubIOp>(b_.create<arith::AddIOp>(heads[0], b_.Integer(1)), step),
                  b_.create<arith::AddIOp>(heads[1], step)};
  };
  b_.For(to.begin, to.end, {0, length_ - 1}, {left.begin, right.begin}, take);
}

}  // namespace graphcc::codegen
