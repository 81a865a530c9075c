// Branches, loops and overrides. A branch or loop gets a backward twin, which also carries the
// cotangents of the values that it captures, and adds to them in place.

#include "hlo/transforms/gradient/markers.h"
#include "hlo/transforms/gradient/rules.h"
#include "hlo/transforms/gradient/trip_count.h"
#include "llvm/ADT/SetVector.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

namespace graphcc::hlo::gradient {
namespace {

using mlir::ValueRange;

Values ActiveCaptures(const Site& site) {
  llvm::SetVector<Value> captures;
  mlir::getUsedValuesDefinedAbove(site.op->getRegions(), captures);
  return llvm::filter_to_vector(captures, [&](Value x) { return site.Wants(x); });
}

Values TakeAll(Cotangents& cotangents, ValueRange values) {
  return llvm::map_to_vector(values, [&](Value x) { return cotangents.TakeOrZeros(x); });
}

// Terms may be null.
void AddAll(const Site& site, Cotangents& cotangents, llvm::ArrayRef<Value> values,
            llvm::ArrayRef<Value> terms) {
  for (auto [x, term] : llvm::zip_equal(values, terms)) {
    if (term && site.Wants(x)) cotangents.Add(x, term);
  }
}

mlir::LogicalResult OfCase(const Site& site, CaseOp op) {
  const Values captures = ActiveCaptures(site);
  const Values sums =
      llvm::map_to_vector(captures, [&](Value x) { return site.cotangents.Take(x); });
  auto twin =
      site.b.create<CaseOp>(ValueRange(captures).getTypes(), op.getIndex(), op.getNumRegions());
  for (auto [forward, backward] : llvm::zip_equal(op.getBranches(), twin.getBranches())) {
    mlir::LogicalResult status = mlir::success();
    site.b.BuildRegion(backward, {}, [&](ValueRange) {
      Cotangents inner(site.b);
      AddAll(site, inner, captures, sums);
      AddAll(site, inner, Values(Returned(forward)), site.incoming);
      status = site.sweep.Run(forward.front(), inner);
      return TakeAll(inner, captures);
    });
    if (failed(status)) return status;
  }
  AddAll(site, site.cotangents, captures, Values(twin.getResults()));
  site.sweep.twins().push_back({op, twin});
  return mlir::success();
}

// The write that fills `state` one row in each step, if the loop does nothing else with it and its
// first value has no cotangent. The state's cotangent then need not be carried or cleared.
DynamicUpdateSliceOp AsScanOutput(const Site& site, WhileOp loop, mlir::BlockArgument state,
                                  int64_t steps) {
  const unsigned number = state.getArgNumber();
  auto write = Returned(loop.getBody())[number].getDefiningOp<DynamicUpdateSliceOp>();
  if (!write || write.getOperand() != state || !state.hasOneUse() || !write->hasOneUse() ||
      site.Wants(loop->getOperand(number))) {
    return nullptr;
  }
  for (auto [start, rows, size] :
       llvm::zip_equal(write.getStartIndices(), ShapeOf(write.getUpdate()), ShapeOf(state))) {
    if (rows == 1 && size >= steps && CountsSteps(loop, start, steps)) return write;
  }
  return nullptr;
}

mlir::LogicalResult OfWhile(const Site& site, WhileOp loop) {
  const std::optional<int64_t> steps = TripCount(loop);
  if (!steps) {
    return site.Refuse("the number of its steps is not known at compile time",
                       "loop a fixed number of times and select the steps that count, or bind the "
                       "input that gives the number with --constant");
  }
  if (*steps == 0) {
    AddAll(site, site.cotangents, Values(loop->getOperands()), site.incoming);
    return mlir::success();
  }

  // Each value that the twin carries a cotangent for: before the loop, and at either end of a step.
  Values before = ActiveCaptures(site);
  Values at_start = before;
  Values at_end = before;
  Values initial = TakeAll(site.cotangents, before);
  Values outputs(loop.getNumResults());
  for (const mlir::BlockArgument state : loop.getBody().getArguments()) {
    const unsigned i = state.getArgNumber();
    if (!site.Wants(state) && !site.Wants(loop.getResult(i))) continue;
    if (AsScanOutput(site, loop, state, *steps)) {
      outputs[i] = site.incoming[i];
      continue;
    }
    before.push_back(loop->getOperand(i));
    at_start.push_back(state);
    at_end.push_back(Returned(loop.getBody())[i]);
    initial.push_back(site.Incoming(i).value());
  }

  mlir::LogicalResult status = mlir::success();
  mlir::Operation* twin = nullptr;
  const Values results = site.b.For(*steps, initial, [&](Value step, ValueRange carried) {
    twin = step.getParentRegion()->getParentOp();
    Cotangents inner(site.b);
    AddAll(site, inner, at_end, Values(carried));
    AddAll(site, inner, Values(Returned(loop.getBody())), outputs);
    status = site.sweep.Run(loop.getBody().front(), inner);
    return TakeAll(inner, at_start);
  });
  AddAll(site, site.cotangents, before, results);
  site.sweep.twins().push_back({loop, twin, *steps});
  return status;
}

// A function may leave out the captures, and may give anything for an input without a cotangent.
mlir::LogicalResult CheckOverride(const Site& site, GradientOverride marker, ValueRange arguments) {
  const auto refuse = [&](llvm::StringRef verb, mlir::TypeRange actual, mlir::TypeRange expected) {
    return site.Refuse("the function for the override '" + marker.name + "' " + verb + " " +
                           FormatTypes(actual) + " instead of " + FormatTypes(expected),
                       "it takes the node's inputs and its outputs' cotangents, and returns its "
                       "inputs' cotangents");
  };
  const mlir::TypeRange taken = marker.function.getArgumentTypes();
  if (!llvm::equal(taken, arguments.getTypes()) &&
      !llvm::equal(taken, arguments.drop_back(marker.captures.size()).getTypes())) {
    return refuse("takes", taken, arguments.getTypes());
  }
  const mlir::TypeRange returned = marker.function.getResultTypes();
  const auto fits = [&](Value x, mlir::Type type) { return !site.Wants(x) || x.getType() == type; };
  if (llvm::all_of_zip(marker.inputs, returned, fits)) return mlir::success();
  return refuse("returns", returned, marker.inputs.getTypes());
}

mlir::LogicalResult OfCustomCall(const Site& site, CustomCallOp call) {
  std::optional<GradientOverride> marker = ReadOverride(call);
  if (!marker) return site.Refuse("it has no gradient");
  if (!marker->function) {
    return site.Refuse("the gradient override '" + marker->name + "' has no function",
                       ("add --gradient " + marker->name + "=FILE").str());
  }
  Values arguments(marker->inputs);
  for (unsigned i = 0; i < call.getNumResults(); ++i) arguments.push_back(site.Incoming(i).value());
  llvm::append_range(arguments, marker->captures);
  if (failed(CheckOverride(site, *marker, arguments))) return mlir::failure();

  mlir::IRMapping copies;
  copies.map(marker->function.getArguments(), arguments);
  for (mlir::Operation& op : marker->function.front().without_terminator())
    site.b.clone(op, copies);
  for (auto [x, term] : llvm::zip_equal(marker->inputs, Returned(marker->function.getBody()))) {
    if (site.Wants(x)) site.cotangents.Add(x, copies.lookup(term));
  }
  return mlir::success();
}

constexpr Rule kRules[] = {kRule<CaseOp, OfCase>, kRule<CustomCallOp, OfCustomCall>,
                           kRule<WhileOp, OfWhile>};

}  // namespace

llvm::ArrayRef<Rule> ControlRules() { return kRules; }

}  // namespace graphcc::hlo::gradient
