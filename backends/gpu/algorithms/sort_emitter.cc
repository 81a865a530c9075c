// A stable merge sort in which each thread writes eight neighbouring elements of each pass. A team
// takes the first passes together, and each later one is a launch. For a row of 8192, four teams of
// 256 threads sort 2048 elements each, and two more launches merge those.
//
// A thread finds its share of two runs by halving their merged run again and again. Threads that
// need the same cut compute it alike, so the result is a permutation even if the comparator is not
// an order.

#include <algorithm>
#include <bit>

#include "backends/common/algorithms/row_merger.h"
#include "backends/gpu/algorithms/algorithms.h"
#include "backends/gpu/algorithms/scalars.h"
#include "backends/gpu/emitters/team.h"
#include "hlo/ir/dims.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::gpu {
namespace {

using codegen::Lanes;
using codegen::RowMerger;
using codegen::Values;
using hlo::Index;
using mlir::ValueRange;

constexpr int64_t kShareBits = 3;
constexpr int64_t kShare = 1 << kShareBits;
constexpr int64_t kMaxTeamSize = 256;

class PassEmitter {
 public:
  PassEmitter(codegen::KernelBuilder& b, RowMerger& row, const Index& pass)
      : b_(b), row_(row), pass_(pass), run_(Wrap(b, Index(1)) << Wrap(b, pass)) {}

  // In the first passes a share holds several pairs of runs.
  void EmitShare(const Index& share) {
    const Lanes piece = AtMost(run_ * 2, kShare);
    const Lanes end = AtMost(Wrap(b_, (share + 1) * kShare), row_.length());
    b_.While(
        b_.Evaluate(share * kShare), [&](ValueRange at) { return (Wrap(b_, at[0]) < end).value(); },
        [&](ValueRange at) {
          const Lanes first = Wrap(b_, at[0]);
          const Lanes last = AtMost(first + piece, end);
          const Values from = FindSources(first);
          row_.Merge(pass_, {from[0], from[1]}, {from[2], from[3]}, {at[0], last.value()});
          return Values{last.value()};
        });
  }

 private:
  // Where the elements from `first` on come from: the two ends in one run, and then in the other.
  Values FindSources(Lanes first) {
    const Lanes begin = first & -(run_ * 2);
    const Lanes middle = AtMost(begin + run_, row_.length());
    const Lanes end = AtMost(middle + run_, row_.length());
    return b_.For(b_.Integer(0), b_.Evaluate(pass_ + 1 - kShareBits), {0, row_.passes()},
                  {begin.value(), middle.value(), middle.value(), end.value()},
                  [&](const Index& level, ValueRange ends) {
                    const Lanes half = run_ >> Wrap(b_, level);
                    const auto [left, right] = Cut(ends, half);
                    return SelectEach((first & half) == 0, {ends[0], left, ends[2], right},
                                      {left, ends[1], right, ends[3]});
                  });
  }

  // How far each run gets when `count` elements are merged, or all that there are.
  std::pair<mlir::Value, mlir::Value> Cut(ValueRange ends, Lanes count) {
    const auto end = [&](int i) { return Wrap(b_, ends[i]); };
    const Lanes sum = AtMost(end(0) + end(2) + count, end(1) + end(3));
    const Values bounds = b_.While(
        {AtLeast(sum - end(3), end(0)).value(), AtMost(sum - end(2), end(1)).value()},
        [&](ValueRange range) { return (Wrap(b_, range[0]) < Wrap(b_, range[1])).value(); },
        [&](ValueRange range) {
          const Lanes left = (Wrap(b_, range[0]) + Wrap(b_, range[1])) >> 1;
          const mlir::Value overtaken =
              row_.Precedes(pass_, (sum - left - 1).value(), left.value());
          return SelectEach(Wrap(b_, overtaken), {range[0], left.value()},
                            {(left + 1).value(), range[1]});
        });
    return {bounds[0], (sum - Wrap(b_, bounds[0])).value()};
  }

  codegen::KernelBuilder& b_;
  RowMerger& row_;
  const Index pass_;
  const Lanes run_;
};

}  // namespace

void EmitHero(Kernel& kernel, hlo::SortOp op) {
  codegen::KernelBuilder& b = kernel.builder();
  hlo::Dims rows(hlo::ShapeOf(op.getResult(0)));
  const int64_t length = std::exchange(rows[op.getSortedDimension()], 1);
  const int64_t size = std::min<int64_t>(
      std::bit_ceil<uint64_t>(llvm::divideCeilSigned(length, kShare)), kMaxTeamSize);
  const int64_t chunk = size * kShare;
  const int64_t chunks = llvm::divideCeilSigned(length, chunk);
  const int64_t team_passes = llvm::Log2_64_Ceil(std::min(length, chunk));
  const Index phase = kernel.grid().InPhases(static_cast<int32_t>(llvm::Log2_64_Ceil(chunks) + 1));

  const auto emit_chunk = [&](Team& team, const Index& number) {
    RowMerger row(kernel, op, Delinearize(number / chunks, rows));
    const Lanes is_first = Wrap(b, phase) == 0;
    b.If(is_first.value(), [&] {
      team.ForEach(chunk, [&](const Index& i) {
        kernel.grid().IfBelow(number % chunks * chunk + i, length,
                              [&](const Index& position) { row.Fetch(position); });
      });
    });
    const Lanes end = Wrap(b, phase + team_passes);
    b.For(Select(is_first, 0, end - 1).value(), end.value(), {0, row.passes()},
          [&](const Index& pass) {
            team.Meet();
            PassEmitter(b, row, pass).EmitShare(number % chunks * size + team.Member());
          });
  };
  Team::ForTeams(kernel.grid(), hlo::Product(rows) * chunks, size, 0, emit_chunk);
}

}  // namespace graphcc::gpu
