#include "backends/cpu/emitters/scatter_windows.h"

#include <algorithm>
#include <vector>

#include "hlo/analysis/index_maps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace graphcc::cpu {
namespace {

namespace arith = mlir::arith;
using codegen::Values;
using hlo::Coordinates;
using hlo::Index;
using mlir::Value;

constexpr int64_t kPrefetchLines = 4;  // The processor finds the rest of a window by itself.

}  // namespace

ScatterWindows::ScatterWindows(Kernel& kernel, hlo::ScatterOp op)
    : kernel_(kernel), b_(kernel.builder()), op_(op), whole_(hlo::ShapeOf(op.getResult(0))) {
  SplitDimensions();
  task_.resize(leading_.size());
  hlo::Unknowns unknowns;
  VisitStarts(unknowns.Inside(shape()), [&](const Coordinates&, int64_t limit, int64_t d) {
    last_start_ += limit * Stride(d);
    may_overlap_ |= limit > 0 && limit < whole_[d] - 1;
  });
  const bool is_narrow = hlo::BitWidth(hlo::ElementTypeOf(op.getScatterIndices())) <= 32;
  start_type_ = b_.getIntegerType(is_narrow && llvm::isInt<31>(hlo::Product(whole_)) ? 32 : 64);
}

void ScatterWindows::VisitStarts(const Coordinates& at, StartVisitor visit) {
  const int64_t* d = op_.getScatterDimensionNumbers().getScatterDimsToOperandDims().begin();
  hlo::SliceMap(op_).Locate(at, [&](const Coordinates& start_at, int64_t limit) {
    visit(start_at, limit, *d++);
    return Index();
  });
}

Index ScatterWindows::OffsetInWindow(const Coordinates& at) {
  return Linearize(hlo::SliceMap(op_).Locate(at, [](auto&&...) { return Index(); }), whole_);
}

void ScatterWindows::SplitDimensions() {
  hlo::Unknowns unknowns;
  const Coordinates at = unknowns.Inside(shape());
  const Coordinates place = hlo::SliceMap(op_).Locate(at, [&](const auto&, int64_t limit) {
    return limit == 0 ? Index() : unknowns.Below(limit + 1);
  });
  const auto window = op_.getScatterDimensionNumbers().getUpdateWindowDims();
  int64_t end = std::ssize(at);
  while (llvm::is_contained(window, end - 1)) --end;
  int64_t begin = 0;
  while (begin < end && (shape()[begin] == 1 || llvm::is_contained(place, at[begin]))) ++begin;
  leading_ = shape().take_front(begin);
  between_ = shape().slice(begin, end - begin);
  window_ = shape().drop_front(end);
}

Coordinates ScatterWindows::At(const Index& window, const Coordinates& within) const {
  Coordinates at = task_;
  llvm::append_range(at, Delinearize(window, between_));
  llvm::append_range(at, within);
  at.resize(leading_.size() + between_.size() + window_.size());
  return at;
}

Value ScatterWindows::ComputeStart(const Index& window) {
  const auto number = [&](int64_t value) {
    return b_.Spread(b_.Integer(value, start_type_), window.lanes());
  };
  const Value indices = op_.getScatterIndices();
  Value sum = number(0);
  Value fits;
  VisitStarts(At(window), [&](const Coordinates& at, int64_t limit, int64_t d) {
    Value start = kernel_.elements().Emit(indices, at);
    start =
        kernel_.elements().elementwise().Convert(start, hlo::ElementTypeOf(indices), start_type_);
    start = b_.Spread(start, window.lanes());
    fits = b_.And(fits, b_.create<arith::CmpIOp>(arith::CmpIPredicate::ule, start, number(limit)));
    sum = b_.create<arith::AddIOp>(sum, b_.create<arith::MulIOp>(start, number(Stride(d))));
  });
  return fits ? b_.create<arith::SelectOp>(fits, sum, number(-1)) : sum;
}

void ScatterWindows::UpdateElements(const Index& offset, mlir::ValueRange updates) {
  const Values old = kernel_.LoadResults(offset);
  kernel_.StoreResults(offset, kernel_.elements().Apply(op_.getUpdateComputation(), old, updates));
}

void ScatterWindows::Update(const Index& window, const Index& start) {
  const Rows rows = ChooseRows(window_, [&](const Coordinates& within, hlo::Unknowns& unknowns) {
    Coordinates at = unknowns.Inside(shape().drop_back(window_.size()));
    llvm::append_range(at, within);
    std::vector<hlo::Access> accesses = hlo::CollectAccesses(op_.getUpdates(), at, unknowns);
    accesses.push_back({nullptr, OffsetInWindow(at)});
    return accesses;
  });
  b_.ForEach(rows.outer_shape(), [&](const Coordinates& outer) {
    kernel_.ForRow(rows.length(), kernel_.lanes(), [&](const Index& first, int64_t lanes) {
      const Coordinates at = At(window, rows.At(outer, first + Index::Lanes(lanes)));
      UpdateElements(start + OffsetInWindow(at), kernel_.elements().Emit(op_.getUpdates(), at));
    });
  });
}

void ScatterWindows::Prefetch(const Index& window, const Index& start) {
  const int64_t line = kCacheLineBytes / element_bytes();
  for (int64_t i = 0; i < std::min(size(), kPrefetchLines * line); i += line) {
    const Coordinates at = At(window, hlo::Delinearize(i, window_));
    b_.Prefetch(kernel_.Result(0), start + OffsetInWindow(at));
    PrefetchReads(op_.getUpdates(), at);
  }
}

void ScatterWindows::PrefetchInputs(const Index& window) {
  const Coordinates at = At(window);
  PrefetchReads(op_.getUpdates(), at);
  VisitStarts(at, [&](const Coordinates& start_at, auto...) {
    PrefetchReads(op_.getScatterIndices(), start_at);
  });
}

void ScatterWindows::PrefetchReads(mlir::ValueRange values, const Coordinates& at) {
  // Where these ops read is not known before they run.
  if (llvm::any_of(*kernel_.fusion().getBody(),
                   llvm::IsaPred<hlo::DynamicSliceOp, hlo::GatherOp>)) {
    return;
  }
  hlo::Unknowns none;
  for (const auto& [argument, index] : hlo::CollectAccesses(values, at, none)) {
    if (argument) b_.Prefetch(kernel_.elements().Input(argument), index);
  }
}

}  // namespace graphcc::cpu
