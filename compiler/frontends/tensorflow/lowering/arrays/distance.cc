// A distance is kept as a sum of multiples of elements. The element that was computed last is
// replaced by its definition, again and again: nothing earlier could cancel it.

#include "compiler/frontends/tensorflow/lowering/arrays/distance.h"

namespace graphcc::tf {
namespace {

constexpr int kMaxSteps = 64;

// Factors and constants are unsigned, so that they wrap around.
struct Term {
  Value tensor;
  int64_t index;
  uint64_t factor;
};

// Both are visible where the builder points.
bool IsEarlier(const Term& x, const Term& y) {
  Value first = x.tensor;
  Value second = y.tensor;
  if (first.getParentBlock() != second.getParentBlock()) {
    return first.getParentRegion()->isProperAncestor(second.getParentRegion());
  }
  if (second.getDefiningOp() == nullptr) return false;
  return first.getDefiningOp() == nullptr ||
         first.getDefiningOp()->isBeforeInBlock(second.getDefiningOp());
}

bool HoldsIndices(Value x) {
  return hlo::IsSignedInteger(ElementTypeOf(x)) && hlo::BitWidth(ElementTypeOf(x)) >= 32;
}

class Sum {
 public:
  explicit Sum(const Site& site) : site_(site) {}

  void Add(Value tensor, int64_t index, uint64_t factor) {
    if (const std::optional<hlo::Literal> known = site_.Find(tensor)) {
      constant_ += factor * IntsOf(*known)[index];
      return;
    }
    auto* same = llvm::find_if(
        terms_, [&](const Term& term) { return term.tensor == tensor && term.index == index; });
    if (same == terms_.end()) same = &terms_.emplace_back(Term{tensor, index, 0});
    same->factor += factor;
    if (same->factor == 0) terms_.erase(same);
  }

  std::optional<int64_t> Solve() {
    for (int step = 0; step < kMaxSteps; ++step) {
      if (terms_.empty()) return static_cast<int64_t>(constant_);
      auto* last = llvm::max_element(terms_, IsEarlier);
      const Term term = *last;
      terms_.erase(last);
      mlir::Operation* op = term.tensor.getDefiningOp();
      if (op == nullptr || !HoldsIndices(term.tensor)) break;
      if (!AddMoved(op, term) && !AddComputed(op, term)) break;
    }
    return std::nullopt;
  }

 private:
  // These two add the definition of a term, if `op` is of their kind.

  bool AddMoved(mlir::Operation* op, Term term) {
    const bool is_vector = RankOf(term.tensor) == 1;
    if (mlir::isa<hlo::ReshapeOp, hlo::ConvertOp>(op) && HoldsIndices(op->getOperand(0))) {
      Add(op->getOperand(0), term.index, term.factor);
    } else if (mlir::isa<hlo::BroadcastInDimOp>(op) && is_vector) {
      Add(op->getOperand(0), term.index % hlo::Product(ShapeOf(op->getOperand(0))), term.factor);
    } else if (auto slice = mlir::dyn_cast<hlo::SliceOp>(op); slice && is_vector) {
      Add(op->getOperand(0), slice.getStartIndices()[0] + term.index * slice.getStrides()[0],
          term.factor);
    } else if (mlir::isa<hlo::ConcatenateOp>(op) && is_vector) {
      auto piece = op->operand_begin();
      for (; term.index >= ShapeOf(*piece)[0]; ++piece) term.index -= ShapeOf(*piece)[0];
      Add(*piece, term.index, term.factor);
    } else {
      return false;
    }
    return true;
  }

  bool AddComputed(mlir::Operation* op, const Term& term) {
    if (mlir::isa<hlo::AddOp, hlo::SubtractOp>(op)) {
      Add(op->getOperand(0), term.index, term.factor);
      Add(op->getOperand(1), term.index, mlir::isa<hlo::AddOp>(op) ? term.factor : -term.factor);
      return true;
    }
    if (mlir::isa<hlo::NegOp>(op)) {
      Add(op->getOperand(0), term.index, -term.factor);
      return true;
    }
    for (int side = 0; side < 2 && mlir::isa<hlo::MulOp>(op); ++side) {
      if (const std::optional<hlo::Literal> scale = site_.Find(op->getOperand(side))) {
        Add(op->getOperand(1 - side), term.index, term.factor * IntsOf(*scale)[term.index]);
        return true;
      }
    }
    return false;
  }

  const Site& site_;
  llvm::SmallVector<Term> terms_;
  uint64_t constant_ = 0;
};

}  // namespace

std::optional<int64_t> FindDistance(const Site& site, Value from, Value to, int64_t index) {
  Sum sum(site);
  sum.Add(to, index, 1);
  if (from) sum.Add(from, index, -uint64_t{1});
  return sum.Solve();
}

}  // namespace graphcc::tf
