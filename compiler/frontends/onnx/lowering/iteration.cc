#include "compiler/frontends/onnx/lowering/iteration.h"

#include <algorithm>
#include <vector>

#include "compiler/frontends/lowering/arrays/pieces.h"
#include "compiler/frontends/lowering/trial.h"
#include "hlo/builder/slices.h"

namespace graphcc::onnx {
namespace {

using lowering::kMaxUnrolledSteps;
using lowering::Trial;
using mlir::ValueRange;

// The while loop's state begins with the index and the condition.
constexpr size_t kCounters = 2;

Lowered Step(const Site& site, const Iteration& iteration, Value index, ValueRange state) {
  Lowered results = iteration.step(index, state);
  if (failed(results)) return results;
  const FailureOr<Value> condition = site.AsScalar(results->front(), site.b.getI1Type(), "cond");
  if (failed(condition)) return mlir::failure();
  results->front() = *condition;
  for (const Value row : ValueRange(*results).take_back(iteration.num_rows)) {
    if (!mlir::isa<mlir::RankedTensorType>(row.getType())) {
      return site.Error() << "can only stack tensors";
    }
  }
  return results;
}

// How many rows each stacked output has, if the loop never stops early.
FailureOr<int64_t> KnownRows(const Site& site, const Iteration& iteration, Value next_condition) {
  const std::optional<hlo::Literal> goes_on = site.Find(next_condition);
  if (!goes_on || IntsOf(*goes_on)[0] == 0) {
    return site.b.emitError("the length of its outputs depends on when it stops");
  }
  const FailureOr<int64_t> trips = site.KnownPath(iteration.trips, "M", "");
  const FailureOr<int64_t> starts = site.KnownPath(iteration.condition, "cond", "");
  if (failed(trips) || failed(starts)) return mlir::failure();
  return *starts != 0 ? std::max<int64_t>(*trips, 0) : 0;
}

// The body of the while loop. Each stacked output becomes a further argument.
Lowered BuildBody(const Site& site, const Iteration& iteration, mlir::Block& block) {
  hlo::HloBuilder& b = site.b;
  const Value index = block.getArgument(0);
  const Values state(block.getArguments().drop_front(kCounters));
  Lowered next = Step(site, iteration, index, state);
  if (failed(next)) return next;
  for (const auto [before, after] : llvm::zip_first(state, llvm::drop_begin(*next))) {
    if (before.getType() == after.getType()) continue;
    return b.emitError() << "its state changes from " << hlo::FormatType(before.getType()) << " to "
                         << hlo::FormatType(after.getType());
  }
  const FailureOr<int64_t> rows =
      iteration.num_rows > 0 ? KnownRows(site, iteration, next->front()) : int64_t{0};
  if (failed(rows)) return mlir::failure();
  for (Value& row : llvm::MutableArrayRef(*next).take_back(iteration.num_rows)) {
    const Dims shape = hlo::Join(Dims{*rows}, ShapeOf(row));
    if (failed(site.CheckShape(shape))) return mlir::failure();
    const Value stack = block.addArgument(hlo::TensorTypeOf(row).clone(shape), b.getLoc());
    row = *rows == 0 ? stack
                     : b.DynamicUpdateSliceInDim(stack, hlo::InsertDimension(b, row, 0), 0, index);
  }
  next->insert(next->begin(), b.Add(index, b.I64(1)));
  return next;
}

Values BuildWhile(const Site& site, const Iteration& iteration, Values initial, Trial& body) {
  hlo::HloBuilder& b = site.b;
  const llvm::SmallVector<mlir::Type> types(body.result_types());
  for (const mlir::Type stack : llvm::drop_begin(types, initial.size())) {
    initial.push_back(b.Splat(mlir::cast<mlir::RankedTensorType>(stack), 0));
  }
  auto loop = b.create<hlo::WhileOp>(types, initial);
  b.BuildRegion(loop.getCond(), types, [&](ValueRange state) {
    return Values{b.And(b.Lt(state[0], iteration.trips), state[1])};
  });
  body.MoveInto(loop.getBody());
  return loop.getResults().drop_front(kCounters);
}

Lowered Unroll(const Site& site, const Iteration& iteration, llvm::StringRef obstacle) {
  const FailureOr<int64_t> trips = site.KnownPath(iteration.trips, "M", obstacle);
  if (failed(trips)) return mlir::failure();
  Value condition = iteration.condition;
  Values outputs = iteration.state;
  std::vector<Values> stacks(iteration.num_rows);
  for (int64_t index = 0; index < *trips; ++index) {
    const FailureOr<int64_t> goes_on = site.KnownPath(condition, "cond", obstacle);
    if (failed(goes_on)) return mlir::failure();
    if (*goes_on == 0) break;
    if (index == kMaxUnrolledSteps) return TooManySteps(site, obstacle);
    const Lowered next = Step(site, iteration, site.b.I64(index), outputs);
    if (failed(next)) return mlir::failure();
    condition = next->front();
    outputs = ValueRange(*next).slice(1, outputs.size());
    for (auto [stack, row] : llvm::zip_equal(stacks, ValueRange(*next).take_back(stacks.size()))) {
      stack.push_back(row);
    }
  }
  for (const Values& rows : stacks) {
    const FailureOr<Value> stacked = Stack(site, rows, 0);
    if (failed(stacked)) return mlir::failure();
    outputs.push_back(*stacked);
  }
  return outputs;
}

}  // namespace

Lowered Iterate(const Site& site, const Iteration& iteration) {
  if (!llvm::all_of(ValueRange(iteration.state).getTypes(),
                    llvm::IsaPred<mlir::RankedTensorType>)) {
    return Unroll(site, iteration, "its state holds a sequence or an empty optional");
  }
  Values initial = {site.b.I64(0), iteration.condition};
  initial.append(iteration.state);
  Trial body(site.b, ValueRange(initial),
             [&](mlir::Block& block) { return BuildBody(site, iteration, block); });
  if (!body.obstacle().empty()) return Unroll(site, iteration, body.obstacle());
  return BuildWhile(site, iteration, initial, body);
}

}  // namespace graphcc::onnx
