// Sorts by integers instead of by calling a comparator, which lets the sort run in vectors.
//
//   %k, %v = stablehlo.sort(%keys, %values) { compare LT, f(%a), f(%b) }
// becomes
//   %order = the low bits of the sorted words (integer that ascends with f(%keys), position)
//   %k = gather(%keys, %order);  %v = gather(%values, %order)
//
// The position makes every word unique, and so the sort stable. A lone input needs none: the few
// values that its key makes alike, such as -0 and +0, are put back in their order afterwards.
// When only the first few elements are wanted, most of a row is never sorted.
//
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
  const Expr largest = AllOnes(key, BitWidth(key.element()));
  key = Reshape(PadRows(key, groups * size, largest), {rows, groups, size});
  const Value least = b.Reduce<MinOp>(key.value(), largest.value(), {2});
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
    if (op_.getNumResults() == 1 && keys_.size() == 1 && count_ == length_) {
      if (const Value sorted = SortAlone()) return Replace(op_.getResult(0), sorted);
    }
    const Expr positions = FindOrder();
    for (auto [result, input] : llvm::zip_equal(op_.getResults(), op_.getInputs())) {
      if (!result.use_empty()) Replace(result, Permute(input, positions));
    }
  }

 private:
  std::vector<Expr> KeysOf(mlir::ValueRange inputs) {
    return ComputeKeys(b_, op_.getComparator(), keys_, inputs);
  }

  Expr AsRows(Expr x) {
    return Reshape(Transpose(x, order_), {Product(x.shape()) / length_, length_});
  }

  Expr FindOrder() {
    std::vector<Field> fields;
    for (auto [key, values] : llvm::zip_equal(keys_, KeysOf(op_.getInputs()))) {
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

  // Null if the input cannot be recovered from its sorted keys.
  Value SortAlone() {
    const Expr x(b_, op_.getInputs().front());
    const std::optional<Values> substitutes = FindSubstitutes(b_, keys_[0]);
    if (!substitutes || !CanDecode(x.element())) return nullptr;
    const bool is_descending = keys_[0].is_descending;
    const Expr codes = SortFields(WholeField(AsRows(Encode(KeysOf(x.value())[0], is_descending))));
    const Value sorted = Decode(codes, is_descending, x.element()).value();
    if (substitutes->empty()) return sorted;

    auto restore =
        b_.create<RestoreTiesOp>(sorted.getType(), sorted, AsRows(x).value(), *substitutes);
    b_.BuildRegion(restore.getRanks(), HloBuilder::ScalarOf(x.element()), [&](mlir::ValueRange y) {
      const Expr rank = Encode(x.With(y[0]), is_descending);
      return Values{rank.value(), Encode(KeysOf(y)[0], is_descending).value()};
    });
    return restore;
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
