// While. TensorFlow passes everything through a loop: weights, handles, and the sizes that shapes
// depend on. So the body is first lowered as if nothing changed, and again with each value that did
// change as an argument, until that settles. A loop whose shapes change is unrolled.

#include <optional>

#include "compiler/frontends/lowering/trial.h"
#include "compiler/frontends/tensorflow/lowering/compounds.h"
#include "compiler/frontends/tensorflow/lowering/control/effects.h"
#include "compiler/frontends/tensorflow/lowering/control/families.h"
#include "compiler/frontends/tensorflow/lowering/control/state.h"
#include "llvm/ADT/BitVector.h"

namespace graphcc::tf {
namespace {

using lowering::kMaxUnrolledSteps;
using lowering::Trial;

// Whether to take another step, with the cells as they are.
FailureOr<Value> Test(const Site& site, mlir::ValueRange values) {
  const Lowered results = site.importer.Call(site, site.String("cond"), values);
  if (failed(results)) return mlir::failure();
  if (results->size() != 1) return site.Error() << "has " << results->size() << " conditions";
  return site.AsScalar(results->front(), site.b.getI1Type(), "cond");
}

class LoopBuilder {
 public:
  LoopBuilder(const Site& site, mlir::ValueRange values)
      : site_(site),
        b_(site.b),
        cell_count_(site.importer.cells.size()),
        start_(PackState(site, values, cell_count_)) {}

  // Nothing, and an obstacle, if there can be no loop op.
  std::optional<Values> Build() {
    const Value is_running = site_.importer.IsRunning();
    Restart(start_.getType());
    std::optional<Trial> body;
    do {
      is_settled_ = true;
      body.emplace(b_, mlir::ValueRange(Varying(leaves_)),
                   [&](mlir::Block& block) { return LowerBody(block); });
      if (!body->obstacle().empty()) return GiveUp(body->obstacle());
      if (next_type_ != type_) Restart(next_type_);
    } while (!is_settled_);

    const Values initial = Varying(leaves_);
    Trial test(b_, mlir::ValueRange(initial),
               [&](mlir::Block& block) { return LowerTest(block, is_running); });
    if (!test.obstacle().empty()) return GiveUp(test.obstacle());
    auto loop = b_.create<hlo::WhileOp>(mlir::ValueRange(initial).getTypes(), initial);
    test.MoveInto(loop.getCond());
    body->MoveInto(loop.getBody());
    EvictCompounds(loop);
    site_.importer.has_built_loops = true;
    return UnpackState(site_, StateWith(loop.getResults()), cell_count_);
  }

  const std::string& obstacle() const { return obstacle_; }

 private:
  std::nullopt_t GiveUp(const std::string& obstacle) {
    obstacle_ = obstacle;
    UnpackState(site_, start_, cell_count_);
    return std::nullopt;
  }

  void Restart(mlir::Type type) {
    type_ = type;
    leaves_ = LeavesOf(FillBlanks(b_, start_, type));
    varies_ = llvm::BitVector(leaves_.size());
    is_settled_ = false;
  }

  Values Varying(const Values& leaves) const {
    return Values(llvm::map_range(varies_.set_bits(), [&](unsigned i) { return leaves[i]; }));
  }

  Value StateWith(mlir::ValueRange varying) const {
    Values leaves = leaves_;
    for (const auto [i, value] : llvm::zip_equal(varies_.set_bits(), varying)) leaves[i] = value;
    return FromLeaves(b_, type_, leaves);
  }

  Lowered LowerBody(mlir::Block& block) {
    const FailureOr<Value> next =
        CallOnState(site_, site_.String("body"), StateWith(block.getArguments()), cell_count_);
    if (failed(next)) return mlir::failure();
    next_type_ = Unify(type_, next->getType());
    if (!next_type_) {
      return b_.emitError("its state is both " + DescribeDifference(type_, next->getType()));
    }
    if (next_type_ != type_) return Values();
    const Values leaves = LeavesOf(FillBlanks(b_, *next, type_));
    for (auto [i, before, after] : llvm::enumerate(leaves_, leaves)) {
      if (varies_[i] || AreSame(site_, before, after)) continue;
      if (before.getType().isIndex()) return b_.emitError("it exchanges one resource for another");
      varies_.set(i);
      is_settled_ = false;
    }
    return Varying(leaves);
  }

  Lowered LowerTest(mlir::Block& block, Value is_running) const {
    const Values values = UnpackState(site_, StateWith(block.getArguments()), cell_count_);
    const Values cells = site_.importer.cells;
    const FailureOr<Value> goes_on = Test(site_, values);
    if (failed(goes_on)) return mlir::failure();
    if (!std::equal(cells.begin(), cells.end(), site_.importer.cells.begin())) {
      return b_.emitError("its condition writes a variable");
    }
    return is_running ? b_.And(is_running, *goes_on) : *goes_on;
  }

  const Site& site_;
  hlo::HloBuilder& b_;
  const size_t cell_count_;
  const Value start_;
  mlir::Type type_;
  mlir::Type next_type_;
  Values leaves_;
  llvm::BitVector varies_;
  bool is_settled_ = false;
  std::string obstacle_;
};

mlir::LogicalResult Step(const Site& site, Values& values) {
  Lowered next = site.importer.Call(site, site.String("body"), values);
  if (failed(next)) return mlir::failure();
  values = std::move(*next);
  return mlir::success();
}

Lowered Unroll(const Site& site, Values values, llvm::StringRef obstacle) {
  for (int64_t steps = 0; steps <= kMaxUnrolledSteps; ++steps) {
    const FailureOr<Value> test = Test(site, values);
    if (failed(test)) return mlir::failure();
    const FailureOr<int64_t> goes_on = site.KnownPath(*test, "cond", obstacle);
    if (failed(goes_on)) return mlir::failure();
    if (*goes_on == 0) return values;
    if (failed(Step(site, values))) return mlir::failure();
  }
  return TooManySteps(site, obstacle);
}

Lowered LowerWhile(const Site& site) {
  Values values = site.inputs;
  for (int64_t steps = 0; site.importer.prefers_unrolling && steps < kMaxUnrolledSteps; ++steps) {
    const Values cells = site.importer.cells;
    const EffectsSince effects(site.b);
    const FailureOr<Value> test = Test(site, values);
    if (failed(test)) return mlir::failure();
    const std::optional<hlo::Literal> goes_on = site.Find(*test);
    if (!goes_on) {
      site.importer.cells = cells;
      effects.Forget();
      break;
    }
    if (IntsOf(*goes_on)[0] == 0) return values;
    if (failed(Step(site, values))) return mlir::failure();
  }
  LoopBuilder builder(site, values);
  if (std::optional<Values> results = builder.Build()) return *results;
  return Unroll(site, values, builder.obstacle());
}

constexpr Lowering kLowerings[] = {
    {"While", "?*", LowerWhile},
    {"StatelessWhile", "?*", LowerWhile},
};

}  // namespace

llvm::ArrayRef<Lowering> LoopLowerings() { return kLowerings; }

}  // namespace graphcc::tf
