// A sort by keys turns [2, -0, -1, +0] into [-1, +0, +0, 2], where +0 is the substitute for both
// zeros. This writes the elements themselves over that run, in their order: [-1, -0, +0, 2].
//
// Bisection finds where each substitute would stand in a row. Only if it is there are the row's
// elements read again, so most rows cost a few comparisons.

#include "backends/cpu/emitters/emitters.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace graphcc::cpu {
namespace {

namespace arith = mlir::arith;
using codegen::Values;
using hlo::Index;
using mlir::Value;

class RowRestorer {
 public:
  RowRestorer(Kernel& kernel, hlo::RestoreTiesOp op, Index row)
      : kernel_(kernel),
        b_(kernel.builder()),
        op_(op),
        row_(std::move(row)),
        length_(hlo::ShapeOf(op)[1]) {}

  // The row is in order only until the first run is restored, so all are found before that.
  void Emit() {
    Values ranks;
    Values starts;
    Values are_present;
    for (const Value substitute : kernel_.elements().Emit(op_.getSubstitutes(), {})) {
      ranks.push_back(Ranks(substitute)[0]);
      starts.push_back(FindFirstNotBelow(ranks.back()));
      are_present.push_back(Equal(RankAt(starts.back()), ranks.back()));
    }
    for (auto [rank, start, is_present] : llvm::zip_equal(ranks, starts, are_present)) {
      b_.If(is_present, [&] { Restore(rank, start); });
    }
  }

 private:
  Values Ranks(Value element) { return kernel_.elements().Apply(op_.getRanks(), element); }
  Value Equal(Value x, Value y) { return b_.create<arith::CmpIOp>(arith::CmpIPredicate::eq, x, y); }

  Index Offset(Value position) {
    position = b_.create<arith::MinUIOp>(position, b_.Integer(length_ - 1));
    return row_ * length_ + b_.Variable(position, {0, length_ - 1});
  }
  Value RankAt(Value position) { return Ranks(kernel_.LoadResults(Offset(position))[0])[0]; }

  Value FindFirstNotBelow(Value rank) {
    Value first = b_.Integer(0);
    for (int64_t candidates = length_; candidates > 1; candidates -= candidates / 2) {
      const Value last_of_half = b_.create<arith::AddIOp>(first, b_.Integer(candidates / 2 - 1));
      const Value is_below =
          b_.create<arith::CmpIOp>(arith::CmpIPredicate::ult, RankAt(last_of_half), rank);
      first = b_.create<arith::SelectOp>(
          is_below, b_.create<arith::AddIOp>(last_of_half, b_.Integer(1)), first);
    }
    return first;
  }

  void Restore(Value rank, Value start) {
    b_.For(length_, start, [&](const Index& i, mlir::ValueRange next) {
      const Value element = kernel_.elements().Emit(op_.getElements(), {row_, i});
      const Value belongs = Equal(Ranks(element)[1], rank);
      b_.If(belongs, [&] { kernel_.StoreResults(Offset(next[0]), element); });
      return Values{
          b_.create<arith::AddIOp>(next[0], b_.create<arith::ExtUIOp>(b_.getI64Type(), belongs))};
    });
  }

  Kernel& kernel_;
  codegen::KernelBuilder& b_;
  hlo::RestoreTiesOp op_;
  const Index row_;
  const int64_t length_;
};

}  // namespace

void EmitHero(Kernel& kernel, hlo::RestoreTiesOp op) {
  kernel.ForTasks(hlo::ShapeOf(op)[0],
                  [&](const hlo::Coordinates& row) { RowRestorer(kernel, op, row[0]).Emit(); });
}

}  // namespace graphcc::cpu
