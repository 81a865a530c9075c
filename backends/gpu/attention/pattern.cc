// Frontends scatter reshapes, transposes and broadcasts through attention in many ways. So no shape
// is compared here. Instead one weight, at unknown coordinates, is traced back through the ops:
//
//   weight[h, q, k] = e[h, q, k] / sum(e[h, q, :])
//   e[h, q, k]      = exp(logit[h, q, k] - max(logit[h, q, :]))
//
// It is attention if both reductions prove to run along k, and the logit comes from one element of
// a product whose one factor does not vary with k, and whose other does not vary with q.

#include <cmath>
#include <set>

#include "backends/common/elementwise/elementwise_emitter.h"
#include "backends/gpu/attention/attention.h"
#include "hlo/analysis/index_maps.h"
#include "hlo/literal/constants.h"

namespace graphcc::gpu {
namespace {

using hlo::Coordinates;
using hlo::Index;
using mlir::Operation;
using mlir::Value;
using Indices = llvm::ArrayRef<Index>;

// How many elements are looked at in the search for the first product.
constexpr size_t kMaxSearched = 64;

// One element of a tensor, and the way to it from the weights.
struct Term {
  Index Offset() const { return Linearize(at, hlo::ShapeOf(value)); }
  bool operator==(const Term& other) const {
    return value == other.value && Offset() == other.Offset();
  }

  Value value;
  Coordinates at;
  Attention::Path path;
};

Term OperandOf(Term term, unsigned number) {
  Operation* op = term.value.getDefiningOp();
  term.value = op->getOperand(number);
  if (hlo::IsRearrangement(op)) {
    term.at = hlo::SourceCoordinates(op, term.at);
    term.path.push_back(op);
  } else {
    term.at = hlo::ElementwiseCoordinates(term.value, term.at);
  }
  return term;
}

bool IsSplat(Value x, double expected) {
  auto value = mlir::dyn_cast_if_present<mlir::FloatAttr>(hlo::SplatValue(x));
  return value && value.getValueAsDouble() == expected;
}

bool Varies(Indices indices, Indices variables) {
  const auto varies = [&](const Index::Term& term) {
    return term.atom->kind == Index::Atom::Kind::kVariable
               ? llvm::is_contained(variables, Index({term.atom, 1}))
               : Varies(term.atom->dividend, variables);
  };
  return llvm::any_of(indices, [&](const Index& i) { return llvm::any_of(i.terms(), varies); });
}

class Matcher {
 public:
  Matcher(hlo::DotGeneralOp mix, bool are_weights_left) {
    found_.mix = mix;
    found_.weight = Factor::Of(mix, are_weights_left);
    found_.value = Factor::Of(mix, !are_weights_left);
  }

  std::optional<Attention> Run() {
    const Factor& weight = found_.weight;
    hlo::Unknowns unknowns;
    const Coordinates head = unknowns.Inside(weight.Sizes(weight.batch));
    query_ = unknowns.Inside(weight.Sizes(weight.free));
    key_ = unknowns.Below(found_.keys());
    const std::optional<Term> power =
        Numerator(SkipGuard(Rounded({weight.value, weight.At(head, query_, key_), {}})));
    const std::optional<Term> logit = power ? LogitOf(*power) : std::nullopt;
    if (!logit) return std::nullopt;
    found_.logits = logit->value;
    found_.to_logits = logit->path;
    const std::vector<Term> products = ProductsBehind(*logit);
    for (const Term& product : products) {
      const auto is_same_dot = [&](const Term& other) { return other.value == product.value; };
      if (llvm::count_if(products, is_same_dot) == 1 && TakeAsScores(product) && CollectOps()) {
        return found_;
      }
    }
    return std::nullopt;
  }

 private:
  template <typename Op>
  Op As(const Term& term) {
    auto op = term.value.getDefiningOp<Op>();
    if (op) traced_.insert(op);
    return op;
  }

  Term Skip(Term term, bool (*is_skipped_convert)(Operation*)) {
    for (Operation* op = term.value.getDefiningOp();
         op != nullptr && (hlo::IsRearrangement(op) || is_skipped_convert(op));
         op = term.value.getDefiningOp()) {
      traced_.insert(op);
      term = OperandOf(std::move(term), 0);
    }
    return term;
  }
  Term Exact(Term term) { return Skip(std::move(term), IsFloatWidening); }
  Term Rounded(Term term) { return Skip(std::move(term), IsFloatConvert); }

  // select(x != x, 0, x)
  Term SkipGuard(Term term) {
    auto select = As<hlo::SelectOp>(term);
    if (!select || !IsSplat(select.getOnTrue(), 0)) return term;
    const Term test = Exact(OperandOf(term, 0));
    Term kept = Rounded(OperandOf(term, 2));
    auto compare = As<hlo::CompareOp>(test);
    found_.zeroes_nan = compare && compare.getLhs() == compare.getRhs() &&
                        compare.getComparisonDirection() == hlo::ComparisonDirection::NE &&
                        compare.getCompareType() != hlo::ComparisonType::TOTALORDER &&
                        Rounded(OperandOf(test, 0)) == kept;
    return found_.zeroes_nan ? kept : term;
  }

  // If `total` combines a row of keys, the element that it takes for this key.
  template <typename Reducer>
  std::optional<Term> TermOfTotal(const Term& total, double identity) {
    auto reduce = As<hlo::ReduceOp>(total);
    if (!reduce || !mlir::isa_and_present<Reducer>(hlo::MatchSimpleReducer(reduce.getBody())) ||
        !IsSplat(reduce.getInitValues().front(), identity) || Varies(total.at, key_)) {
      return std::nullopt;
    }
    const Value input = reduce.getInputs().front();
    const hlo::Dims sizes = hlo::SelectDimensions(hlo::ShapeOf(input), reduce.getDimensions());
    if (hlo::Product(sizes) != found_.keys()) return std::nullopt;
    return Term{input, hlo::ReducedCoordinates(reduce, total.at, Delinearize(key_, sizes)), {}};
  }

  // x / sum(x), or x * (1 / sum(x))
  std::optional<Term> Numerator(const Term& quotient) {
    if (!As<hlo::DivOp>(quotient) && !As<hlo::MulOp>(quotient)) return std::nullopt;
    Term divisor = Rounded(OperandOf(quotient, 1));
    if (As<hlo::MulOp>(quotient)) {
      auto reciprocal = As<hlo::DivOp>(divisor);
      if (!reciprocal || !IsSplat(reciprocal.getLhs(), 1)) return std::nullopt;
      divisor = Rounded(OperandOf(divisor, 1));
    }
    const Term numerator = Rounded(OperandOf(quotient, 0));
    const std::optional<Term> summed = TermOfTotal<hlo::AddOp>(divisor, 0);
    return summed && Rounded(*summed) == numerator ? std::optional(numerator) : std::nullopt;
  }

  // exp(x - max(x))
  std::optional<Term> LogitOf(const Term& power) {
    if (!As<hlo::ExpOp>(power)) return std::nullopt;
    const Term difference = Rounded(OperandOf(power, 0));
    if (!As<hlo::SubtractOp>(difference)) return std::nullopt;
    const Term logit = Exact(OperandOf(difference, 0));
    const std::optional<Term> compared =
        TermOfTotal<hlo::MaxOp>(Exact(OperandOf(difference, 1)), -INFINITY);
    return compared && Exact(*compared) == logit ? std::optional(logit) : std::nullopt;
  }

  // The distinct elements of dots as large as the weights that go into `logit`.
  std::vector<Term> ProductsBehind(const Term& logit) {
    const int64_t count = hlo::CountElements(found_.weight.value);
    std::vector<Term> products;
    std::set<std::pair<Operation*, Index>> searched;
    for (llvm::SmallVector<Term, 1> pending = {logit}; !pending.empty();) {
      const Term term = pending.pop_back_val();
      Operation* op = term.value.getDefiningOp();
      if (op == nullptr || hlo::CountElements(term.value) != count ||
          !searched.emplace(op, term.Offset()).second) {
        continue;
      }
      if (searched.size() > kMaxSearched) return {};
      if (mlir::isa<hlo::DotGeneralOp>(op)) products.push_back(term);
      if (!hlo::IsRearrangement(op) && !codegen::CanEmitElementwise(op)) continue;
      traced_.insert(op);
      for (unsigned i = op->getNumOperands(); i-- > 0;) pending.push_back(OperandOf(term, i));
    }
    return products;
  }

  bool TakeAsScores(const Term& product) {
    found_.scores = product.value.getDefiningOp<hlo::DotGeneralOp>();
    found_.to_scores = product.path;
    found_.query = Factor::Of(found_.scores, /*is_left=*/true);
    found_.key = Factor::Of(found_.scores, /*is_left=*/false);
    if (Varies(found_.query.FreePart(product.at), key_)) std::swap(found_.query, found_.key);
    const auto varies = [&](const Factor& factor, Indices variables) {
      return Varies(factor.BatchPart(product.at), variables) ||
             Varies(factor.FreePart(product.at), variables);
    };
    return hlo::ElementTypeOf(product.value).isF32() && !varies(found_.query, key_) &&
           !varies(found_.key, query_);
  }

  // Whether all that follows from the scores has been traced.
  bool CollectOps() {
    found_.ops.clear();
    found_.ops.insert(found_.scores);
    for (size_t i = 0; i < found_.ops.size(); ++i) {
      Operation* op = found_.ops[i];
      if (op->getBlock() != found_.mix->getBlock()) return false;
      for (Operation* user : op->getUsers()) {
        if (user == found_.mix) continue;
        if (!traced_.contains(user)) return false;
        found_.ops.insert(user);
      }
    }
    return !found_.ops.contains(found_.value.value.getDefiningOp());
  }

  Attention found_;
  Coordinates query_;
  Index key_;
  llvm::DenseSet<Operation*> traced_;
};

}  // namespace

std::optional<Attention> Attention::EndingIn(hlo::DotGeneralOp mix) {
  if (!hlo::ElementTypeOf(mix).isF32()) return std::nullopt;
  std::optional<Attention> found = Matcher(mix, /*are_weights_left=*/true).Run();
  return found ? found : Matcher(mix, /*are_weights_left=*/false).Run();
}

}  // namespace graphcc::gpu
