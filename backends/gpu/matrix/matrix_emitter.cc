// A block computes one tile of the result, and walks along the depth. For bf16 in tiles of 128x128,
// each of four warps keeps 64x64 sums, and a stage holds 64 of the depth. With three stages, the
// warps multiply stage 0 while the copies into stage 1 arrive and those into stage 2 start, so
// there is one barrier for each stage. Likewise a warp loads its next registers before it
// multiplies the last.
//
// The sums then pass through shared memory, where the slices of the depth are added up. From there
// each thread takes vectors along the rows, applies the ops that follow, and stores them.

#include "backends/gpu/matrix/matrix_emitter.h"

#include <algorithm>
#include <numeric>

#include "backends/common/planning/matrix_sizes.h"
#include "backends/gpu/emitters/intrinsics.h"
#include "backends/gpu/matrix/lower_dots.h"
#include "backends/gpu/matrix/multiplier.h"
#include "hlo/analysis/index_maps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace graphcc::gpu {
namespace {

namespace arith = mlir::arith;
using codegen::Values;
using hlo::Coordinates;
using hlo::Index;
using mlir::Value;

// Blocks that run at the same time cover this many rows of tiles, and so share both operands.
constexpr int64_t kTilesPerGroup = 8;
// Between the rows of the sums, in elements.
constexpr int64_t kSumPadding = 8;

MatrixView LeftView(hlo::PackedDotOp op) {
  const codegen::MatrixSizes sizes = codegen::MatrixSizesOf(op);
  return {op.getLhs(), sizes.batch, sizes.rows, sizes.depth,
          [op](const Index& batch, const Index& row, const Index& depth) mutable {
            const auto among = [&](const Index& index, llvm::ArrayRef<int64_t> dimensions) {
              return Delinearize(index,
                                 hlo::SelectDimensions(hlo::ShapeOf(op.getLhs()), dimensions));
            };
            return hlo::LhsCoordinates(op, among(batch, op.getBatchDimensions()),
                                       among(row, op.getFreeDimensions()),
                                       among(depth, op.getContractingDimensions()));
          }};
}

// There is one panel, or one for each column.
MatrixView RightView(hlo::PackedDotOp op) {
  const codegen::MatrixSizes sizes = codegen::MatrixSizesOf(op);
  const llvm::ArrayRef<int64_t> shape = hlo::ShapeOf(op.getRhs());
  const size_t panel = op.getBatchDimensions().size();
  return {op.getRhs(), sizes.batch, sizes.columns, sizes.depth,
          [=](const Index& batch, const Index& column, const Index& depth) {
            Coordinates at = Delinearize(batch, shape.take_front(panel));
            at.push_back(shape.back() == 1 ? column : 0);
            llvm::append_range(at, Delinearize(depth, shape.drop_front(panel + 1).drop_back()));
            at.push_back(shape.back() == 1 ? 0 : column);
            return at;
          }};
}

class MatrixEmitter {
 public:
  MatrixEmitter(Kernel& kernel, hlo::PackedDotOp op)
      : kernel_(kernel),
        grid_(kernel.grid()),
        b_(kernel.builder()),
        op_(op),
        sizes_(codegen::MatrixSizesOf(op)),
        element_(hlo::ElementTypeOf(op.getLhs())),
        sum_type_(codegen::StorageType(hlo::ElementTypeOf(op))),
        uses_tensor_cores_(op->hasAttr(kTensorCoresAttribute)),
        left_(kernel, LeftView(op)),
        right_(kernel, RightView(op)),
        tiling_(ChooseTiling({sizes_.batch, sizes_.rows, sizes_.columns, sizes_.depth,
                              hlo::ElementBytes(element_), uses_tensor_cores_, left_.fetching(),
                              right_.fetching()})) {}

  void Emit() {
    grid_.SetThreads(tiling_.threads(), tiling_.resident_blocks);
    const Coordinates place = Delinearize(
        grid_.Thread() / kWarpSize,
        {tiling_.slices, tiling_.rows / tiling_.warp_rows, tiling_.columns / tiling_.warp_columns});
    slice_ = place[0];
    const WarpTile warp = {AllocateStages(left_.along(), tiling_.rows),
                           AllocateStages(right_.along(), tiling_.columns),
                           place[1] * tiling_.warp_rows,
                           place[2] * tiling_.warp_columns,
                           tiling_.warp_rows,
                           tiling_.warp_columns};
    multiplier_ = uses_tensor_cores_ ? TensorCoreMultiplier(grid_, element_, warp)
                                     : FmaMultiplier(grid_, warp);

    const int64_t down = llvm::divideCeilSigned(sizes_.rows, tiling_.rows);
    const int64_t across = llvm::divideCeilSigned(sizes_.columns, tiling_.columns);
    const int64_t groups = llvm::divideCeilSigned(down, kTilesPerGroup);
    const int64_t group = llvm::divideCeilSigned(down, groups);
    grid_.ForBlocks({sizes_.batch, groups, across, group}, [&](const Coordinates& block) {
      grid_.IfBelow(block[1] * group + block[3], down, [&](const Index& tile_row) {
        batch_ = block[0];
        row_ = tile_row * tiling_.rows;
        column_ = block[2] * tiling_.columns;
        StoreSums(warp, Multiply(warp));
      });
    });
  }

 private:
  Stages AllocateStages(Along along, int64_t free) {
    const bool is_deep = along == Along::kDepth;
    int64_t pitch = is_deep ? tiling_.depth : free;
    if (is_deep && !uses_tensor_cores_) pitch += kVectorBytes / hlo::ElementBytes(element_);
    const codegen::Buffer memory = grid_.AllocateShared(
        codegen::StorageType(element_), tiling_.stages * (is_deep ? free : tiling_.depth) * pitch);
    if (!shared_) shared_ = memory.pointer;
    return {uses_tensor_cores_ ? SharedTile::Swizzled(memory, pitch)
                               : SharedTile::Padded(memory, pitch),
            along, free, tiling_.depth};
  }

  // Fetches part number `part` of the depth, which is all zeros beyond the end. The copies start in
  // `turns`, each after a call of `work`.
  void Fetch(const WarpTile& warp, const Index& part, int64_t turns,
             llvm::function_ref<void(int64_t turn)> work) {
    const OperandReader::Part left = {warp.left, part % tiling_.stages, batch_, row_,
                                      part * tiling_.depth};
    const OperandReader::Part right = {warp.right, left.stage, batch_, column_, left.depth};
    const Values left_pieces = left_.StartLoads(left);
    const Values right_pieces = right_.StartLoads(right);
    for (int64_t turn = 0; turn < turns; ++turn) {
      work(turn);
      left_.StartCopies(left, turn, turns);
      right_.StartCopies(right, turn, turns);
    }
    CommitCopies(b_);
    left_.FinishLoads(left, left_pieces);
    right_.FinishLoads(right, right_pieces);
  }

  Values Multiply(const WarpTile& warp) {
    const int64_t ahead = tiling_.stages - 1;
    const int64_t slice_depth = tiling_.depth / tiling_.slices;
    const auto load = [&](const Index& part, int64_t depth) {
      return multiplier_->Load(part % tiling_.stages, slice_ * slice_depth + depth);
    };
    const auto await_and_load = [&](const Index& part) {
      WaitForCopies(b_, ahead - 1);
      Barrier(b_);
      return load(part, 0);
    };
    b_.For(ahead, [&](const Index& part) { Fetch(warp, part, 1, [](int64_t) {}); });

    const int64_t count = tiling_.warp_rows * tiling_.warp_columns / kWarpSize;
    Values state(count, b_.Zeros(sum_type_));
    state.append(await_and_load(0));
    state = b_.For(llvm::divideCeilSigned(sizes_.depth, tiling_.depth), state,
                   [&](const Index& counter, mlir::ValueRange carried) {
                     const Index part = Narrow(counter);
                     Values sums(carried.take_front(count));
                     Values operands(carried.drop_front(count));
                     const auto advance = [&](Values next) {
                       sums = multiplier_->MultiplyAdd(operands, sums);
                       operands = std::move(next);
                     };
                     const int64_t step = multiplier_->step();
                     const int64_t steps = slice_depth / step;
                     Fetch(warp, part + ahead, std::max<int64_t>(steps - 1, 1), [&](int64_t turn) {
                       if (steps > 1) advance(load(part, (turn + 1) * step));
                     });
                     advance(await_and_load(part + 1));
                     sums.append(operands);
                     return sums;
                   });
    WaitForCopies(b_, 0);
    state.truncate(count);
    return state;
  }

  // Shows LLVM the range of a counter, so that it divides in few bits.
  Index Narrow(const Index& counter) {
    const hlo::Range range = counter.range();
    const Value mask = b_.Integer(static_cast<int64_t>(llvm::NextPowerOf2(range.high)) - 1);
    return b_.Variable(b_.create<arith::AndIOp>(b_.Evaluate(counter), mask), range);
  }

  // The sums take the place of the stages, some rows at a time if they must.
  void StoreSums(const WarpTile& warp, mlir::ValueRange sums) {
    const int64_t pitch = tiling_.columns + kSumPadding;
    const int64_t row_bytes = tiling_.slices * pitch * hlo::ElementBytes(hlo::ElementTypeOf(op_));
    int64_t height = tiling_.rows;
    while (height > tiling_.warp_rows &&
           height * row_bytes > std::max(grid_.shared_bytes(), kMaxSharedBytes / 2)) {
      height /= 2;
    }
    grid_.AllocateShared(b_.getI8Type(),
                         std::max<int64_t>(height * row_bytes - grid_.shared_bytes(), 0));
    const SharedTile tile =
        SharedTile::Padded({shared_, sum_type_, tiling_.slices * height * pitch}, pitch);
    b_.For(tiling_.rows / height, [&](const Index& pass) {
      Barrier(b_);
      grid_.IfBelow(warp.row - pass * height, height, [&](const Index& row) {
        multiplier_->Store(sums, tile, slice_ * height + row);
      });
      Barrier(b_);
      EmitResults(tile, row_ + pass * height, height);
    });
  }

  void EmitResults(const SharedTile& tile, const Index& first_row, int64_t height) {
    // Narrow operands say nothing about what the ops that follow can do.
    const int64_t lanes = std::gcd(
        kVectorBytes / std::max<int64_t>(
                           hlo::ElementBytes(hlo::ElementTypeOf(kernel_.fusion().getResult(0))), 2),
        sizes_.columns);
    const int64_t per_row = tiling_.columns / lanes;
    grid_.ForEach(height * per_row, [&](const Index& number) {
      const Index y = number / per_row;
      grid_.IfBelow(first_row + y, sizes_.rows, [&](const Index& row) {
        grid_.IfBelow(
            column_ / lanes + number % per_row, sizes_.columns / lanes, [&](const Index& vector) {
              const Index offset = (batch_ * sizes_.rows + row) * sizes_.columns + vector * lanes;
              kernel_.EmitResults(offset + Index::Lanes(lanes), op_,
                                  AddSlices(tile, height, y, number % per_row * lanes, lanes));
            });
      });
    });
  }

  Value AddSlices(const SharedTile& tile, int64_t height, const Index& row, const Index& column,
                  int64_t lanes) {
    Value total = tile.Load(b_, row, column, lanes);
    for (int64_t slice = 1; slice < tiling_.slices; ++slice) {
      const Value part = tile.Load(b_, slice * height + row, column, lanes);
      total = sum_type_.isInteger() ? b_.create<arith::AddIOp>(total, part).getResult()
                                    : b_.create<arith::AddFOp>(total, part).getResult();
    }
    return total;
  }

  Kernel& kernel_;
  Grid& grid_;
  codegen::KernelBuilder& b_;
  hlo::PackedDotOp op_;
  codegen::MatrixSizes sizes_;
  mlir::Type element_;
  mlir::Type sum_type_;
  bool uses_tensor_cores_;
  OperandReader left_;
  OperandReader right_;
  Tiling tiling_;
  std::unique_ptr<Multiplier> multiplier_;
  Value shared_;  // The start of the stages.
  Index slice_;   // The warp's.
  // The corner of the block's tile.
  Index batch_;
  Index row_;
  Index column_;
};

}  // namespace

void EmitHero(Kernel& kernel, hlo::PackedDotOp op) { MatrixEmitter(kernel, op).Emit(); }

}  // namespace graphcc::gpu
