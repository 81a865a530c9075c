// Emits dots and convolutions. With AVX2, f32[1024,1024] by f32[1024,1024] becomes
//
//   for each task: 6 rows by 64 columns           // Those columns of the right operand stay in L2.
//     for each panel of 16 columns
//       sums = 6 x 2 registers
//       for k in 0..1024
//         load 2 vectors of the panel
//         for each of the 6 rows: broadcast lhs[row, k], and multiply-add twice
//       apply bias, activation and so on to the sums, and store them
//
// The left operand is read where it lies, through its index map. So a convolution differs only in
// having several loops in place of `k`, and rows that are not evenly spaced.
//
// A large right operand that is not a weight is computed here too: each task first packs its block
// into scratch memory, and so has many more rows.
//
// The sums wait in scratch memory in two cases: if the ops that follow are too long to repeat for
// each register; and if the depth is too great for L2, when a task has more rows and passes over
// them once for each stretch of the depth.

#include <algorithm>
#include <optional>

#include "backends/cpu/emitters/emitters.h"
#include "backends/cpu/emitters/matrix_panels.h"
#include "backends/cpu/matrix_tiling.h"
#include "hlo/analysis/index_maps.h"
#include "hlo/ir/dims.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace graphcc::cpu {
namespace {

namespace arith = mlir::arith;
using codegen::Values;
using hlo::Coordinates;
using hlo::Index;
using mlir::Value;

constexpr int64_t kMaxShortEpilogueOps = 8;

// Whether all that follows the product is a few instructions for each vector.
bool HasShortEpilogue(hlo::FusionOp fusion) {
  int64_t count = 0;
  for (mlir::Operation& op : fusion.getBody()->without_terminator()) {
    if (hlo::IsRearrangement(&op) ||
        mlir::isa<hlo::ConstantOp, hlo::DynamicSliceOp, hlo::PackedDotOp>(op))
      continue;
    if (!mlir::isa<hlo::AddOp, hlo::ClampOp, hlo::CompareOp, hlo::DivOp, hlo::MaxOp, hlo::MinOp,
                   hlo::MulOp, hlo::NegOp, hlo::SelectOp, hlo::SubtractOp>(op)) {
      return false;
    }
    ++count;
  }
  return count <= kMaxShortEpilogueOps;
}

class MatrixEmitter {
 public:
  MatrixEmitter(Kernel& kernel, hlo::PackedDotOp op)
      : kernel_(kernel),
        b_(kernel.builder()),
        op_(op),
        element_(codegen::StorageType(hlo::ElementTypeOf(op))),
        batch_shape_(LhsSizes(op.getBatchDimensions())),
        row_shape_(LhsSizes(op.getFreeDimensions())),
        contracted_shape_(LhsSizes(op.getContractingDimensions())),
        depth_shape_(MergeDepth()),
        panel_width_(hlo::ShapeOf(op.getRhs()).back()),
        problem_{.rows = hlo::Product(row_shape_),
                 .columns = hlo::ShapeOf(op).back(),
                 .depth = hlo::Product(depth_shape_),
                 .element_bytes = hlo::ElementBytes(hlo::ElementTypeOf(op))},
        tiling_(Tiling()),
        sums_(AllocateSums()),
        panels_(kernel, op, problem_, tiling_) {}

  void Emit() {
    const int64_t batches = hlo::Product(batch_shape_);
    const int64_t rows = llvm::divideCeilSigned(problem_.rows, tiling_.block_rows);
    const int64_t columns = llvm::divideCeilSigned(problem_.columns, tiling_.block_columns);
    const hlo::RowBlocksAttr group = kernel_.fusion().getRowBlocksAttr();
    if (!group) {
      return kernel_.ForTasks({batches, columns, rows}, [&](const Coordinates& task) {
        EmitBlock({.batch = task[0], .row = task[2], .column = task[1]});
      });
    }
    if (GroupCutsMatrices()) {
      return kernel_.ForTasks({batches, rows}, [&](const Coordinates& task) {
        b_.For(columns, [&](const Index& column) {
          EmitBlock({.batch = task[0], .row = task[1], .column = column});
        });
      });
    }
    const int64_t matrices = batches / group.getAllRows();
    kernel_.ForGroupRows([&](const Index& group_row) {
      b_.ForEach({matrices, columns, rows}, [&](const Coordinates& at) {
        EmitBlock({.batch = group_row * matrices + at[0], .row = at[2], .column = at[1]});
      });
    });
  }

 private:
  hlo::Dims LhsSizes(llvm::ArrayRef<int64_t> dimensions) {
    return hlo::SelectDimensions(hlo::ShapeOf(op_.getLhs()), dimensions);
  }

  // The last contracted dimensions are one loop if they are one run in memory.
  hlo::Dims MergeDepth() {
    const Rows merged = ChooseRows(contracted_shape_, [&](const Coordinates& at,
                                                          hlo::Unknowns& unknowns) {
      const Coordinates batch = unknowns.Inside(batch_shape_);
      return hlo::CollectAccesses(
          op_.getLhs(), hlo::LhsCoordinates(op_, batch, unknowns.Inside(row_shape_), at), unknowns);
    });
    return hlo::Join(merged.outer_shape(), hlo::Dims{merged.length()});
  }

  // Whether the rows of a row group are parts of a matrix, and not whole ones.
  bool GroupCutsMatrices() const {
    const hlo::RowBlocksAttr blocks = kernel_.fusion().getRowBlocksAttr();
    return blocks && blocks.getAllRows() > hlo::Product(batch_shape_);
  }

  MatrixTiling Tiling() {
    if (PacksPanels(op_)) return ChooseTilingForPacking(problem_, panel_width_, kernel_.target());
    if (!GroupCutsMatrices()) return ChooseTiling(problem_, panel_width_, kernel_.target());
    const hlo::RowBlocksAttr blocks = kernel_.fusion().getRowBlocksAttr();
    return ChooseTiling(problem_, panel_width_,
                        problem_.rows / blocks.getRows() * blocks.getBlock(), kernel_.target());
  }

  std::optional<codegen::Buffer> AllocateSums() {
    if (tiling_.block_depth >= problem_.depth && HasShortEpilogue(kernel_.fusion()))
      return std::nullopt;
    return kernel_.AllocateScratch(element_, tiling_.block_rows * tiling_.block_columns);
  }

  Value Zeros() { return b_.Spread(b_.Zeros(element_), tiling_.lanes); }

  Index SumOffset(const Block& block, const Index& row, const Index& column) const {
    return (row - block.row * tiling_.block_rows) * tiling_.block_columns + column -
           block.column * tiling_.block_columns;
  }

  void EmitBlock(const Block& block) {
    if (tiling_.block_depth == problem_.depth) {
      MultiplyStretch(block, {0, depth_shape_});
    } else {
      MultiplyInStretches(block);
    }
    if (sums_) FinishFromScratch(block);
  }

  // The depth is cut along its outermost dimension that is too large to take whole.
  void MultiplyInStretches(const Block& block) {
    b_.For(sums_->size / tiling_.lanes, [&](const Index& i) {
      b_.Store(*sums_, i * tiling_.lanes + Index::Lanes(tiling_.lanes), Zeros());
    });
    size_t cut = 0;
    int64_t inner = problem_.depth / depth_shape_[0];
    while (inner > tiling_.block_depth) inner /= depth_shape_[++cut];
    const int64_t pieces = llvm::divideCeilSigned(depth_shape_[cut], tiling_.block_depth / inner);
    b_.ForEach(llvm::ArrayRef(depth_shape_).take_front(cut), [&](Coordinates origin) {
      origin.resize(depth_shape_.size());
      hlo::Dims shape = depth_shape_;
      std::fill_n(shape.begin(), cut, 1);
      kernel_.ForRow(depth_shape_[cut], llvm::divideCeilSigned(depth_shape_[cut], pieces),
                     [&](const Index& start, int64_t size) {
                       origin[cut] = start;
                       shape[cut] = size;
                       MultiplyStretch(block, {Linearize(origin, depth_shape_), shape});
                     });
    });
  }

  void MultiplyStretch(const Block& block, const Stretch& stretch) {
    panels_.Prepare(block, stretch);
    kernel_.ForSteps(block.row, tiling_.block_rows / tiling_.tile_rows, problem_.rows,
                     tiling_.tile_rows, [&](const Index& row, int64_t rows) {
                       kernel_.ForSteps(block.column, tiling_.block_columns / tiling_.tile_columns,
                                        problem_.columns, tiling_.tile_columns,
                                        [&](const Index& column, int64_t columns) {
                                          EmitTile({block, row, rows, column, columns}, stretch);
                                        });
                     });
  }

  // Calls `visit` with the row and the first column, in the tile, of each of its registers.
  void ForEachRegister(const Tile& tile, llvm::function_ref<void(int64_t, int64_t)> visit) const {
    for (int64_t row = 0; row < tile.rows; ++row) {
      for (int64_t column = 0; column < tile.columns; column += tiling_.lanes) visit(row, column);
    }
  }

  void EmitTile(const Tile& tile, const Stretch& stretch) {
    const auto waiting_place = [&](int64_t row, int64_t column) {
      return SumOffset(tile.block, tile.row + row, tile.column + column) +
             Index::Lanes(tiling_.lanes);
    };
    Values sums;
    ForEachRegister(tile, [&](int64_t row, int64_t column) {
      sums.push_back(stretch.shape == depth_shape_ ? Zeros()
                                                   : b_.Load(*sums_, waiting_place(row, column)));
    });
    const size_t registers = sums.size();
    sums.resize(registers * CountChains(), Zeros());
    sums = AddStretch(tile, stretch, sums);
    for (; sums.size() > registers; sums.pop_back()) {
      Value& earlier = sums[sums.size() - 1 - registers];
      earlier = b_.create<arith::AddFOp>(earlier, sums.back());
    }
    const Value* sum = sums.begin();
    ForEachRegister(tile, [&](int64_t row, int64_t column) {
      if (sums_) return b_.Store(*sums_, waiting_place(row, column), *sum++);
      const int64_t lanes = std::min(tiling_.lanes, tile.columns - column);
      Finish(tile.block, tile.row + row, tile.column + column + Index::Lanes(lanes),
             b_.TakeLanes(*sum++, 0, lanes));
    });
  }

  // If the whole result is too few registers to hide the latency of a multiply-add, the steps take
  // turns among several sets of sums.
  int64_t CountChains() const {
    if (element_.isInteger()) return 1;
    const int64_t vectors = problem_.rows * llvm::divideCeilSigned(problem_.columns, tiling_.lanes);
    const auto fitting = static_cast<uint64_t>(kernel_.target().operations_in_flight / vectors);
    return std::clamp<int64_t>(llvm::bit_floor(fitting), 1, kUnroll);
  }

  Values AddStretch(const Tile& tile, const Stretch& stretch, const Values& sums) {
    const llvm::ArrayRef<int64_t> shape = stretch.shape;
    const bool is_rare =
        (tile.rows < tiling_.tile_rows && panels_.CountTilesPerBlock() > kManyTiles) ||
        tile.columns < std::min(tiling_.tile_columns, problem_.columns);
    const int64_t unroll = is_rare ? 1 : kUnroll;
    return b_.ForEach(shape.drop_back(), sums, [&](Coordinates at, mlir::ValueRange outer) {
      at.emplace_back();
      const auto steps = [&](const Index& first, int64_t count, Values partial) {
        for (int64_t i = 0; i < count; ++i) {
          at.back() = first + i;
          const Index step = Linearize(at, shape);
          if (i == 0 && !is_rare && !GroupCutsMatrices()) panels_.Prefetch(tile, stretch, step);
          AddProducts(tile, stretch, Linearize(at, depth_shape_),
                      &partial[i % CountChains() * partial.size() / CountChains()]);
        }
        return partial;
      };
      const int64_t rounds = shape.back() / unroll;
      return steps(rounds * unroll, shape.back() % unroll,
                   b_.For(rounds, outer, [&](const Index& round, mlir::ValueRange partial) {
                     return steps(round * unroll, unroll, partial);
                   }));
    });
  }

  // One step of the depth: an outer product of a column of the left operand and a row of the panel.
  void AddProducts(const Tile& tile, const Stretch& stretch, const Index& step, Value* sum) {
    const Values rhs = panels_.LoadRow(tile, stretch, step);
    const Coordinates batch = Delinearize(tile.block.batch, batch_shape_);
    const Coordinates contracted = Delinearize(stretch.first + step, contracted_shape_);
    for (int64_t row = 0; row < tile.rows; ++row) {
      const Coordinates lhs_at =
          hlo::LhsCoordinates(op_, batch, Delinearize(tile.row + row, row_shape_), contracted);
      const Value lhs = b_.Spread(kernel_.elements().Emit(op_.getLhs(), lhs_at), tiling_.lanes);
      for (const Value vector : rhs) {
        *sum = MultiplyAdd(lhs, vector, *sum);
        ++sum;
      }
    }
  }

  Value MultiplyAdd(Value x, Value y, Value sum) {
    if (element_.isInteger()) return b_.create<arith::AddIOp>(b_.create<arith::MulIOp>(x, y), sum);
    constexpr auto kContract = arith::FastMathFlags::contract;
    return b_.create<arith::AddFOp>(b_.create<arith::MulFOp>(x, y, kContract), sum, kContract);
  }

  void FinishFromScratch(const Block& block) {
    const int64_t lanes = tiling_.lanes;
    b_.ForBlock(block.row, tiling_.block_rows, problem_.rows, [&](const Index& row) {
      kernel_.ForSteps(block.column, tiling_.block_columns / lanes, problem_.columns, lanes,
                       [&](const Index& start, int64_t size) {
                         const Index column = start + Index::Lanes(size);
                         Finish(block, row, column, b_.Load(*sums_, SumOffset(block, row, column)));
                       });
    });
  }

  void Finish(const Block& block, const Index& row, const Index& column, Value sums) {
    kernel_.EmitResults((block.batch * problem_.rows + row) * problem_.columns + column, op_, sums);
  }

  Kernel& kernel_;
  codegen::KernelBuilder& b_;
  hlo::PackedDotOp op_;
  const mlir::Type element_;
  const hlo::Dims batch_shape_;
  const hlo::Dims row_shape_;
  const hlo::Dims contracted_shape_;
  const hlo::Dims depth_shape_;  // The loops that walk `contracted_shape_`.
  const int64_t panel_width_;
  const MatrixProblem problem_;
  const MatrixTiling tiling_;

  const std::optional<codegen::Buffer> sums_;
  Panels panels_;
};

}  // namespace

void EmitHero(Kernel& kernel, hlo::PackedDotOp op) { MatrixEmitter(kernel, op).Emit(); }

}  // namespace graphcc::cpu
