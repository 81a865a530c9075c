// A block keeps a tile of queries, and walks the keys. For each query it carries the largest logit
// so far, the total of the weights, and their products with the values. When the maximum rises from
// m to n, the other two shrink by e^(m - n). The division comes last.
//
// For 16 heads of f16[1024,64], a block of four warps keeps 64 queries, and walks 16 tiles of 64
// keys. A tile's values arrive while its scores are computed, and the next keys during their mix.
//
// The maximum starts at the lowest finite number, so logits of -inf have the weight 0 wherever they
// are. If all of a row's are, its result is 0 / 0, the NaN that the graph's -inf - -inf gives.

#include "backends/gpu/attention/attention_emitter.h"

#include <limits>
#include <numbers>

#include "backends/gpu/attention/products.h"
#include "backends/gpu/attention/tile_copy.h"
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
using Limits = std::numeric_limits<float>;

// What a thread carries for its queries. The totals are of its own keys only.
struct Running {
  static Running From(mlir::ValueRange all, int64_t rows) {
    return {all.take_front(rows), all.slice(rows, rows), all.drop_front(2 * rows)};
  }
  Values All() const { return llvm::to_vector(llvm::concat<const Value>(maxima, totals, sums)); }

  Values maxima;
  Values totals;
  Values sums;
};

class BlockEmitter {
 public:
  BlockEmitter(Kernel& kernel, const Attention& attention, const AttentionTiling& tiling,
               const hlo::Coordinates& block)
      : kernel_(kernel),
        b_(kernel.builder()),
        attention_(attention),
        t_(tiling),
        head_(block[0]),
        first_query_(block[1] * tiling.queries()),
        tiles_{Allocate(t_.queries(), t_.key_pitch), Allocate(t_.keys, t_.key_pitch),
               Allocate(t_.keys, t_.value_pitch)},
        products_(AttentionProducts::Create(kernel.grid(), tiling, tiles_)) {}

  void Run() {
    CopyQueries();
    CopyKeys(0);
    const Running start = {Values(t_.rows, Float(Limits::lowest())), Values(t_.rows, Float(0)),
                           Values(t_.rows * t_.value_size / t_.sharers, Float(0))};
    const int64_t whole_tiles = attention_.keys() / t_.keys;
    Running running = Running::From(
        b_.For(whole_tiles, start.All(),
               [&](const Index& tile, mlir::ValueRange carried) {
                 return TakeTile(tile, t_.keys, Running::From(carried, t_.rows)).All();
               }),
        t_.rows);
    if (const int64_t rest = attention_.keys() % t_.keys; rest > 0) {
      running = TakeTile(whole_tiles, llvm::alignTo(rest, kKeyMultiple), running);
    }
    for (int64_t row = 0; row < t_.rows; ++row) StoreRow(row, running);
  }

 private:
  SharedTile Allocate(int64_t rows, int64_t pitch) {
    return SharedTile::Padded(
        kernel_.grid().AllocateShared(codegen::StorageType(t_.element), rows * pitch), pitch);
  }

  void CopyQueries() {
    const auto locate = std::bind_front(&Attention::QueryAt, &attention_, head_);
    TileCopy{.source = attention_.query.value,
             .rows = attention_.queries(),
             .columns = attention_.key_size(),
             .locate = locate,
             .tile = tiles_.queries,
             .element = t_.element,
             .tile_columns = t_.key_size}
        .Start(kernel_, first_query_, t_.queries());
  }

  void CopyKeys(const Index& tile) {
    const auto locate = std::bind_front(&Attention::KeyAt, &attention_, head_);
    TileCopy{.source = attention_.key.value,
             .rows = attention_.keys(),
             .columns = attention_.key_size(),
             .locate = locate,
             .tile = tiles_.keys,
             .element = t_.element,
             .tile_columns = t_.key_size}
        .Start(kernel_, tile * t_.keys, t_.keys);
  }

  void CopyValues(const Index& tile, int64_t keys) {
    const auto locate = std::bind_front(&Attention::ValueAt, &attention_, head_);
    TileCopy{.source = attention_.value.value,
             .rows = attention_.keys(),
             .columns = attention_.value_size(),
             .locate = locate,
             .tile = tiles_.values,
             .element = t_.element,
             .tile_columns = t_.value_size,
             .row_in_tile = [&](const Index& key) { return products_->RowOfValues(key); }}
        .Start(kernel_, tile * t_.keys, keys);
  }

  // After this, all threads have also finished with the tile that is to be overwritten next.
  void AwaitCopies() {
    CommitCopies(b_);
    WaitForCopies(b_, 0);
    Barrier(b_);
  }

  Running TakeTile(const Index& tile, int64_t keys, Running running) {
    AwaitCopies();
    CopyValues(tile, keys);
    Values weights = Logits(tile * t_.keys, products_->Score(keys));
    AwaitCopies();
    const int64_t tiles = llvm::divideCeilSigned(attention_.keys(), t_.keys);
    if (tile.range().low + 1 < tiles) {
      kernel_.grid().IfBelow(tile + 1, tiles, [&](const Index& next) { CopyKeys(next); });
    }
    for (int64_t row = 0; row < t_.rows; ++row) {
      Weigh(RowOf(weights, row), running.maxima[row], running.totals[row],
            RowOf(running.sums, row));
    }
    running.sums = products_->Mix(keys, weights, running.sums);
    return running;
  }

  Values Logits(const Index& first_key, Values scores) {
    for (int64_t row = 0; row < t_.rows; ++row) {
      const Index query = b_.Clamp(first_query_ + products_->Query(row), attention_.queries());
      for (auto [column, score] : llvm::enumerate(RowOf(scores, row))) {
        const Index key = first_key + products_->Key(column);
        kernel_.elements().Bind(attention_.scores->getResult(0), score);
        score = kernel_.elements().Emit(
            attention_.logits, attention_.LogitAt(head_, query, b_.Clamp(key, attention_.keys())));
        if (const Value exists = b_.IsBelow(key, attention_.keys())) {
          score = b_.create<arith::SelectOp>(exists, score, Float(-Limits::infinity()));
        }
      }
    }
    return scores;
  }

  // Turns one query's logits into weights. A NaN passes the maximum by, but stays in the total.
  void Weigh(llvm::MutableArrayRef<Value> logits, Value& maximum, Value& total,
             llvm::MutableArrayRef<Value> sums) {
    const Value earlier = maximum;
    for (const Value logit : logits) maximum = b_.create<arith::MaxNumFOp>(maximum, logit);
    maximum = AmongSharers<arith::MaxNumFOp>(maximum);
    const Value shrink = Power(earlier, maximum);
    total = b_.create<arith::MulFOp>(total, shrink);
    for (Value& logit : logits) {
      const Value weight = Power(logit, maximum);
      total = b_.create<arith::AddFOp>(total, weight);
      logit = Guard(weight);
    }
    const Value factor = Guard(shrink);
    for (Value& sum : sums) sum = b_.create<arith::MulFOp>(sum, factor);
  }

  void StoreRow(int64_t row, Running& running) {
    const Value total = AmongSharers<arith::AddFOp>(running.totals[row]);
    Value factor = b_.create<arith::DivFOp>(Float(1), total);
    if (attention_.zeroes_nan) {
      factor = b_.create<arith::SelectOp>(
          b_.create<arith::CmpFOp>(arith::CmpFPredicate::OGT, total, Float(0)), factor, Float(0));
    }
    const Values results = llvm::map_to_vector(RowOf(running.sums, row), [&](Value sum) -> Value {
      return b_.create<mlir::math::FmaOp>(sum, factor, Float(0));  // No sum of products is -0.
    });
    const int64_t lanes = attention_.value_size() % t_.run == 0 ? t_.run : 1;
    kernel_.grid().IfBelow(
        first_query_ + products_->Query(row), attention_.queries(), [&](const Index& query) {
          for (int64_t column = 0; column < std::ssize(results); column += lanes) {
            StoreRun(query, products_->Feature(column),
                     llvm::ArrayRef(results).slice(column, lanes));
          }
        });
  }

  void StoreRun(const Index& query, const Index& feature, llvm::ArrayRef<Value> results) {
    const int64_t lanes = std::ssize(results);
    kernel_.grid().IfBelow(feature / lanes, attention_.value_size() / lanes, [&](const Index& run) {
      kernel_.EmitResults(attention_.OffsetInMix(head_, query, run * lanes + Index::Lanes(lanes)),
                          attention_.mix, b_.Pack(results));
    });
  }

  llvm::MutableArrayRef<Value> RowOf(Values& share, int64_t row) const {
    const int64_t width = std::ssize(share) / t_.rows;
    return llvm::MutableArrayRef(share).slice(row * width, width);
  }

  template <typename Op>
  Value AmongSharers(Value x) {
    for (int64_t distance = 1; distance < t_.sharers; distance *= 2) {
      x = b_.create<Op>(x, Exchange(b_, x, Shuffle::kXor, distance));
    }
    return x;
  }

  // e^(x - maximum). Scaling each of them first would overflow for the lowest float, a common mask.
  Value Power(Value x, Value maximum) {
    const Value exponent = b_.create<arith::MulFOp>(b_.create<arith::SubFOp>(x, maximum),
                                                    Float(std::numbers::log2e_v<float>));
    return b_
        .create<mlir::LLVM::CallIntrinsicOp>(
            x.getType(), b_.getStringAttr("llvm.nvvm.ex2.approx.ftz.f"), mlir::ValueRange(exponent))
        .getResult(0);
  }

  // The sums of a row that will be zeroed are to be NaN only where a value is not finite.
  Value Guard(Value weight) {
    return attention_.zeroes_nan ? b_.create<arith::MaxNumFOp>(weight, Float(0)) : weight;
  }

  Value Float(float value) { return b_.create<arith::ConstantOp>(b_.getF32FloatAttr(value)); }

  Kernel& kernel_;
  codegen::KernelBuilder& b_;
  const Attention& attention_;
  const AttentionTiling& t_;
  const Index head_;
  const Index first_query_;
  const AttentionTiles tiles_;
  const std::unique_ptr<AttentionProducts> products_;
};

}  // namespace

void EmitHero(Kernel& kernel, hlo::DotGeneralOp mix) {
  const std::optional<Attention> attention = Attention::EndingIn(mix);
  if (!attention) llvm::reportFatalInternalError("a fusion holds a dot that is not attention's");
  const AttentionTiling tiling = ChooseTiling(*attention, kernel.target());
  // Left to itself, ptxas may spill to make room for one more block.
  kernel.grid().SetThreads(tiling.threads, /*resident_blocks=*/1);
  kernel.grid().ForBlocks(
      {attention->heads(), llvm::divideCeilSigned(attention->queries(), tiling.queries())},
      [&](const hlo::Coordinates& block) {
        BlockEmitter(kernel, *attention, tiling, block).Run();
      });
}

}  // namespace graphcc::gpu
