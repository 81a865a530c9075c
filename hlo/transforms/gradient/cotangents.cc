#include "hlo/transforms/gradient/cotangents.h"

#include "hlo/ir/dims.h"

namespace graphcc::hlo::gradient {
namespace {

using Part = Cotangents::Part;

Value Plus(HloBuilder& b, Value sum, Value term) { return sum ? b.Add(sum, term) : term; }

Value PadToWhole(HloBuilder& b, Part part) {
  Dims high;
  Dims interior;
  for (auto [whole, size, start, stride] :
       llvm::zip_equal(ShapeOf(part.slice.getOperand()), ShapeOf(part.term),
                       part.slice.getStartIndices(), part.slice.getStrides())) {
    high.push_back(whole - start - ((size - 1) * stride) - 1);
    interior.push_back(size > 1 ? stride - 1 : 0);
  }
  return b.Pad(part.term, b.Scalar(ElementTypeOf(part.term), 0), part.slice.getStartIndices(), high,
               interior);
}

// Null unless the parts are all of `whole`, cut along `dimension`.
Value Tile(HloBuilder& b, Value whole, llvm::MutableArrayRef<Part> parts, int64_t dimension) {
  const auto start = [&](Part part) { return part.slice.getStartIndices()[dimension]; };
  llvm::stable_sort(parts, [&](Part x, Part y) { return start(x) < start(y); });
  Values terms;
  int64_t end = 0;
  for (Part part : parts) {
    Dims shape(ShapeOf(whole));
    shape[dimension] = part.slice.getLimitIndices()[dimension] - end;
    if (start(part) != end || !llvm::equal(shape, ShapeOf(part.term))) return nullptr;
    end += shape[dimension];
    terms.push_back(part.term);
  }
  return end == ShapeOf(whole)[dimension] ? b.Concatenate(terms, dimension) : nullptr;
}

}  // namespace

void Cotangents::Add(Value value, Value term, bool is_masked) {
  Terms& terms = terms_[value];
  terms.sum = Plus(b_, terms.sum, term);
  terms.are_masked &= is_masked;
}

void Cotangents::AddToSlice(SliceOp slice, Value term) {
  Terms& terms = terms_[slice.getOperand()];
  terms.are_masked = false;
  // Exporters repeat equal slices.
  Part& part = terms.parts[{slice.getStartIndicesAttr(), slice.getLimitIndicesAttr(),
                            slice.getStridesAttr()}];
  part = {slice, Plus(b_, part.term, term)};
}

bool Cotangents::IsMasked(Value value) const {
  const auto found = terms_.find(value);
  return found != terms_.end() && found->second.are_masked;
}

Value Cotangents::Take(Value value) {
  Terms terms = terms_.lookup(value);
  terms_.erase(value);
  if (terms.parts.empty()) return terms.sum;
  auto parts = llvm::to_vector(llvm::make_second_range(terms.parts));
  for (int64_t d = 0; d < RankOf(value); ++d) {
    if (const Value tiled = Tile(b_, value, parts, d)) return Plus(b_, terms.sum, tiled);
  }
  for (const Part part : parts) terms.sum = Plus(b_, terms.sum, PadToWhole(b_, part));
  return terms.sum;
}

Value Cotangents::TakeOrZeros(Value value) {
  const Value sum = Take(value);
  return sum ? sum : b_.ZerosLike(value);
}

}  // namespace graphcc::hlo::gradient
