// Running totals. A run is cut into parts, one for each thread. A thread totals its part, learns
// the total of the parts before, and starts again from there. Along the rows of f32[64,1024], each
// row has a block of 256 threads, with four elements each.
//
// Along rows a part is a vector that stays in registers, and totals travel by shuffles. Down
// columns it is read twice, so that neighbouring threads can have neighbouring columns. Runs of
// more than 4096 never get here: hlo-expand-cumulative makes several steps of them.

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "backends/gpu/algorithms/algorithms.h"
#include "backends/gpu/algorithms/scalars.h"
#include "backends/gpu/emitters/intrinsics.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::gpu {
namespace {

using codegen::Values;
using hlo::Coordinates;
using hlo::Index;
using mlir::Value;
using mlir::ValueRange;

constexpr int64_t kMinPart = 4;
constexpr int64_t kMinThreads = 128;
constexpr int64_t kMaxThreads = 512;
constexpr int64_t kMinColumns = 8;  // Of f32, a sector of memory.

class AccumulateEmitter {
 public:
  AccumulateEmitter(Kernel& kernel, hlo::AccumulateOp op)
      : kernel_(kernel),
        grid_(kernel.grid()),
        b_(kernel.builder()),
        op_(op),
        shape_(hlo::ShapeOf(op.getResult(0))),
        length_(shape_[1]) {}

  void Emit() { shape_[2] == 1 ? EmitAlongRows() : EmitDownColumns(); }

 private:
  Values Initial() { return kernel_.elements().Emit(op_.getInitValues(), {}); }
  Values Read(const Coordinates& at) { return kernel_.elements().Emit(op_.getInputs(), at); }

  Values Combine(ValueRange earlier, ValueRange later) {
    return kernel_.elements().Apply(op_.getReducer(), earlier, later);
  }

  void EmitAlongRows() {
    const int64_t part = std::max<int64_t>(
        kMinPart, std::bit_ceil<uint64_t>(llvm::divideCeilSigned(length_, kMaxThreads)));
    const int64_t size = std::bit_ceil<uint64_t>(llvm::divideCeilSigned(length_, part));
    grid_.SetThreads(size > kWarpSize ? size : kMinThreads);
    const int64_t rows = grid_.threads() / size;
    grid_.ForBlocks(llvm::divideCeilSigned(shape_[0], rows), [&](const Coordinates& block) {
      EmitPart(block[0] * rows + grid_.Thread() / size, size, part);
    });
  }

  void EmitPart(const Index& row, int64_t size, int64_t part) {
    const int64_t lanes = std::gcd(part, length_);
    const Index member = grid_.Thread() % size;
    const auto vector_number = [&](int64_t i) { return member * (part / lanes) + i / lanes; };
    const auto place = [&](int64_t i) -> Coordinates {
      return {ClampBelow(b_, row, shape_[0]),
              ClampBelow(b_, vector_number(i), length_ / lanes) * lanes + Index::Lanes(lanes), 0};
    };
    std::vector<Values> totals;
    for (int64_t i = 0; i < part; i += lanes) {
      const Values vectors = Read(place(i));
      for (int64_t lane = 0; lane < lanes; ++lane) {
        const Values xs = llvm::map_to_vector(
            vectors, [&](Value x) { return b_.TakeLanes(b_.Spread(x, lanes), lane, 1); });
        totals.push_back(totals.empty() ? xs : Combine(totals.back(), xs));
      }
    }
    const Totals team =
        Scan(grid_, size, totals.back(), [&](ValueRange x, ValueRange y) { return Combine(x, y); });
    const Values initial = Initial();
    const Values start = SelectEach(Wrap(b_, member) == 0, initial, Combine(initial, team.before));
    for (int64_t i = 0; i < part; i += lanes) {
      b_.If(b_.And(b_.IsBelow(row, shape_[0]), b_.IsBelow(vector_number(i), length_ / lanes)), [&] {
        const Values vectors = AsVectors(llvm::ArrayRef(totals).slice(i, lanes));
        kernel_.StoreResults(Linearize(place(i), shape_), Combine(start, vectors));
      });
    }
  }

  Values AsVectors(llvm::ArrayRef<Values> lanes) {
    return llvm::map_to_vector(llvm::seq(lanes[0].size()), [&](size_t i) {
      return b_.Pack(llvm::map_to_vector(lanes, [&](const Values& xs) { return xs[i]; }));
    });
  }

  void EmitDownColumns() {
    const int64_t columns = shape_[0] * shape_[2];
    const int64_t width = columns >= kMultiprocessors * kWarpSize ? kWarpSize : kMinColumns;
    const int64_t most_threads = std::min<int64_t>(
        kMaxThreads, kMaxSharedBytes / 2 / (op_.getNumResults() * sizeof(double)));
    const int64_t wanted = std::min({2 * kFewThreads / columns, length_ / kMinPart,  //
                                     most_threads / width});
    if (wanted <= 1) {
      return grid_.ForThreads(
          columns, [&](const Coordinates& column) { Walk(column[0], 0, length_, Initial()); });
    }
    const int64_t part = llvm::divideCeilSigned(length_, wanted);
    const int64_t parts = llvm::divideCeilSigned(length_, part);
    grid_.SetThreads(parts * width);
    grid_.ForBlocks(llvm::divideCeilSigned(columns, width), [&](const Coordinates& block) {
      const Index column = block[0] * width + grid_.Thread() % width;
      const Values start = TotalAbove(ClampBelow(b_, column, columns), width, part);
      grid_.IfBelow(column, columns, [&](const Index& inside) {
        Walk(inside, grid_.Thread() / width, part, start);
      });
    });
  }

  Coordinates At(const Index& column, const Index& row) const {
    return {column / shape_[2], row, column % shape_[2]};
  }

  // Nobody needs the total of the last part, which alone may be short.
  Values TotalAbove(const Index& column, int64_t width, int64_t part) {
    const Values initial = Initial();
    const auto buffers = grid_.AllocateSharedFor(initial, grid_.threads());
    const int64_t parts = grid_.threads() / width;
    const Index own = grid_.Thread() / width;
    grid_.IfBelow(own, parts - 1, [&](const Index& whole) {
      const Values total =
          b_.For(part - 1, Read(At(column, whole * part)), [&](const Index& i, ValueRange so_far) {
            return Combine(so_far, Read(At(column, whole * part + i + 1)));
          });
      b_.StoreEach(buffers, grid_.Thread(), total);
    });
    Barrier(b_);
    return b_.For(b_.Integer(0), b_.Evaluate(own), {0, parts - 1}, initial,
                  [&](const Index& i, ValueRange so_far) {
                    return Combine(so_far,
                                   b_.LoadEach(buffers, i * width + grid_.Thread() % width));
                  });
  }

  void Walk(const Index& column, const Index& number, int64_t part, ValueRange start) {
    b_.ForBlock(number, part, length_, start, [&](const Index& row, ValueRange so_far) {
      const Values total = Combine(so_far, Read(At(column, row)));
      kernel_.StoreResults(Linearize(At(column, row), shape_), total);
      return total;
    });
  }

  Kernel& kernel_;
  Grid& grid_;
  codegen::KernelBuilder& b_;
  hlo::AccumulateOp op_;
  const llvm::ArrayRef<int64_t> shape_;
  const int64_t length_;
};

}  // namespace

void EmitHero(Kernel& kernel, hlo::AccumulateOp op) { AccumulateEmitter(kernel, op).Emit(); }

}  // namespace graphcc::gpu
