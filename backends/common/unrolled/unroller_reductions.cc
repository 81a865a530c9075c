// Sums and other reductions. Each step combines one more term into all results at once.
//
// The order of the terms decides how long a result waits. Those that are ready last go last, as in
// back substitution. A few long sums of terms that are ready together become several chains, which
// may then be the lanes of a vector, and a tree joins those.

#include <algorithm>
#include <bit>

#include "backends/common/unrolled/unroller.h"

namespace graphcc::codegen {
namespace {

using hlo::Dims;
using hlo::DimsRef;
using hlo::ShapeOf;
using mlir::Value;

// This many independent results keep a processor busy.
constexpr int64_t kEnoughChains = 16;

// The nodes that one step brings to each result: one list, or two to multiply.
using Term = llvm::SmallVector<Nodes, 2>;

struct Reduction {
  const ScalarFunction& step;     // Of a total and a term.
  const ScalarFunction& combine;  // Of two totals.
  Dims shape;
};

// -1 for constants, which then fold into the initial value.
int64_t ReadyTime(const ScalarGraph& graph, const Term& term) {
  int64_t ready = -1;
  for (const Nodes& factor : term) {
    for (const NodeId id : factor) {
      if (!graph.IsConstant(id)) ready = std::max(ready, graph[id].ready);
    }
  }
  return ready;
}

// The lists side by side, along a new last dimension.
Nodes Interleave(llvm::ArrayRef<Term> terms, size_t factor) {
  Nodes nodes;
  for (size_t i = 0; i < terms.front()[factor].size(); ++i) {
    for (const Term& term : terms) nodes.push_back(term[factor][i]);
  }
  return nodes;
}

Nodes AddTerm(ScalarGraph& graph, const Reduction& reduction, Nodes totals, const Term& term) {
  llvm::SmallVector<Nodes> operands = {std::move(totals)};
  operands.append(term);
  return graph.Apply(reduction.step, reduction.shape, operands);
}

// The number of terms is a multiple of `chains`, which is a power of two.
Nodes ReduceInChains(ScalarGraph& graph, const Reduction& reduction, llvm::ArrayRef<Term> terms,
                     int64_t chains) {
  const auto widened = [&](int64_t width) { return hlo::Join(reduction.shape, Dims{width}); };
  Nodes totals;
  for (; !terms.empty(); terms = terms.drop_front(chains)) {
    Term term;
    for (size_t factor = 0; factor < terms.front().size(); ++factor) {
      term.push_back(Interleave(terms.take_front(chains), factor));
    }
    if (!totals.empty()) {
      totals = AddTerm(graph, {reduction.step, reduction.combine, widened(chains)}, totals, term);
    } else {
      const ScalarFunction* product = reduction.step.product;
      totals = product ? graph.Apply(*product, widened(chains), term) : term[0];
    }
  }
  for (int64_t half = chains / 2; half > 0; half /= 2) {
    Term halves(2);
    for (auto [i, id] : llvm::enumerate(totals)) halves[i / half % 2].push_back(id);
    totals = graph.Apply(reduction.combine, widened(half), halves);
  }
  return totals;
}

Nodes Reduce(ScalarGraph& graph, const Reduction& reduction, NodeId init, std::vector<Term> terms) {
  const int64_t results = hlo::Product(reduction.shape);
  Nodes totals(results, init);
  const auto ready = [&](const Term& term) { return ReadyTime(graph, term); };
  const auto variable = std::ranges::stable_partition(terms, [&](auto& t) { return ready(t) < 0; });
  for (const Term& term : llvm::make_range(terms.begin(), variable.begin())) {
    totals = AddTerm(graph, reduction, totals, term);
  }
  llvm::MutableArrayRef<Term> rest = llvm::MutableArrayRef(terms).take_back(variable.size());
  if (rest.empty()) return totals;

  const int64_t count = std::ssize(rest);
  const auto [earliest, latest] = std::ranges::minmax(llvm::map_to_vector(rest, ready));
  const auto chains = static_cast<int64_t>(std::bit_floor<uint64_t>(
      count < 4 || latest - earliest > count ? 1 : std::min(count, kEnoughChains / results)));
  graph.Accumulate([&] {
    const llvm::ArrayRef<Term> chained = rest.take_front(chains < 4 ? 0 : count / chains * chains);
    rest = rest.drop_front(chained.size());
    std::ranges::stable_sort(rest, {}, ready);
    for (const Term& term : rest) totals = AddTerm(graph, reduction, totals, term);
    if (chained.empty()) return;
    totals = graph.Apply(reduction.combine, reduction.shape,
                         {totals, ReduceInChains(graph, reduction, chained, chains)});
  });
  return totals;
}

}  // namespace

// For each position along the `reduced` dimensions, the elements along the `kept` ones.
std::vector<Nodes> Unroller::Terms(Value value, DimsRef reduced, DimsRef kept) {
  const Nodes nodes = Elements(value);
  const Dims strides = hlo::RowMajorStrides(ShapeOf(value));
  const auto offsets_along = [&](DimsRef dimensions) {
    const Dims steps = hlo::SelectDimensions(strides, dimensions);
    Dims offsets;
    hlo::ForEachIndex(hlo::SelectDimensions(ShapeOf(value), dimensions),
                      [&](DimsRef at) { offsets.push_back(hlo::Offset(at, steps)); });
    return offsets;
  };
  const Dims inner = offsets_along(kept);
  std::vector<Nodes> terms;
  for (const int64_t outer : offsets_along(reduced)) {
    terms.push_back(llvm::map_to_vector<8>(inner, [&](int64_t i) { return nodes[outer + i]; }));
  }
  return terms;
}

Nodes Unroller::Compute(hlo::DotGeneralOp op) {
  const hlo::DotDimensionNumbersAttr numbers = op.getDotDimensionNumbers();
  const Dims rhs_free = op.getRhsFreeDimensions();
  const std::vector<Nodes> lhs =
      Terms(op.getLhs(), numbers.getLhsContractingDimensions(),
            hlo::Join(numbers.getLhsBatchingDimensions(), op.getLhsFreeDimensions()));
  const std::vector<Nodes> rhs = Terms(op.getRhs(), numbers.getRhsContractingDimensions(),
                                       hlo::Join(numbers.getRhsBatchingDimensions(), rhs_free));
  const int64_t results = hlo::Product(ShapeOf(op));
  const int64_t columns = hlo::Product(ShapeOf(op).take_back(rhs_free.size()));
  const int64_t matrix =
      hlo::Product(ShapeOf(op).drop_front(numbers.getLhsBatchingDimensions().size()));
  std::vector<Term> terms;
  for (auto [left, right] : llvm::zip_equal(lhs, rhs)) {
    Term& term = terms.emplace_back(2);
    for (int64_t i = 0; i < results; ++i) {
      term[0].push_back(left[i / columns]);
      term[1].push_back(right[i / matrix * columns + i % columns]);
    }
  }
  const mlir::Type element = hlo::ElementTypeOf(op);
  const NodeId zero = graph_.Constant(element, {});
  return Reduce(
      graph_,
      {functions_.AddProduct(element), functions_.Binary<hlo::AddOp>(element), Dims(ShapeOf(op))},
      zero, std::move(terms));
}

void Unroller::Evaluate(hlo::ReduceOp op) {
  const DimsRef shape = ShapeOf(op.getResult(0));
  const Dims kept = hlo::DimensionsExcept(hlo::RankOf(op.getInputs().front()), op.getDimensions());
  std::vector<Term> terms;
  for (const Value input : op.getInputs()) {
    const std::vector<Nodes> lists = Terms(input, op.getDimensions(), kept);
    terms.resize(lists.size());
    for (auto [term, list] : llvm::zip_equal(terms, lists)) term.push_back(list);
  }
  auto totals = llvm::map_to_vector(op.getInitValues(), [&](Value init) {
    return Nodes(hlo::Product(shape), Elements(init)[0]);
  });

  mlir::Operation* reducer = hlo::MatchSimpleReducer(op.getBody());
  if (mlir::isa_and_present<hlo::AddOp, hlo::AndOp, hlo::MaxOp, hlo::MinOp, hlo::MulOp, hlo::OrOp,
                            hlo::XorOp>(reducer)) {
    const ScalarFunction& function = functions_.Of(reducer);
    totals[0] = Reduce(graph_, {function, function, Dims(shape)}, totals[0][0], std::move(terms));
  } else {
    for (const Term& term : terms) {
      totals.append(term);
      totals = Apply(op.getBody(), shape, totals);
    }
  }
  for (auto [result, nodes] : llvm::zip_equal(op.getResults(), totals)) tensors_[result] = {nodes};
}

}  // namespace graphcc::codegen
