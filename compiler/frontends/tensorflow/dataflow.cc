#include "compiler/frontends/tensorflow/dataflow.h"

#include "compiler/frontends/tensorflow/lowering/compounds.h"

namespace graphcc::tf {
namespace {

Guard GuardFor(const Site& site, Value predicate, bool value) {
  const std::optional<hlo::Literal> known = site.Find(predicate);
  if (!known) return Guard::When(predicate, value);
  return (IntsOf(*known)[0] != 0) == value ? Guard() : Guard::Never();
}

}  // namespace

FailureOr<llvm::SmallVector<Guard>> SwitchGuards(const Site& site) {
  const FailureOr<Value> choice = site.ScalarInput(1);
  if (failed(choice)) return mlir::failure();
  llvm::SmallVector<Guard> guards;
  if (hlo::IsBoolean(ElementTypeOf(*choice))) {
    return llvm::SmallVector<Guard>{GuardFor(site, *choice, false), GuardFor(site, *choice, true)};
  }
  Guard otherwise;
  for (int64_t i = 0; i + 1 < site.Int("num_outs"); ++i) {
    const Value is_chosen = site.b.Eq(*choice, site.b.IntLike(*choice, i));
    guards.push_back(GuardFor(site, is_chosen, true));
    otherwise = otherwise.And(GuardFor(site, is_chosen, false));
  }
  guards.push_back(otherwise);
  return guards;
}

Lowered Merge(const Site& site, llvm::ArrayRef<Guard> guards) {
  hlo::HloBuilder& b = site.b;
  Value merged;
  for (auto [i, input, guard] : llvm::enumerate(site.inputs, guards)) {
    if (guard.is_never()) continue;
    const Value candidate = Compound(b, {input, b.I32(static_cast<int32_t>(i))});
    if (!merged || guard.is_always()) {
      merged = candidate;
    } else if (const Value selected = SelectParts(b, guard.Build(b), candidate, merged)) {
      merged = selected;
    } else {
      const FailureOr<int64_t> is_alive =
          site.KnownPath(guard.Build(b), "pred",
                         "it merges " + DescribeType(PartsOf(merged)[0].getType()) + " and " +
                             DescribeType(input.getType()));
      if (failed(is_alive)) return mlir::failure();
      if (*is_alive != 0) merged = candidate;
    }
  }
  return Values(PartsOf(merged));
}

mlir::LogicalResult GuardWrites(const Site& site, const Guard& guard, const Values& before) {
  for (auto [old, cell] : llvm::zip_first(before, site.importer.cells)) {
    if (cell == old) continue;
    const Value runs = guard.Build(site.b);
    if (const Value guarded = SelectParts(site.b, runs, cell, old)) {
      cell = guarded;
      continue;
    }
    const FailureOr<int64_t> is_alive =
        site.KnownPath(runs, "pred", "it changes a shape in one branch only");
    if (failed(is_alive)) return mlir::failure();
    if (*is_alive == 0) cell = old;
  }
  return mlir::success();
}

}  // namespace graphcc::tf
