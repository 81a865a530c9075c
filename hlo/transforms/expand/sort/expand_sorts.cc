// Sorts by integers instead of by calling a comparator, which lets the sort run in vectors.
//
//   %k, %v = stablehlo.sort(%keys, %values) { compare LT, f(%a), f(%b) }
// becomes
//   %order = the low bits of the sorted words (integer that ascends with f(%keys), position)
//   %k = gather(%keys, %order);  %v = gather(%values, %order)
//
// The position makes every word unique, and so the sort stable. It is left out when the keys are
// all that is wanted. When only the first few elements are, most of a row is never sorted.
// A sort whose comparator is not seen to be a lexicographic order stays as it is.

#include "hlo/transforms/expand/sort/expand_sorts.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "hlo/builder/indexing.h"
#include "hlo/ir/plan_ops.h"
#include "hlo/transforms/expand/sort/keys.h"
#include "hlo/transforms/expand/sort/network.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::hlo::sort {
namespace {

using mlir::Value;
using Values = HloBuilder::Values;

constexpr int64_t kMinGroup = 8;
constexpr int64_t kMinElementsForBranch = 1024;

int64_t BitsToCount(int64_t count) { return std::max<int64_t>(llvm::Log2_64_Ceil(count), 1); }

Field WholeField(Expr code) { return {code, BitWidth(code.element())}; }

Expr Positions(Expr like, int64_t dimension) {
  HloBuilder& b = like.builder();
  const mlir::Type type = b.getIntegerType(llvm::isInt<31>(like.size(1)) ? 32 : 64);
  return like.With(b.Iota(mlir::RankedTensorType::get(like.shape(), type), dimension));
}

Expr Take(Expr x, Expr positions) {
  return x.With(hlo::Take(x.builder(), x.value(), positions.value(), /*axis=*/1, /*batch_rank=*/1));
}

// The positions of the first `count` elements of each row in stable order, among the first `limit`.
Expr Order(std::vector<Field> keys, Expr positions, int64_t limit, int64_t count) {
  keys.push_back({positions, BitsToCount(limit)});
  return Slice(SortFields(keys), 1, 0, count);
}

// The same for one key. The first `count` elements lie in the `count` groups of neighbours whose
// least elements come first, so only those groups are sorted.
Expr Select(Expr key, int64_t count) {
  HloBuilder& b = key.builder();
  const int64_t rows = key.size(0);
  const int64_t length = key.size(1);
  if (length < 2 * kMinGroup * count) {
    return Order({WholeField(key)}, Positions(key, 1), length, count);
  }
  const int64_t size = std::max<int64_t>(
      kMinGroup, std::bit_floor(static_cast<uint64_t>(std::sqrt(2 * length / count))));
  const int64_t groups = llvm::divideCeilSigned(length, size);
  key = Reshape(PadRows(key, groups * size, BitWidth(key.element())), {rows, groups, size});
  const Value least = b.Reduce<MinOp>(key.value(), b.IntScalar(key.element(), -1), {2});
  const Expr chosen = Select(key.With(least), count);

  const Expr candidates = Take(key, chosen);
  const mlir::Type type = b.getIntegerType(llvm::isInt<32>(groups * size) ? 32 : 64);
  const Expr positions = Cast(Reshape(chosen, {rows, count, 1}), type) * static_cast<double>(size) +
                         Cast(Indices(candidates, 2), type);
  const Dims flat = {rows, count * size};
  return Order({WholeField(Reshape(candidates, flat))}, Reshape(positions, flat), groups * size,
               count);
}

// How many elements at the start of each sorted row are ever read.
int64_t CountWanted(SortOp op) {
  const int64_t dimension = op.getSortedDimension();
  int64_t count = 1;
  for (mlir::Operation* user : op->getUsers()) {
    auto slice = mlir::dyn_cast<SliceOp>(user);
    if (!slice) return ShapeOf(op.getResult(0))[dimension];
    count = std::max(count, slice.getLimitIndices()[dimension]);
  }
  return count;
}

class Expander {
 public:
  Expander(SortOp op, std::vector<Key> keys)
      : b_(op),
        op_(op),
        keys_(std::move(keys)),
        dimension_(op.getSortedDimension()),
        order_(Join(DimensionsExcept(RankOf(op.getResult(0)), dimension_), Dims{dimension_})),
        length_(ShapeOf(op.getResult(0))[dimension_]),
        count_(CountWanted(op)) {}

  void Run() {
    const auto used =
        llvm::filter_to_vector(op_.getResults(), [](Value y) { return !y.use_empty(); });
    if (used.size() == 1 && keys_.size() == 1 && count_ == length_) {
      if (const Value sorted = SortAlone(InputOf(used[0]))) return Replace(used[0], sorted);
    }
    const Expr positions = FindOrder();
    for (const mlir::OpResult result : used) Replace(result, Permute(InputOf(result), positions));
  }

 private:
  Value InputOf(mlir::OpResult result) { return op_.getInputs()[result.getResultNumber()]; }

  std::vector<Expr> KeyValues() {
    return ComputeKeys(b_, op_.getComparator(), keys_, op_.getInputs());
  }

  Expr AsRows(Expr x) {
    return Reshape(Transpose(x, order_), {Product(x.shape()) / length_, length_});
  }

  Expr FindOrder() {
    std::vector<Field> fields;
    for (auto [key, values] : llvm::zip_equal(keys_, KeyValues())) {
      fields.push_back(WholeField(AsRows(Encode(values, key.is_descending))));
    }
    if (fields.size() == 1) return Select(fields[0].values, count_);
    return Order(fields, Positions(fields[0].values, 1), length_, count_);
  }

  Value Permute(Value input, Expr positions) {
    auto iota = input.getDefiningOp<IotaOp>();
    if (iota && iota.getIotaDimension() == dimension_) {
      return Cast(positions, ElementTypeOf(input)).value();
    }
    return Take(AsRows({b_, input}), positions).value();
  }

  Value SortBits(Expr x) {
    const bool is_descending = keys_[0].is_descending;
    const Expr codes = SortFields(WholeField(AsRows(Encode(x, is_descending))));
    return Decode(codes, is_descending, x.element()).value();
  }

  // Sorts an input that is its own key. One whose key only makes zeros and NaNs alike usually is,
  // so that is checked at run time. Null if it is not worth trying.
  Value SortAlone(Value input) {
    const Expr x(b_, input);
    const Expr key = KeyValues()[0];
    if (key.element() != x.element() || !CanDecode(x.element())) return nullptr;
    if (key.value() == input) return SortBits(x);
    if (!IsFloat(x.element()) || Product(x.shape()) < kMinElementsForBranch) return nullptr;

    const Value changed =
        b_.Reduce<OrOp>((BitsOf(key) ^ BitsOf(x)).value(), b_.IntScalar(BitsOf(x).element(), 0),
                        Sequence(0, RankOf(input)));
    const Value branch = b_.Convert(b_.Ne(changed, b_.ZerosLike(changed)), b_.getI32Type());
    auto choice = b_.create<CaseOp>(AsRows(x).value().getType(), branch, /*branchesCount=*/2);
    b_.BuildRegion(choice.getBranches()[0], {}, [&](auto) { return Values{SortBits(x)}; });
    b_.BuildRegion(choice.getBranches()[1], {},
                   [&](auto) { return Values{Permute(input, FindOrder())}; });
    return choice.getResult(0);
  }

  // The slices that use a shortened result are as valid for it as for the whole.
  void Replace(Value result, Value rows) {
    Dims shape = SelectDimensions(ShapeOf(result), order_);
    shape.back() = count_;
    result.replaceAllUsesWith(b_.Transpose(b_.Reshape(rows, shape), InversePermutation(order_)));
  }

  HloBuilder b_;
  SortOp op_;
  const std::vector<Key> keys_;
  const int64_t dimension_;
  const Dims order_;  // Of the dimensions, with the sorted one last.
  const int64_t length_;
  const int64_t count_;
};

}  // namespace
}  // namespace graphcc::hlo::sort

namespace graphcc::hlo {

mlir::LogicalResult ExpandSorts(mlir::ModuleOp module) {
  module.getContext()->loadDialect<PlanDialect>();
  module.walk([](SortOp op) {
    auto keys = sort::MatchKeys(op.getComparator());
    if (!keys || llvm::is_contained(ShapeOf(op.getResult(0)), 0)) return;
    sort::Expander(op, *std::move(keys)).Run();
    op.erase();
  });
  return mlir::success();
}

}  // namespace graphcc::hlo
