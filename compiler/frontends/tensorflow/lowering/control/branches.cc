// If and Case. Only what differs between the branches becomes a result of the op, so that handles
// and known values stay what they are.

#include <list>

#include "compiler/frontends/lowering/trial.h"
#include "compiler/frontends/tensorflow/lowering/compounds.h"
#include "compiler/frontends/tensorflow/lowering/control/families.h"
#include "compiler/frontends/tensorflow/lowering/control/state.h"
#include "hlo/literal/constants.h"

namespace graphcc::tf {
namespace {

using lowering::Trial;

class Branches {
 public:
  Branches(const Site& site, Value index, llvm::ArrayRef<std::string> functions)
      : site_(site), b_(site.b), index_(index), functions_(functions) {}

  Lowered Lower() {
    if (const auto known = site_.Find(index_)) return Take(IntsOf(*known)[0]);
    const size_t cell_count = site_.importer.cells.size();
    const Value state = PackState(site_, Arguments(), cell_count);
    for (const std::string& function : functions_) {
      trials_.emplace_back(b_, mlir::TypeRange(), [&](mlir::Block&) -> Lowered {
        return CallOnState(site_, function, state, cell_count);
      });
    }
    const std::string obstacle = CollectLeaves();
    if (obstacle.empty()) return UnpackState(site_, Build(), cell_count);
    UnpackState(site_, state, cell_count);
    const FailureOr<int64_t> known = site_.KnownPath(index_, "cond", obstacle);
    if (failed(known)) return mlir::failure();
    return Take(*known);
  }

 private:
  mlir::ValueRange Arguments() const { return mlir::ValueRange(site_.inputs).drop_front(); }

  Lowered Take(int64_t index) const {
    const bool is_listed = index >= 0 && index < std::ssize(functions_);
    return site_.importer.Call(site_, is_listed ? functions_[index] : functions_.back(),
                               Arguments());
  }

  // Gives why the branches cannot be those of one op, or nothing.
  std::string CollectLeaves() {
    for (const Trial& trial : trials_) {
      if (!trial.obstacle().empty()) return trial.obstacle();
      const mlir::Type own = trial.result_types()[0];
      const mlir::Type unified = type_ ? Unify(type_, own) : own;
      if (!unified) return "its branches give " + DescribeDifference(type_, own);
      type_ = unified;
    }
    const mlir::OpBuilder::InsertionGuard guard(b_);
    for (const Trial& trial : trials_) {
      b_.setInsertionPoint(trial.terminator());
      leaves_.push_back(LeavesOf(FillBlanks(b_, trial.results()[0], type_)));
      for (const auto [leaf, first] : llvm::zip_equal(leaves_.back(), leaves_.front())) {
        if (leaf.getType().isIndex() && leaf != first)
          return "its branches give different resources";
      }
    }
    return "";
  }

  // What all branches give at `position`, as a value outside them. Null if they differ.
  Value CommonLeaf(size_t position) const {
    Value first = leaves_.front()[position];
    const auto is_same = [&](const Values& leaves) {
      return AreSame(site_, first, leaves[position]);
    };
    if (!llvm::all_of(leaves_, is_same)) return nullptr;
    if (first.getParentBlock() != trials_.front().terminator()->getBlock()) return first;
    const std::optional<hlo::Literal> known = site_.Find(first);
    return known ? hlo::CreateConstant(b_, b_.getLoc(), *known) : nullptr;
  }

  Value Build() {
    Values merged;
    for (size_t i = 0; i < leaves_.front().size(); ++i) merged.push_back(CommonLeaf(i));
    for (auto [trial, leaves] : llvm::zip_equal(trials_, leaves_)) {
      Values differing;
      for (const auto [common, leaf] : llvm::zip_equal(merged, leaves)) {
        if (!common) differing.push_back(leaf);
      }
      trial.terminator()->setOperands(differing);
    }
    auto op = b_.create<hlo::CaseOp>(trials_.front().result_types(), index_, trials_.size());
    for (auto [trial, region] : llvm::zip_equal(trials_, op.getBranches())) trial.MoveInto(region);
    EvictCompounds(op);
    unsigned next = 0;
    for (Value& leaf : merged) {
      if (!leaf) leaf = op.getResult(next++);
    }
    return FromLeaves(b_, type_, merged);
  }

  const Site& site_;
  hlo::HloBuilder& b_;
  Value index_;
  llvm::ArrayRef<std::string> functions_;
  std::list<Trial> trials_;
  mlir::Type type_;
  std::vector<Values> leaves_;
};

// A scalar is true if it is not zero, and any other tensor if it has elements.
Lowered LowerIf(const Site& site) {
  hlo::HloBuilder& b = site.b;
  Value condition = site.inputs[0];
  if (RankOf(condition) > 0) {
    condition = b.Scalar(b.getI1Type(), hlo::CountElements(condition) > 0 ? 1 : 0);
  } else if (!hlo::IsBoolean(ElementTypeOf(condition))) {
    condition = b.Ne(condition, b.ZerosLike(condition));
  }
  const Strings functions = {site.String("else_branch"), site.String("then_branch")};
  return Branches(site, b.Convert(condition, b.getI32Type()), functions).Lower();
}

Lowered LowerCase(const Site& site) {
  const Strings functions = site.StringList("branches");
  if (functions.empty()) return site.Error() << "has no branches";
  const FailureOr<Value> index = site.AsScalar(site.inputs[0], site.b.getI32Type(), "branch_index");
  if (failed(index)) return mlir::failure();
  return Branches(site, *index, functions).Lower();
}

constexpr Lowering kLowerings[] = {
    {"Case", "i?*", LowerCase},
    {"StatelessCase", "i?*", LowerCase},
    {"If", "a?*", LowerIf},
    {"StatelessIf", "a?*", LowerIf},
};

}  // namespace

llvm::ArrayRef<Lowering> BranchLowerings() { return kLowerings; }

}  // namespace graphcc::tf
