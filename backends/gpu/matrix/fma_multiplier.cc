// A warp's lanes stand in 4 rows of 8. In a warp of 32x64, each loads 8 rows and 8 columns, four
// deep, and makes 256 products of them. It loads vectors along whichever way the operand lies.

#include <algorithm>

#include "backends/gpu/matrix/multiplier.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace graphcc::gpu {
namespace {

namespace arith = mlir::arith;
using codegen::Values;
using hlo::Index;
using mlir::Value;

constexpr int64_t kLanesDown = 4;
constexpr int64_t kLanesAcross = 8;

// A lane's `count` rows or columns. They come in runs, which the `lanes` take in turn.
struct Share {
  Share(const Stages& stages, int64_t size, Index lane, int64_t lanes, int64_t vector)
      : lane(std::move(lane)),
        lanes(lanes),
        count(size / lanes),
        run(stages.along == Along::kFree ? std::min(vector, count) : 1) {}

  Index At(int64_t i) const { return (i / run * lanes + lane) * run + i % run; }

  Index lane;
  int64_t lanes;
  int64_t count;
  int64_t run;
};

class Fma final : public Multiplier {
 public:
  // Shared memory serves a half warp's vectors at once if neighbours ask for the same in pairs.
  Fma(Grid& grid, WarpTile warp)
      : b_(grid.builder()),
        warp_(std::move(warp)),
        step_(kVectorBytes * 8 / warp_.left.tile.element().getIntOrFloatBitWidth()),
        rows_(warp_.left, warp_.rows, grid.Thread() % 2 + grid.Thread() / 16 % 2 * 2, kLanesDown,
              step_),
        columns_(warp_.right, warp_.columns, grid.Thread() / 2 % kLanesAcross, kLanesAcross,
                 step_) {}

  int64_t step() const override { return step_; }

  Values Load(const Index& stage, const Index& depth) override {
    Values operands = LoadShare(warp_.left, rows_, stage, warp_.row, depth);
    operands.append(LoadShare(warp_.right, columns_, stage, warp_.column, depth));
    return operands;
  }

  Values MultiplyAdd(mlir::ValueRange operands, mlir::ValueRange sums) override {
    Values next(sums);
    for (int64_t k = 0; k < step_; ++k) {
      for (auto [n, sum] : llvm::enumerate(next)) {
        const Value x = operands[n / columns_.count * step_ + k];
        const Value y = operands[(rows_.count + n % columns_.count) * step_ + k];
        sum = sum.getType().isInteger()
                  ? b_.create<arith::AddIOp>(b_.create<arith::MulIOp>(x, y), sum).getResult()
                  : b_.create<mlir::math::FmaOp>(x, y, sum).getResult();
      }
    }
    return next;
  }

  void Store(mlir::ValueRange sums, const SharedTile& tile, const Index& row) override {
    const int64_t run = columns_.run;
    for (int64_t n = 0; n < std::ssize(sums); n += run) {
      const Value value = b_.Pack(sums.slice(n, run));
      tile.Store(b_, row + rows_.At(n / columns_.count),
                 warp_.column + columns_.At(n % columns_.count), value);
    }
  }

 private:
  // As [share, step].
  Values LoadShare(const Stages& stages, const Share& share, const Index& stage, const Index& first,
                   const Index& depth) {
    const int64_t deep = stages.along == Along::kDepth ? step_ : 1;
    Values elements(share.count * step_);
    for (int64_t k = 0; k < step_; k += deep) {
      for (int64_t i = 0; i < share.count; i += share.run) {
        const auto [row, column] = stages.Place(stage, first + share.At(i), depth + k);
        const Value vector = stages.tile.Load(b_, row, column, deep * share.run);
        for (int64_t lane = 0; lane < deep * share.run; ++lane) {
          elements[(i + lane / deep) * step_ + k + lane % deep] = b_.TakeLanes(vector, lane, 1);
        }
      }
    }
    return elements;
  }

  codegen::KernelBuilder& b_;
  WarpTile warp_;
  int64_t step_;
  Share rows_;
  Share columns_;
};

}  // namespace

std::unique_ptr<Multiplier> FmaMultiplier(Grid& grid, WarpTile warp) {
  return std::make_unique<Fma>(grid, std::move(warp));
}

}  // namespace graphcc::gpu
