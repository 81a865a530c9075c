#include "tests/random_graphs/generator/reducers.h"

#include <cmath>

#include "hlo/builder/reductions.h"

namespace graphcc::random_graphs {

Reducer::Reducer(GraphBuilder& g, mlir::Type element, int64_t terms, bool rounds_every_step)
    : element(element) {
  if (IsBits(element)) {
    op = g.random().Pick({"add", "add", "multiply", "maximum", "minimum", "and", "or", "xor"});
    return;
  }
  op = hlo::IsComplex(element)
           ? "add"
           : g.random().Pick({"add", "add", "add", "add", "multiply", "maximum", "minimum"});
  if (op == "multiply") term_limit = 1;
  if (op != "add") return;
  const double limit = rounds_every_step ? ExactLimit(element) : AccumulatorLimit(element);
  term_limit = std::floor(limit / static_cast<double>(terms + 1));
  if (term_limit < 1) {
    op = "maximum";
    term_limit = kWild;
  }
}

Value Reducer::Identity(GraphBuilder& g) const {
  if (op == "maximum") return hlo::LowestValue(g, element);
  if (op == "minimum") return hlo::HighestValue(g, element);
  return g.IntScalar(element, op == "multiply" ? 1 : op == "and" ? -1 : 0);
}

}  // namespace graphcc::random_graphs
