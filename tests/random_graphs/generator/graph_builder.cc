#include "tests/random_graphs/generator/graph_builder.h"

#include <algorithm>
#include <bit>

#include "hlo/literal/constants.h"

namespace graphcc::random_graphs {
namespace {

using hlo::ElementTypeOf;
using hlo::RankOf;
using hlo::ShapeOf;

// The magnitude of new tensors of small integers.
constexpr int64_t kSmall = 4;

}  // namespace

GraphBuilder::GraphBuilder(mlir::Block& entry, uint64_t seed)
    : HloBuilder(entry.getParentOp()->getLoc()),
      entry_(entry),
      random_(seed),
      is_large_(random_.Percent(20)),
      has_empty_tensors_(random_.Percent(10)),
      is_chain_(random_.Percent(50)) {
  for (const int64_t kind : random_.Subset(64, 12)) favourites_ |= uint64_t{1} << kind;
  setInsertionPointToEnd(&entry);
}

Values GraphBuilder::InRegion(mlir::ValueRange arguments, llvm::function_ref<Values()> body) {
  const size_t outside = offered_.size();
  Offer(arguments);
  ++region_depth_;
  Values results = body();
  --region_depth_;
  offered_.resize(outside);
  return results;
}

mlir::Type GraphBuilder::ElementType(ElementKind kind) {
  return RandomElementType(random_, getContext(), kind);
}

int64_t GraphBuilder::Size(int64_t budget) {
  if (has_empty_tensors_ && random_.Percent(10)) return 0;
  if (is_large_ && random_.Percent(30)) {
    const int64_t octave = random_.Between(0, std::bit_width<uint64_t>(budget) - 1);
    return random_.Between((budget >> octave) / 2 + 1, budget >> octave);
  }
  if (random_.Percent(15)) return 1;
  if (random_.Percent(70)) return std::min(random_.Between(2, 9), budget);
  // Around the widths of vectors.
  return std::min(random_.Pick({8, 12, 16, 24, 32, 64}) + random_.Between(-1, 1), budget);
}

Dims GraphBuilder::Sizes(int64_t count, int64_t budget) {
  Dims sizes;
  while (std::ssize(sizes) < count) {
    // Blocks start only in the hundreds or thousands, which chance alone rarely gives.
    const bool is_long = is_large_ && sizes.empty() && budget >= 40000 && random_.Percent(70);
    sizes.push_back(is_long ? random_.Between(600, random_.Pick({1500, 6000, 6000, 20000}))
                            : Size(std::max<int64_t>(budget, 1)));
    budget /= std::max<int64_t>(sizes.back(), 1);
  }
  return random_.Shuffled(sizes);
}

Value GraphBuilder::Any(ElementKind kind) {
  if (!offered_.empty() && random_.Percent(95)) {
    const int recent = is_chain_ && random_.Percent(80) ? 1 : random_.Pick({1, 1, 2, 4, 100});
    const Value x = random_.Pick(offered().take_back(recent));
    const bool is_dull = CountElements(x) <= 1 && random_.Percent(60);
    if (!is_dull && CountElements(x) <= 4 * element_budget()) {
      return kind(ElementTypeOf(x)) ? x : Convert(x, ElementType(kind));
    }
  }
  const Dims shape = Sizes(random_.Pick({0, 1, 1, 2, 2, 2, 3, 3, 4}), element_budget());
  const Value x = Leaf(mlir::RankedTensorType::get(shape, ElementType(kind)));
  Offer(x);
  return x;
}

Value GraphBuilder::Operand(mlir::RankedTensorType type) {
  const Values matches =
      llvm::filter_to_vector<6>(offered_, [&](Value offered) { return offered.getType() == type; });
  if (!matches.empty() && random_.Percent(55)) return random_.Pick(matches);
  if (!matches.empty() && random_.Percent(20)) {
    return Reverse(random_.Pick(matches), random_.Subset(type.getRank()));
  }
  if (!offered_.empty() && random_.Percent(30)) return Fit(random_.Pick(offered_), type);
  if (type.getRank() > 0 && random_.Percent(20)) {
    const Dims kept = random_.Shuffled(random_.Subset(type.getRank()));
    return Broadcast(Operand(type.clone(hlo::SelectDimensions(type.getShape(), kept))),
                     type.getShape(), kept);
  }
  return Leaf(type);
}

Value GraphBuilder::Fit(Value x, mlir::RankedTensorType type) {
  x = Convert(x, type.getElementType());
  if (CountElements(x) == type.getNumElements()) return Reshape(x, type.getShape());
  if (RankOf(x) != type.getRank()) {
    return Reshape(Fit(Reshape(x, CountElements(x)), type.clone(type.getNumElements())),
                   type.getShape());
  }
  Dims starts, limits, low, high;
  for (auto [size, wanted] : llvm::zip_equal(ShapeOf(x), type.getShape())) {
    const int64_t kept = std::min(size, wanted);
    starts.push_back(random_.Between(0, size - kept));
    limits.push_back(starts.back() + kept);
    low.push_back(random_.Between(0, wanted - kept));
    high.push_back(wanted - kept - low.back());
  }
  x = Slice(x, starts, limits);
  return Pad(x, magnitudes_.Declare(Scalar(type.getElementType(), 1), 1), low, high);
}

Value GraphBuilder::Input(const hlo::Literal& data) {
  inputs_.push_back(data);
  return entry_.addArgument(data.type(), getLoc());
}

Value GraphBuilder::Weight(mlir::RankedTensorType type) {
  const hlo::Literal data = RandomIntegers(random_, type, -kSmall, kSmall);
  return magnitudes_.Declare(hlo::CreateConstant(*this, getLoc(), data), kSmall);
}

Value GraphBuilder::Leaf(mlir::RankedTensorType type) {
  if (random_.Percent(10)) return Weight(type);
  if (random_.Percent(10)) {
    return magnitudes_.Declare(IntSplat(type, random_.Pick({0, 0, 1, 1, -1, 2, 3})), kSmall);
  }
  if (type.getRank() > 0 && IsNumber(type.getElementType()) && random_.Percent(6)) {
    return Iota(type, random_.Between(0, type.getRank() - 1));
  }
  if (random_.Percent(35)) return Input(RandomWildValues(random_, type));
  return magnitudes_.Declare(Input(RandomIntegers(random_, type, -kSmall, kSmall)), kSmall);
}

Value GraphBuilder::Indices(hlo::DimsRef shape, mlir::Type element, int64_t limit) {
  if (random_.Percent(30)) return Operand(shape, element);
  const hlo::Literal data =
      RandomIndices(random_, mlir::RankedTensorType::get(shape, element), limit);
  return random_.Percent(25) ? hlo::CreateConstant(*this, getLoc(), data) : Input(data);
}

Value GraphBuilder::Tame(Value x, double limit) {
  const mlir::Type element = ElementTypeOf(x);
  if (IsBits(element) || magnitudes_.Of(x) <= limit) return x;
  if (hlo::IsComplex(element)) return Complex(Tame(Real(x), limit), Tame(Imag(x), limit));
  const auto largest = static_cast<int32_t>(std::min<double>(limit, kSmall));
  return magnitudes_.Declare(Convert(Rem(Convert(x, getI32Type()), I32(largest + 1)), element),
                             largest);
}

Value GraphBuilder::Apply(llvm::StringRef name, mlir::ValueRange operands) {
  const mlir::OperationState state(getLoc(), ("stablehlo." + name).str(), operands,
                                   operands[0].getType());
  return OpBuilder::create(state)->getResult(0);
}

}  // namespace graphcc::random_graphs
