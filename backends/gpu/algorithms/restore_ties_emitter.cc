// Only an element that differs from its key, such as -0, has to be put back. A team looks through
// one chunk of a row, and mostly finds none. Otherwise it counts the elements that come before the
// chunk's ties. It never reads the keys, which other teams are overwriting. A lone row of 65,536
// has 16 chunks, each for 512 threads.

#include <algorithm>
#include <bit>

#include "backends/gpu/algorithms/algorithms.h"
#include "backends/gpu/algorithms/scalars.h"
#include "backends/gpu/emitters/team.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::gpu {
namespace {

using codegen::Lanes;
using codegen::Values;
using hlo::Index;
using mlir::Value;
using mlir::ValueRange;

constexpr int64_t kMinTurns = 8;
constexpr int64_t kMaxTeamSize = 512;
constexpr int64_t kMaxChunks = 64;  // Each may cost a pass over the row.

class ChunkRestorer {
 public:
  // The chunk is what the team gets through in `turns`, after `first_turn`.
  ChunkRestorer(Kernel& kernel, hlo::RestoreTiesOp op, const Team& team, Index row,
                Index first_turn, int64_t turns)
      : kernel_(kernel),
        b_(kernel.builder()),
        op_(op),
        team_(team),
        row_(std::move(row)),
        first_turn_(std::move(first_turn)),
        turns_(turns),
        length_(hlo::ShapeOf(op)[1]) {}

  void Emit() {
    const Lanes changed =
        Count(first_turn_, turns_, [](const Element& x) { return x.rank != x.key; });
    b_.If((changed != 0).value(), [&] {
      for (const Value substitute : kernel_.elements().Emit(op_.getSubstitutes(), {})) {
        Restore(Wrap(b_, kernel_.elements().Apply(op_.getRanks(), substitute)[0]));
      }
    });
  }

 private:
  struct Element {
    Value value;
    Lanes position;
    Lanes exists;
    Lanes rank;
    Lanes key;
  };

  Element Read(const Index& turn) {
    const Index i = turn * team_.size() + team_.Member();
    const Value value =
        kernel_.elements().Emit(op_.getElements(), {row_, ClampBelow(b_, i, length_)});
    const Values ranks = kernel_.elements().Apply(op_.getRanks(), value);
    const Lanes position = Wrap(b_, i);
    return {value, position, position < length_, Wrap(b_, ranks[0]), Wrap(b_, ranks[1])};
  }

  Totals Sum(Value count) {
    return Scan(kernel_.grid(), team_.size(), count, [&](ValueRange x, ValueRange y) {
      return Values{(Wrap(b_, x[0]) + Wrap(b_, y[0])).value()};
    });
  }

  Lanes Count(const Index& first_turn, int64_t turns,
              llvm::function_ref<Lanes(const Element&)> holds) {
    const Values own = b_.For(turns, b_.Integer(0), [&](const Index& turn, ValueRange count) {
      const Element x = Read(first_turn + turn);
      return Values{(Wrap(b_, count[0]) + ResizeUnsigned(x.exists & holds(x), 64)).value()};
    });
    return Wrap(b_, Sum(own[0]).all[0]);
  }

  void Restore(Lanes key) {
    const Lanes begin = Wrap(b_, first_turn_ * team_.size());
    const Lanes start =
        Count(0, llvm::divideCeilSigned(length_, team_.size()), [&](const Element& x) {
          return UnsignedLess(x.key, key) | ((x.key == key) & (x.position < begin));
        });
    b_.For(turns_, start.value(), [&](const Index& turn, ValueRange next) {
      const Element x = Read(first_turn_ + turn);
      const Lanes is_tie = x.exists & (x.key == key);
      const Totals ties = Sum(ResizeUnsigned(is_tie, 64).value());
      const Lanes before = Select(Wrap(b_, team_.Member()) == 0, 0, Wrap(b_, ties.before[0]));
      b_.If(is_tie.value(), [&] {
        kernel_.StoreResults(row_ * length_ + AsIndex(b_, Wrap(b_, next[0]) + before, length_),
                             x.value);
      });
      return Values{(Wrap(b_, next[0]) + Wrap(b_, ties.all[0])).value()};
    });
  }

  Kernel& kernel_;
  codegen::KernelBuilder& b_;
  hlo::RestoreTiesOp op_;
  const Team& team_;
  const Index row_;
  const Index first_turn_;
  const int64_t turns_;
  const int64_t length_;
};

}  // namespace

void EmitHero(Kernel& kernel, hlo::RestoreTiesOp op) {
  const int64_t rows = hlo::ShapeOf(op)[0];
  const int64_t length = hlo::ShapeOf(op)[1];
  const int64_t size =
      std::clamp<int64_t>(std::bit_ceil<uint64_t>(length / kMinTurns), kWarpSize, kMaxTeamSize);
  const int64_t all_turns = llvm::divideCeilSigned(length, size);
  const int64_t chunks =
      std::clamp<int64_t>(std::min(all_turns / kMinTurns, kMultiprocessors / rows), 1, kMaxChunks);
  const int64_t turns = llvm::divideCeilSigned(all_turns, chunks);
  Team::ForTeams(kernel.grid(), rows * chunks, size, 0, [&](Team& team, const Index& number) {
    ChunkRestorer(kernel, op, team, number / chunks, number % chunks * turns, turns).Emit();
  });
}

}  // namespace graphcc::gpu
