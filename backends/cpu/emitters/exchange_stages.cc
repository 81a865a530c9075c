// A mask below the number of lanes is applied to two registers at once, so that no lane idles. With
// four lanes and the mask 1, [a b c d] and [e f g h] become [a e c g] and [b f d h]. Those are put
// in order lane by lane, and shuffled back.

#include "backends/cpu/emitters/exchange_stages.h"

#include "backends/common/algorithms/tuples.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace graphcc::cpu {
namespace {

namespace arith = mlir::arith;
using codegen::Values;
using mlir::Value;

class Exchanger {
 public:
  Exchanger(Kernel& kernel, int64_t lanes)
      : b_(kernel.builder()),
        lanes_(lanes),
        has_extrema_(kernel.target().arithmetic.extrema),
        is_float_(hlo::IsFloat(hlo::ElementTypeOf(kernel.fusion().getResult(0)))) {}

  void ExchangeVectors(std::vector<Values>& group, int64_t mask, int64_t stride) {
    const auto orient = [&](const Values& words) {
      if (mask % lanes_ == 0) return words;
      return Shuffle(words, words, [&](int64_t lane) { return lanes_ - 1 - lane; });
    };
    for (int64_t i = 0; i < std::ssize(group); ++i) {
      const int64_t partner = i ^ (mask / stride);
      if (partner < i) continue;
      Values upper = orient(group[partner]);
      Order(group[i], upper);
      group[partner] = orient(upper);
    }
  }

  void ExchangeLanes(std::vector<Values>& group, int64_t mask) {
    const int64_t bit = TopBit(mask);
    // The lanes of two registers are numbered together. The second's pairs go where `bit` is set.
    const auto lower_source = [&](int64_t lane) {
      return lane & bit ? lanes_ + (lane ^ bit) : lane;
    };
    const auto sorted_source = [&](int64_t lane, int64_t second) {
      return lane & bit ? lanes_ + (lane ^ mask ^ second) : lane ^ second;
    };
    for (size_t i = 0; i < group.size(); i += 2) {
      Values lower = Shuffle(group[i], group[i + 1], lower_source);
      Values upper =
          Shuffle(group[i], group[i + 1], [&](int64_t lane) { return lower_source(lane) ^ mask; });
      Order(lower, upper);
      group[i] = Shuffle(lower, upper, [&](int64_t lane) { return sorted_source(lane, 0); });
      group[i + 1] = Shuffle(lower, upper, [&](int64_t lane) { return sorted_source(lane, bit); });
    }
  }

 private:
  Values Shuffle(const Values& x, const Values& y, llvm::function_ref<int64_t(int64_t)> source) {
    const auto sources = llvm::map_to_vector(llvm::seq(lanes_), source);
    Values words;
    for (auto [first, second] : llvm::zip_equal(x, y)) {
      words.push_back(b_.create<mlir::vector::ShuffleOp>(first, second, sources));
    }
    return words;
  }

  // Leaves the smaller tuple of each lane in `x`.
  void Order(Values& x, Values& y) {
    if (!is_float_ || x.size() > 1) return codegen::OrderTuples(b_, x, y);
    if (!has_extrema_) return OrderBySelecting(x[0], y[0]);
    constexpr auto kOrdinary = arith::FastMathFlags::nnan | arith::FastMathFlags::nsz;
    const Value least = b_.create<arith::MinNumFOp>(x[0], y[0], kOrdinary);
    y[0] = b_.create<arith::MaxNumFOp>(x[0], y[0], kOrdinary);
    x[0] = least;
  }

  void OrderBySelecting(Value& x, Value& y) {
    const Value swaps = b_.create<arith::CmpFOp>(arith::CmpFPredicate::OLT, y, x);
    const Value least = b_.create<arith::SelectOp>(swaps, y, x);
    y = b_.create<arith::SelectOp>(swaps, x, y);
    x = least;
  }

  codegen::KernelBuilder& b_;
  const int64_t lanes_;
  const bool has_extrema_;
  const bool is_float_;
};

}  // namespace

void ExchangeInRegisters(Kernel& kernel, llvm::ArrayRef<int64_t> masks, int64_t stride,
                         std::vector<Values>& group) {
  const int64_t lanes = codegen::CountLanes(group[0][0]);
  Exchanger exchanger(kernel, lanes);
  for (const int64_t mask : masks) {
    mask < lanes ? exchanger.ExchangeLanes(group, mask)
                 : exchanger.ExchangeVectors(group, mask, stride);
  }
}

}  // namespace graphcc::cpu
