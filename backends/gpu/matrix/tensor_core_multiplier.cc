// A warp of 64x64 loads four fragments of the left operand and eight of the right one, and makes 32
// products of them.

#include "backends/gpu/matrix/multiplier.h"

namespace graphcc::gpu {
namespace {

using codegen::Values;
using hlo::Index;

// Registers in one fragment.
constexpr int64_t kLeft = 4;
constexpr int64_t kRight = 2;
constexpr int64_t kSums = 4;

class TensorCores final : public Multiplier {
 public:
  TensorCores(Grid& grid, mlir::Type element, WarpTile warp)
      : grid_(grid),
        element_(element),
        warp_(std::move(warp)),
        down_(warp_.rows / kMmaRows),
        across_(warp_.columns / kMmaColumns) {}

  int64_t step() const override { return MmaDepth(element_); }

  Values Load(const Index& stage, const Index& depth) override {
    Values operands;
    for (int64_t i = 0; i < down_; ++i) {
      const auto [row, column] = warp_.left.Place(stage, warp_.row + i * kMmaRows, depth);
      operands.append(LoadLeftFragment(grid_, warp_.left.tile, warp_.left.along, row, column));
    }
    for (int64_t j = 0; j < across_; j += 2) {
      const auto [row, column] = warp_.right.Place(stage, warp_.column + j * kMmaColumns, depth);
      for (const Fragment& fragment :
           LoadRightFragments(grid_, warp_.right.tile, warp_.right.along, row, column)) {
        operands.append(fragment);
      }
    }
    return operands;
  }

  Values MultiplyAdd(mlir::ValueRange operands, mlir::ValueRange sums) override {
    Values next;
    for (int64_t i = 0; i < down_; ++i) {
      for (int64_t j = 0; j < across_; ++j) {
        next.append(gpu::MultiplyAdd(grid_.builder(), element_, operands.slice(i * kLeft, kLeft),
                                     operands.slice(down_ * kLeft + j * kRight, kRight),
                                     sums.slice(next.size(), kSums)));
      }
    }
    return next;
  }

  void Store(mlir::ValueRange sums, const SharedTile& tile, const Index& row) override {
    codegen::KernelBuilder& b = grid_.builder();
    for (int64_t n = 0; n < std::ssize(sums); n += 2) {
      const int64_t fragment = n / kSums;
      tile.Store(b, row + fragment / across_ * kMmaRows + RowOfSum(grid_, n % kSums),
                 warp_.column + fragment % across_ * kMmaColumns + ColumnOfSum(grid_, n % kSums),
                 b.Pack(sums.slice(n, 2)));
    }
  }

 private:
  Grid& grid_;
  mlir::Type element_;
  WarpTile warp_;
  int64_t down_;
  int64_t across_;
};

}  // namespace

std::unique_ptr<Multiplier> TensorCoreMultiplier(Grid& grid, mlir::Type element, WarpTile warp) {
  return std::make_unique<TensorCores>(grid, element, std::move(warp));
}

}  // namespace graphcc::gpu
