// The stages of a sorting network, several in each pass over memory.
//
// Three stages in a row, with masks of 256, 128 and 64 vectors, mix only the eight vectors whose
// numbers differ in those bits. A pass loads such a group into registers, applies the stages and
// stores it. A mask of all ones pairs the group's lower half with vectors that count from the other
// end. A mask below the number of lanes is applied to two registers at once, between shuffles.

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>
#include <vector>

#include "backends/cpu/emitters/emitters.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace graphcc::cpu {
namespace {

namespace arith = mlir::arith;
using codegen::Values;
using hlo::Coordinates;
using hlo::Index;
using mlir::Value;

constexpr int64_t kGroupVectors = 8;
constexpr int64_t kGroupsPerTask = 256;

int64_t TopBit(int64_t mask) { return static_cast<int64_t>(std::bit_floor<uint64_t>(mask)); }

// Works on groups of `vectors` that are `stride` elements apart.
struct Pass {
  int64_t span() const { return stride * vectors; }

  llvm::ArrayRef<int64_t> masks;
  int64_t stride;
  int64_t vectors;
};

class NetworkEmitter {
 public:
  NetworkEmitter(Kernel& kernel, hlo::ExchangeOp op)
      : kernel_(kernel), b_(kernel.builder()), op_(op) {
    rows_ = hlo::ShapeOf(op.getResult(0))[0];
    length_ = hlo::ShapeOf(op.getResult(0))[1];
    // No stage crosses the ends of such rows, so short ones can share registers.
    const bool is_regular = llvm::isPowerOf2_64(length_);
    if (is_regular) length_ *= std::exchange(rows_, 1);
    const int64_t unit = length_ & -length_;
    block_ = std::min(kGroupVectors * kernel.lanes(), unit);
    lanes_ = std::clamp<int64_t>(block_ / 2, 1, kernel.lanes());
    if (!is_regular) {
      lanes_ = std::min(kernel.lanes(), unit);
      block_ = kGroupVectors * lanes_;
    }
  }

  void Emit() {
    const std::vector<Pass> passes = PlanPasses();
    if (passes.size() == 1) return EmitInPieces(passes[0]);
    const int64_t span = llvm::max_element(passes, [](const Pass& x, const Pass& y) {
                           return x.span() < y.span();
                         })->span();
    kernel_.ForTasks({rows_, llvm::divideCeilSigned(length_, span)}, [&](const Coordinates& task) {
      kernel_.ForSteps(task[1], 1, length_, span, [&](const Index& start, int64_t size) {
        for (const Pass& pass : passes) EmitPass(pass, task[0], start, size);
      });
    });
  }

 private:
  std::vector<Pass> PlanPasses() {
    std::vector<Pass> passes;
    for (llvm::ArrayRef<int64_t> rest = op_.getMasks(); !rest.empty();) {
      Pass pass = {rest.take_while([&](int64_t mask) { return mask < block_; }), lanes_,
                   block_ / lanes_};
      if (pass.masks.empty()) {
        size_t count = 1;
        while ((1 << count) < kGroupVectors && count < rest.size() && rest[count] >= block_ &&
               rest[count] == TopBit(rest[count - 1]) / 2) {
          ++count;
        }
        pass = {rest.take_front(count), TopBit(rest[count - 1]), int64_t{1} << count};
      }
      passes.push_back(pass);
      rest = rest.drop_front(pass.masks.size());
    }
    return passes;
  }

  void EmitPass(const Pass& pass, const Index& row, const Index& start, int64_t size) {
    b_.ForEach({llvm::divideCeilSigned(size, pass.span()), pass.stride / lanes_}, {},
               [&](const Coordinates& at, auto) {
                 EmitGroup(pass, row, start + at[0] * pass.span(), at[1]);
                 return Values();
               });
  }

  // The groups of a lone pass are independent, however far they reach.
  void EmitInPieces(const Pass& pass) {
    const int64_t steps = pass.stride / lanes_;
    const int64_t groups = llvm::divideCeilSigned(length_, pass.span()) * steps;
    kernel_.ForTasks(
        {rows_, llvm::divideCeilSigned(groups, kGroupsPerTask)}, [&](const Coordinates& task) {
          b_.ForBlock(task[1], kGroupsPerTask, groups, {}, [&](const Index& group, auto) {
            EmitGroup(pass, task[0], group / steps * pass.span(), group % steps);
            return Values();
          });
        });
  }

  void EmitGroup(const Pass& pass, const Index& row, const Index& origin, const Index& step) {
    const bool is_mirrored = pass.masks[0] >= block_ && !llvm::isPowerOf2_64(pass.masks[0]);
    std::vector<Index> starts;
    std::vector<Values> group;
    for (int64_t i = 0; i < pass.vectors; ++i) {
      const bool from_end = is_mirrored && i >= pass.vectors / 2;
      starts.push_back(origin + i * pass.stride +
                       (from_end ? pass.stride - (step + 1) * lanes_ : step * lanes_));
      group.push_back(Load(row, starts.back()));
    }
    for (const int64_t mask : pass.masks) {
      mask < lanes_ ? ExchangeLanes(group, mask) : ExchangeVectors(group, mask, pass.stride);
    }
    for (auto [start, words] : llvm::zip_equal(starts, group)) {
      b_.If(b_.IsBelow(start, length_), [&] {
        for (auto [i, word] : llvm::enumerate(words)) {
          b_.Store(kernel_.Result(i), row * length_ + start + Index::Lanes(lanes_), word);
        }
      });
    }
  }

  // Elements beyond the end of a row count as the largest, and so stay there.
  Values Load(const Index& row, Index start) {
    const Value exists = b_.IsBelow(start, length_);
    if (exists) {
      start = b_.Variable(b_.create<arith::SelectOp>(exists, b_.Evaluate(start), b_.Integer(0)),
                          {0, length_ - lanes_});
    }
    Values words = kernel_.LoadResults(row * length_ + start + Index::Lanes(lanes_));
    if (!exists) return words;
    const mlir::Type type = hlo::ElementTypeOf(op_.getResult(0));
    const Value largest = hlo::IsFloat(type) ? b_.create<arith::ConstantOp>(b_.getFloatAttr(
                                                   type, std::numeric_limits<double>::max()))
                                             : b_.Integer(llvm::maxIntN(hlo::BitWidth(type)), type);
    for (Value& word : words) {
      word = b_.create<arith::SelectOp>(exists, word, b_.Spread(largest, lanes_));
    }
    return words;
  }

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
    if (hlo::IsFloat(hlo::ElementTypeOf(op_.getResult(0))) && x.size() == 1) {
      constexpr auto kOrdinary = arith::FastMathFlags::nnan | arith::FastMathFlags::nsz;
      const Value least = b_.create<arith::MinNumFOp>(x[0], y[0], kOrdinary);
      y[0] = b_.create<arith::MaxNumFOp>(x[0], y[0], kOrdinary);
      x[0] = least;
      return;
    }
    const auto compare = [&](arith::CmpIPredicate predicate, size_t i) -> Value {
      return b_.create<arith::CmpIOp>(predicate, x[i], y[i]);
    };
    Value swaps = compare(arith::CmpIPredicate::sgt, x.size() - 1);
    for (const size_t i : llvm::reverse(llvm::seq(x.size() - 1))) {
      swaps = b_.create<arith::OrIOp>(compare(arith::CmpIPredicate::sgt, i),
                                      b_.And(compare(arith::CmpIPredicate::eq, i), swaps));
    }
    for (auto [first, second] : llvm::zip_equal(x, y)) {
      const Value least = b_.create<arith::SelectOp>(swaps, second, first);
      second = b_.create<arith::SelectOp>(swaps, first, second);
      first = least;
    }
  }

  Kernel& kernel_;
  codegen::KernelBuilder& b_;
  hlo::ExchangeOp op_;
  int64_t rows_;
  int64_t length_;
  int64_t block_;  // As many neighbouring elements as a group can hold.
  int64_t lanes_;
};

}  // namespace

void EmitHero(Kernel& kernel, hlo::ExchangeOp op) { NetworkEmitter(kernel, op).Emit(); }

}  // namespace graphcc::cpu
