// If, Loop and Scan.

#include "compiler/frontends/lowering/trial.h"
#include "compiler/frontends/onnx/lowering/iteration.h"
#include "compiler/frontends/onnx/lowering/table.h"
#include "hlo/builder/slices.h"

namespace graphcc::onnx {
namespace {

using lowering::Trial;
using mlir::ValueRange;

Value True(hlo::HloBuilder& b) { return b.Scalar(b.getI1Type(), 1); }

// Why two branches cannot be those of one op, or empty.
std::string Obstacle(const Trial& first, const Trial& second) {
  if (!first.obstacle().empty()) return first.obstacle();
  if (!second.obstacle().empty()) return second.obstacle();
  for (const auto [one, other] : llvm::zip_equal(first.result_types(), second.result_types())) {
    if (!mlir::isa<mlir::RankedTensorType>(one) || !mlir::isa<mlir::RankedTensorType>(other)) {
      return "it passes on a sequence or an empty optional";
    }
    if (one == other) continue;
    return "its branches give " + hlo::FormatType(one) + " and " + hlo::FormatType(other);
  }
  return "";
}

Lowered LowerIf(const Site& site) {
  const FailureOr<Value> condition = site.ScalarInput(0);
  if (failed(condition) || failed(site.CheckGraph("then_branch", 0, site.outputs.size())) ||
      failed(site.CheckGraph("else_branch", 0, site.outputs.size()))) {
    return mlir::failure();
  }
  const auto lower_branch = [&](bool which) {
    return site.Graph(which ? "then_branch" : "else_branch").Lower({});
  };
  if (const auto known = site.Find(*condition)) return lower_branch(IntsOf(*known)[0] != 0);

  Trial on_true(site.b, {}, [&](mlir::Block&) { return lower_branch(true); });
  Trial on_false(site.b, {}, [&](mlir::Block&) { return lower_branch(false); });
  if (const std::string obstacle = Obstacle(on_true, on_false); !obstacle.empty()) {
    const FailureOr<int64_t> known = site.KnownPath(*condition, "cond", obstacle);
    if (failed(known)) return mlir::failure();
    return lower_branch(*known != 0);
  }
  auto op = site.b.create<hlo::IfOp>(on_true.result_types(), *condition);
  on_true.MoveInto(op.getTrueBranch());
  on_false.MoveInto(op.getFalseBranch());
  return Values(op.getResults());
}

// The body's condition counts even if the node has none, since exporters write `break` that way.
Lowered LowerLoop(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const Values state(llvm::drop_begin(site.inputs, 2));
  const size_t num_outputs = std::max(site.outputs.size(), state.size());
  const FailureOr<Value> trips = site.Input(0) ? site.ScalarInput(0) : b.I64(INT64_MAX);
  const FailureOr<Value> condition = site.Input(1) ? site.ScalarInput(1) : True(b);
  if (failed(trips) || failed(condition) ||
      failed(site.CheckGraph("body", site.inputs.size(), 1 + num_outputs))) {
    return mlir::failure();
  }
  const Subgraph& body = site.Graph("body");
  const auto step = [&](Value index, ValueRange current) {
    Values inputs = {index, True(b)};
    for (auto [i, input] : llvm::enumerate(inputs)) {
      if (body.DeclaredRank(i) == 1) input = b.Reshape(input, 1);
    }
    llvm::append_range(inputs, current);
    return body.Lower(inputs);
  };
  return Iterate(site, {*trips, *condition, state, num_outputs - state.size(), step});
}

// Runs `body` on the state and on each row of `arrays`, which have the same number of them.
Lowered ScanRows(const Site& site, ValueRange state, ValueRange arrays,
                 llvm::function_ref<Lowered(ValueRange)> body) {
  hlo::HloBuilder& b = site.b;
  for (const Value array : arrays) {
    if (RankOf(array) > 0 && ShapeOf(array)[0] == ShapeOf(arrays[0])[0]) continue;
    return site.Error() << "cannot scan " << hlo::FormatType(array.getType()) << " together with "
                        << hlo::FormatType(arrays[0].getType());
  }
  const int64_t length = ShapeOf(arrays[0])[0];
  const auto step = [&](Value index, ValueRange current) {
    Values inputs = current;
    for (const Value array : arrays) {
      const mlir::RankedTensorType row =
          hlo::TensorTypeOf(array).clone(ShapeOf(array).drop_front());
      inputs.push_back(length == 0
                           ? b.Splat(row, 0)
                           : b.Reshape(b.DynamicSliceInDim(array, 0, index, 1), row.getShape()));
    }
    Lowered outputs = body(inputs);
    if (succeeded(outputs)) outputs->insert(outputs->begin(), True(b));
    return outputs;
  };
  return Iterate(site, {b.I64(length), True(b), state, site.outputs.size() - state.size(), step});
}

enum class Towards : uint8_t { kRows, kModel };

// Moves the scanned axis of each array to the front, or back from there, and reverses it if the
// node says so.
mlir::LogicalResult Orient(const Site& site, llvm::MutableArrayRef<Value> arrays, Towards towards,
                           llvm::StringRef axes_name, llvm::StringRef directions_name) {
  hlo::HloBuilder& b = site.b;
  const Dims axes = site.Ints(axes_name, Dims(arrays.size()));
  const Dims directions = site.Ints(directions_name, Dims(arrays.size()));
  if (axes.size() != arrays.size() || directions.size() != arrays.size()) {
    return site.Error() << "needs " << arrays.size() << " entries in " << axes_name << " and in "
                        << directions_name;
  }
  for (auto [array, given, direction] : llvm::zip_equal(arrays, axes, directions)) {
    const FailureOr<int64_t> axis = site.Axis(given, RankOf(array));
    if (failed(axis)) return mlir::failure();
    if (direction != 0) array = b.Reverse(array, towards == Towards::kRows ? *axis : 0);
    array = towards == Towards::kRows ? hlo::MoveDimension(b, array, *axis, 0)
                                      : hlo::MoveDimension(b, array, 0, *axis);
  }
  return mlir::success();
}

Lowered ScanOnce(const Site& site, ValueRange inputs) {
  const int64_t num_arrays = site.Int("num_scan_inputs");
  const int64_t num_states = std::ssize(inputs) - std::max<int64_t>(num_arrays, 0);
  if (num_arrays < 1 || num_states < 0 || num_states > std::ssize(site.outputs)) {
    return site.Error() << "cannot scan " << num_arrays << " of its " << inputs.size()
                        << " inputs for " << site.outputs.size() << " outputs";
  }
  Values arrays = inputs.drop_front(num_states);
  if (failed(site.CheckGraph("body", inputs.size(), site.outputs.size())) ||
      failed(Orient(site, arrays, Towards::kRows, "scan_input_axes",
                    site.opset < 9 ? "directions" : "scan_input_directions"))) {
    return mlir::failure();
  }
  Lowered outputs = ScanRows(site, inputs.take_front(num_states), arrays,
                             [&](ValueRange row) { return site.Graph("body").Lower(row); });
  if (failed(outputs) ||
      failed(Orient(site, llvm::MutableArrayRef(*outputs).drop_front(num_states), Towards::kModel,
                    "scan_output_axes", "scan_output_directions"))) {
    return mlir::failure();
  }
  return outputs;
}

// In opset 8, everything has a leading batch axis.
Lowered LowerScan(const Site& site) {
  if (site.opset >= 9) return ScanOnce(site, site.inputs);
  if (site.Input(0)) return site.Error() << "has sequence_lens, which is not supported";
  return ScanRows(site, {}, ValueRange(site.inputs).drop_front(),
                  [&](ValueRange inputs) { return ScanOnce(site, inputs); });
}

constexpr Lowering kLowerings[] = {
    {"If", LowerIf},
    {"Loop", LowerLoop},
    {"Scan", LowerScan},
};

}  // namespace

llvm::ArrayRef<Lowering> ControlLowerings() { return kLowerings; }

}  // namespace graphcc::onnx
