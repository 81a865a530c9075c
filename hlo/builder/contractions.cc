// Both notations come down to operands whose dimensions have labels. A dimension that would be
// broadcast is dropped instead, which makes its label a free dimension of the other operand.

#include "hlo/builder/contractions.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "hlo/builder/broadcast.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/types.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace graphcc::hlo {
namespace {

using mlir::Value;

// Letters are their own labels. Broadcast dimensions count up to -1, so they align at the end.
struct Term {
  Value value;
  Dims labels;
};
using Terms = llvm::SmallVector<Term, 2>;
using LabelSizes = std::map<int64_t, int64_t>;

Dims BroadcastLabels(int64_t count) { return Sequence(-count, count); }

Dims PositionsOf(DimsRef wanted, DimsRef labels) {
  return llvm::map_to_vector(
      wanted, [&](int64_t label) -> int64_t { return llvm::find(labels, label) - labels.begin(); });
}

Dims Among(DimsRef labels, DimsRef others) {
  return llvm::filter_to_vector(labels, [&](int64_t l) { return llvm::is_contained(others, l); });
}

Dims Except(DimsRef labels, DimsRef others) {
  return llvm::filter_to_vector(labels, [&](int64_t l) { return !llvm::is_contained(others, l); });
}

Term DropBroadcastDimensions(HloBuilder& b, const Term& term, const LabelSizes& sizes) {
  Dims shape, labels;
  for (auto [label, size] : llvm::zip_equal(term.labels, ShapeOf(term.value))) {
    if (size != sizes.at(label)) continue;
    shape.push_back(size);
    labels.push_back(label);
  }
  return {b.Reshape(term.value, shape), labels};
}

// The diagonal of a flattened n by n matrix is every (n + 1)th element.
Term TakeDiagonals(HloBuilder& b, const Term& term) {
  const int64_t rank = RankOf(term.value);
  const Dims firsts = PositionsOf(term.labels, term.labels);
  for (int64_t d = 0; d < rank; ++d) {
    if (firsts[d] == d) continue;
    const Dims others = DimensionsExcept(rank, {firsts[d], d});
    const int64_t n = ShapeOf(term.value)[d];
    const Value flat = b.Reshape(b.Transpose(term.value, Join(others, Dims{firsts[d], d})),
                                 Join(SelectDimensions(ShapeOf(term.value), others), Dims{n * n}));
    return TakeDiagonals(b, {b.SliceInDim(flat, rank - 2, 0, n * n, n + 1),
                             SelectDimensions(term.labels, Join(others, Dims{d}))});
  }
  return term;
}

Term SumAllBut(HloBuilder& b, const Term& term, DimsRef kept) {
  const Dims summed = Except(term.labels, kept);
  if (summed.empty()) return term;
  return {b.Sum(term.value, PositionsOf(summed, term.labels)), Among(term.labels, kept)};
}

Term Multiply(HloBuilder& b, Term lhs, Term rhs, DimsRef kept) {
  lhs = SumAllBut(b, lhs, Join(kept, rhs.labels));
  rhs = SumAllBut(b, rhs, Join(kept, lhs.labels));
  const Dims shared = Among(lhs.labels, rhs.labels);
  const Dims batch = Among(shared, kept);
  const Dims summed = Except(shared, kept);
  return {b.DotGeneral(lhs.value, rhs.value, PositionsOf(batch, lhs.labels),
                       PositionsOf(batch, rhs.labels), PositionsOf(summed, lhs.labels),
                       PositionsOf(summed, rhs.labels)),
          Join(batch, Except(lhs.labels, shared), Except(rhs.labels, shared))};
}

// The labels that are still needed once the first term has been multiplied by `partner`.
Dims LabelsToKeep(const Terms& terms, size_t partner, DimsRef output) {
  Dims kept(output);
  for (size_t i = 1; i < terms.size(); ++i) {
    if (i != partner) kept.append(terms[i].labels);
  }
  return kept;
}

double ProductSize(const Terms& terms, size_t partner, DimsRef output, const LabelSizes& sizes) {
  const Dims labels = Join(terms[0].labels, Except(terms[partner].labels, terms[0].labels));
  double size = 1;
  for (const int64_t label : Among(labels, LabelsToKeep(terms, partner, output))) {
    size *= static_cast<double>(std::max<int64_t>(sizes.at(label), 1));
  }
  return size;
}

// Multiplies the first term by whichever other leaves the smallest result, until one is left.
mlir::FailureOr<Value> Contract(HloBuilder& b, Terms terms, DimsRef output,
                                EmitErrorFn emit_error) {
  LabelSizes sizes;
  for (const Term& term : terms) {
    for (auto [label, size] : llvm::zip_equal(term.labels, ShapeOf(term.value))) {
      int64_t& known = sizes.try_emplace(label, size).first->second;
      if (known == 1) known = size;
      if (size == known || size == 1) continue;
      const std::string name = label < 0 ? "..." : std::string(1, static_cast<char>(label));
      return emit_error() << "has sizes " << known << " and " << size << " for '" << name << "'";
    }
  }
  for (Term& term : terms) term = TakeDiagonals(b, DropBroadcastDimensions(b, term, sizes));
  while (terms.size() > 1) {
    const auto products = llvm::map_to_vector(llvm::seq<size_t>(1, terms.size()), [&](size_t i) {
      return std::pair(ProductSize(terms, i, output, sizes), i);
    });
    const auto [size, partner] = *llvm::min_element(products);
    if (size > kMaxElements) return emit_error() << "has too large a product";
    terms[0] = Multiply(b, terms[0], terms[partner], LabelsToKeep(terms, partner, output));
    terms.erase(terms.begin() + partner);
  }
  const Term result = SumAllBut(b, terms[0], output);
  return b.Transpose(result.value, PositionsOf(output, result.labels));
}

// The labels of one side of a comma or arrow, or nothing if it is not letters around an ellipsis.
std::optional<Dims> ParseLabels(llvm::StringRef text, int64_t ellipsis_rank) {
  const auto [before, after] = text.split("...");
  if (!llvm::all_of(before, llvm::isAlpha) || !llvm::all_of(after, llvm::isAlpha)) {
    return std::nullopt;
  }
  return Join(before, BroadcastLabels(text.contains("...") ? ellipsis_rank : 0), after);
}

// The broadcast dimensions, and then the letters that appear once, in order.
Dims ImplicitOutput(Dims labels) {
  llvm::sort(labels);
  Dims output = llvm::filter_to_vector(
      labels, [&](int64_t label) { return label < 0 || llvm::count(labels, label) == 1; });
  output.erase(llvm::unique(output), output.end());
  return output;
}

}  // namespace

mlir::FailureOr<Value> BatchedMatMul(HloBuilder& b, Value lhs, Value rhs, EmitErrorFn emit_error) {
  const DimsRef left = ShapeOf(lhs);
  const DimsRef right = ShapeOf(rhs);
  const auto cannot_multiply = [&] {
    return emit_error() << "cannot multiply " << FormatType(lhs.getType()) << " by "
                        << FormatType(rhs.getType()) << ": ";
  };
  if (left.empty() || right.empty()) return cannot_multiply() << "a scalar has no dimension to sum";
  const Dims rows = left.size() > 1 ? Dims{'m'} : Dims{};
  const Dims columns = right.size() > 1 ? Dims{'n'} : Dims{};
  const DimsRef left_batch = left.drop_back(rows.size() + 1);
  const DimsRef right_batch = right.drop_back(columns.size() + 1);
  if (const int64_t k = right[right_batch.size()]; left.back() != k) {
    return cannot_multiply() << "the contracted dimensions differ: " << left.back() << " and " << k;
  }
  const std::optional<Dims> batch = BroadcastShape(left_batch, right_batch);
  if (!batch) return cannot_multiply() << "the leading dimensions do not broadcast";
  return Contract(b,
                  {{lhs, Join(BroadcastLabels(std::ssize(left_batch)), rows, Dims{'k'})},
                   {rhs, Join(BroadcastLabels(std::ssize(right_batch)), Dims{'k'}, columns)}},
                  Join(BroadcastLabels(std::ssize(*batch)), rows, columns), emit_error);
}

mlir::FailureOr<Value> Einsum(HloBuilder& b, llvm::StringRef equation, mlir::ValueRange operands,
                              EmitErrorFn emit_error) {
  const auto bad_equation = [&] {
    return emit_error() << "has the equation '" << equation << "', ";
  };
  std::string compact = equation.str();
  llvm::erase(compact, ' ');
  const auto [inputs, written_output] = llvm::StringRef(compact).split("->");
  llvm::SmallVector<llvm::StringRef> parts;
  inputs.split(parts, ',');
  if (parts.size() != operands.size()) {
    return bad_equation() << "which is for " << parts.size() << " inputs, not " << operands.size();
  }

  Terms terms;
  Dims all_labels;
  for (auto [text, operand] : llvm::zip_equal(parts, operands)) {
    const int64_t unnamed = RankOf(operand) - llvm::count_if(text, llvm::isAlpha);
    const std::optional<Dims> labels = ParseLabels(text, std::max<int64_t>(unnamed, 0));
    if (!labels || std::ssize(*labels) != RankOf(operand)) {
      return bad_equation() << "in which '" << text << "' does not describe "
                            << FormatType(operand.getType());
    }
    terms.push_back({operand, *labels});
    all_labels.append(*labels);
  }

  std::optional<Dims> output = ImplicitOutput(all_labels);
  if (llvm::StringRef(compact).contains("->")) {
    output = ParseLabels(written_output, llvm::count_if(*output, [](int64_t l) { return l < 0; }));
  }
  if (!output || !Except(*output, all_labels).empty() ||
      PositionsOf(*output, *output) != Sequence(0, std::ssize(*output))) {
    return bad_equation() << "whose output is not made of distinct letters of its inputs";
  }
  return Contract(b, terms, *output, emit_error);
}

}  // namespace graphcc::hlo
