#include "backends/gpu/attention/products.h"

#include "backends/gpu/emitters/intrinsics.h"
#include "backends/gpu/matrix/tensor_core.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace graphcc::gpu {
namespace {

namespace arith = mlir::arith;
using codegen::Values;
using hlo::Index;
using mlir::Value;

class Products : public AttentionProducts {
 public:
  Products(Grid& grid, const AttentionTiling& tiling, const AttentionTiles& tiles)
      : grid_(grid), b_(grid.builder()), t_(tiling), tiles_(tiles) {}

 protected:
  Values ZeroScores(int64_t keys) {
    return Values(t_.rows * keys / t_.sharers, b_.create<arith::ConstantOp>(b_.getF32FloatAttr(0)));
  }

  Grid& grid_;
  codegen::KernelBuilder& b_;
  const AttentionTiling t_;
  const AttentionTiles tiles_;
};

// A warp takes 16 or 32 queries. The sums of the first product lie in its lanes just as the second
// wants its left operand, so the weights never leave the registers.
class TensorCoreProducts : public Products {
 public:
  using Products::Products;

  Index Query(int64_t row) override { return Corner(row / 2) + RowOfSum(grid_, row % 2 * 2); }
  Index Key(int64_t column) override {
    return column / 2 * kMmaColumns + ColumnOfSum(grid_, column % 2);
  }
  Index Feature(int64_t column) override { return Key(column); }

  // A lane has the weights of keys 2t and 2t + 1, which a tf32 product takes for t and t + 4.
  Index RowOfValues(const Index& key) override {
    return t_.element.isF32() ? key / 8 * 8 + key % 2 * 4 + key % 8 / 2 : key;
  }

  Values Score(int64_t keys) override {
    Values scores = ZeroScores(keys);
    for (int64_t depth = 0; depth < t_.key_size; depth += MmaDepth(t_.element)) {
      const auto queries = llvm::map_to_vector<2>(llvm::seq(t_.rows / 2), [&](int64_t strip) {
        return LoadLeftFragment(grid_, tiles_.queries, Along::kDepth, Corner(strip), depth);
      });
      for (int64_t key = 0; key < keys; key += 2 * kMmaColumns) {
        Accumulate(queries, LoadRightFragments(grid_, tiles_.keys, Along::kDepth, key, depth), key,
                   scores);
      }
    }
    return scores;
  }

  Values Mix(int64_t keys, const Values& weights, Values sums) override {
    for (int64_t key = 0; key < keys; key += MmaDepth(t_.element)) {
      const auto left = llvm::map_to_vector<2>(
          llvm::seq(t_.rows / 2), [&](int64_t strip) { return AsOperand(weights, strip, key); });
      for (int64_t feature = 0; feature < t_.value_size; feature += 2 * kMmaColumns) {
        Accumulate(left, LoadRightFragments(grid_, tiles_.values, Along::kFree, key, feature),
                   feature, sums);
      }
    }
    return sums;
  }

 private:
  // The first query of one of the warp's strips of 16.
  Index Corner(int64_t strip) {
    return (grid_.Thread() / kWarpSize * (t_.rows / 2) + strip) * kMmaRows;
  }

  // Where in `share` the four sums of the product that starts at `column` are.
  std::array<int64_t, 4> PlacesOf(const Values& share, int64_t strip, int64_t column) const {
    const int64_t width = std::ssize(share) / t_.rows;
    const int64_t first = strip * 2 * width + column / t_.sharers;
    return {first, first + 1, first + width, first + width + 1};
  }

  void Accumulate(llvm::ArrayRef<Fragment> left, const std::array<Fragment, 2>& right,
                  int64_t column, Values& share) {
    for (int64_t strip = 0; strip < std::ssize(left); ++strip) {
      for (const int64_t half : {0, 1}) {
        const std::array<int64_t, 4> places = PlacesOf(share, strip, column + half * kMmaColumns);
        const Values before = llvm::map_to_vector(places, [&](int64_t i) { return share[i]; });
        const Fragment after = MultiplyAdd(b_, t_.element, left[strip], right[half], before);
        for (auto [place, sum] : llvm::zip_equal(places, after)) share[place] = sum;
      }
    }
  }

  Fragment AsOperand(const Values& weights, int64_t strip, int64_t key) {
    Fragment words;
    for (int64_t from = key; from < key + MmaDepth(t_.element); from += kMmaColumns) {
      const std::array<int64_t, 4> places = PlacesOf(weights, strip, from);
      if (t_.element.isF32()) {
        for (const int i : {0, 2, 1, 3}) words.push_back(RoundWeight(weights[places[i]]));
        continue;
      }
      for (const int i : {0, 2}) {
        words.push_back(PackPair(b_, t_.element, weights[places[i]], weights[places[i + 1]]));
      }
    }
    return words;
  }

  // The product drops the low 13 bits. A NaN may be lost here, but not from the row's total.
  Value RoundWeight(Value weight) {
    return b_.create<arith::AddIOp>(b_.create<arith::BitcastOp>(b_.getI32Type(), weight),
                                    b_.Integer(1 << 12, b_.getI32Type()));
  }
};

// A thread has a few keys of the first product, but needs all in the second. So the threads that
// share a query pass the weights through shared memory.
class FmaProducts : public Products {
 public:
  FmaProducts(Grid& grid, const AttentionTiling& tiling, const AttentionTiles& tiles)
      : Products(grid, tiling, tiles),
        weights_(SharedTile::Padded(
            grid.AllocateShared(tiling.element, tiling.queries() * tiling.weight_pitch),
            tiling.weight_pitch)) {}

  Index Query(int64_t row) override {
    return row * (t_.threads / t_.sharers) + grid_.Thread() / t_.sharers;
  }
  Index Key(int64_t column) override { return column * t_.sharers + grid_.Thread() % t_.sharers; }
  Index Feature(int64_t column) override { return Key(column / t_.run) * t_.run + column % t_.run; }

  Values Score(int64_t keys) override {
    return Multiply(tiles_.queries, t_.key_size, ZeroScores(keys), [&](const Index& depth) {
      Values pieces;
      for (int64_t column = 0; column < keys / t_.sharers; ++column) {
        pieces.push_back(tiles_.keys.Load(b_, Key(column), depth, kPiece));
      }
      Values right;
      for (int64_t step = 0; step < kPiece; ++step) {
        for (const Value piece : pieces) right.push_back(b_.TakeLanes(piece, step, 1));
      }
      return right;
    });
  }

  Values Mix(int64_t keys, const Values& weights, Values sums) override {
    const int64_t width = keys / t_.sharers;
    for (int64_t i = 0; i < std::ssize(weights); ++i) {
      weights_.Store(b_, Query(i / width), Key(i % width), weights[i]);
    }
    WarpBarrier(b_);
    return Multiply(weights_, keys, sums, [&](const Index& key) {
      Values right;
      for (int64_t step = 0; step < kPiece; ++step) {
        for (int64_t column = 0; column < t_.value_size / t_.sharers; column += t_.run) {
          const Value run = tiles_.values.Load(b_, key + step, Feature(column), t_.run);
          for (int64_t i = 0; i < t_.run; ++i) right.push_back(b_.TakeLanes(run, i, 1));
        }
      }
      return right;
    });
  }

 private:
  static constexpr int64_t kPiece = 4;
  static constexpr int64_t kPiecesPerStep = 2;

  // `load_right` gives this thread's columns of kPiece rows.
  Values Multiply(const SharedTile& left, int64_t depth, const Values& initial,
                  llvm::function_ref<Values(const Index& first_row)> load_right) {
    const int64_t width = std::ssize(initial) / t_.rows;
    return b_.For(depth / kPiece / kPiecesPerStep, initial, [&](const Index& step, auto carried) {
      Values sums(carried);
      for (int64_t piece = 0; piece < kPiecesPerStep; ++piece) {
        const Index first = (step * kPiecesPerStep + piece) * kPiece;
        const Values right = load_right(first);
        for (int64_t row = 0; row < t_.rows; ++row) {
          const Value factors = left.Load(b_, Query(row), first, kPiece);
          for (int64_t i = 0; i < std::ssize(right); ++i) {
            Value& sum = sums[row * width + i % width];
            sum = b_.create<mlir::math::FmaOp>(b_.TakeLanes(factors, i / width, 1), right[i], sum);
          }
        }
      }
      return sums;
    });
  }

  const SharedTile weights_;
};

}  // namespace

std::unique_ptr<AttentionProducts> AttentionProducts::Create(Grid& grid,
                                                             const AttentionTiling& tiling,
                                                             const AttentionTiles& tiles) {
  if (tiling.has_tensor_cores) return std::make_unique<TensorCoreProducts>(grid, tiling, tiles);
  return std::make_unique<FmaProducts>(grid, tiling, tiles);
}

}  // namespace graphcc::gpu
