// Ops that move elements: each cotangent goes back to where its element came from.

#include "hlo/transforms/gradient/rules.h"

namespace graphcc::hlo::gradient {
namespace {

void OfReshape(const Site& site, ReshapeOp op) {
  site.Give(op.getOperand(), [&] { return Reshape(site.Incoming(), ShapeOf(op.getOperand())); });
}

void OfTranspose(const Site& site, TransposeOp op) {
  site.Give(op.getOperand(),
            [&] { return Transpose(site.Incoming(), InversePermutation(op.getPermutation())); });
}

void OfReverse(const Site& site, ReverseOp op) {
  site.Give(op.getOperand(),
            [&] { return site.Wrap(site.b.Reverse(site.incoming[0], op.getDimensions())); });
}

void OfBroadcast(const Site& site, BroadcastInDimOp op) {
  Dims kept;  // In the operand's order.
  for (auto [size, d] : llvm::zip_equal(ShapeOf(op.getOperand()), op.getBroadcastDimensions())) {
    if (size != 1) kept.push_back(d);
  }
  const Dims order = llvm::map_to_vector(kept, [&](int64_t d) -> int64_t {
    return llvm::count_if(kept, [&](int64_t e) { return e < d; });
  });
  site.Give(op.getOperand(), [&] {
    const Value sum = site.b.Sum(site.incoming[0], DimensionsExcept(RankOf(op), kept));
    return Reshape(Transpose(site.Wrap(sum), order), ShapeOf(op.getOperand()));
  });
}

void OfSlice(const Site& site, SliceOp op) { site.cotangents.AddToSlice(op, site.incoming[0]); }

void OfConcatenate(const Site& site, ConcatenateOp op) {
  int64_t start = 0;
  for (const Value input : op.getInputs()) {
    const int64_t limit = start + ShapeOf(input)[op.getDimension()];
    site.Give(input, [&] { return Slice(site.Incoming(), op.getDimension(), start, limit); });
    start = limit;
  }
}

void OfPad(const Site& site, PadOp op) {
  HloBuilder& b = site.b;
  const Expr g = site.Incoming();
  site.Give(op.getOperand(), [&] {
    const Value spread = b.Pad(g.value(), b.Scalar(g.element(), 0),
                               llvm::map_to_vector(op.getEdgePaddingLow(), std::negate<>()),
                               llvm::map_to_vector(op.getEdgePaddingHigh(), std::negate<>()));
    const Dims strides =
        llvm::map_to_vector(op.getInteriorPadding(), [](int64_t gap) { return gap + 1; });
    return g.With(b.Slice(spread, Dims(RankOf(op), 0), ShapeOf(spread), strides));
  });
  site.Give(op.getPaddingValue(), [&] {
    const Value is_padding = b.Pad(Full(b, ShapeOf(op.getOperand()), b.getI1Type(), 0).value(),
                                   b.Scalar(b.getI1Type(), 1), op.getEdgePaddingLow(),
                                   op.getEdgePaddingHigh(), op.getInteriorPadding());
    return Where(g.With(is_padding), g, 0);
  });
}

constexpr Rule kRules[] = {
    kRule<BroadcastInDimOp, OfBroadcast>,
    kRule<ConcatenateOp, OfConcatenate>,
    kRule<PadOp, OfPad>,
    kRule<ReshapeOp, OfReshape>,
    kRule<ReverseOp, OfReverse>,
    kRule<SliceOp, OfSlice>,
    kRule<TransposeOp, OfTranspose>,
};

}  // namespace

llvm::ArrayRef<Rule> ShapeRules() { return kRules; }

}  // namespace graphcc::hlo::gradient
