// Each thread computes one vector, and neighbouring threads neighbouring ones. For f32[512,1024] a
// warp then reads and writes 512 bytes in a row, 16 for each thread.

#include "backends/common/kernel/pieces.h"
#include "backends/common/kernel/rows.h"
#include "backends/common/unrolled/emit_unrolled.h"
#include "backends/gpu/emitters/emitters.h"
#include "backends/gpu/emitters/transpose_emitter.h"
#include "backends/gpu/fusion_limits.h"
#include "hlo/ir/dims.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::gpu {
namespace {

using hlo::Coordinates;
using hlo::Index;

int64_t ChooseLanes(const Kernel& kernel, const codegen::Rows& rows) {
  if (hlo::Product(rows.shape) < kFewThreads) return 1;
  // The rows after a ragged one would be misaligned.
  const bool is_one_row = hlo::Product(rows.outer_shape()) == 1;
  return is_one_row ? kernel.lanes() : std::gcd(kernel.lanes(), rows.length());
}

void EmitPieces(Kernel& kernel, const codegen::Pieces& pieces) {
  const codegen::Rows rows = pieces.ChooseRows();
  if (EmitTransposed(kernel, pieces, rows)) return;
  const auto cover = [&](int64_t start, int64_t count, int64_t lanes) {
    kernel.grid().ForThreads(hlo::Join(rows.outer_shape(), hlo::Dims{count}), [&](Coordinates at) {
      const Index along = start + at.back() * lanes + Index::Lanes(lanes);
      at.pop_back();
      pieces.EmitAt(rows.At(at, along));
    });
  };
  const int64_t lanes = ChooseLanes(kernel, rows);
  cover(0, rows.length() / lanes, lanes);
  cover(rows.length() / lanes * lanes, rows.length() % lanes, 1);
}

}  // namespace

void EmitLoop(Kernel& kernel) {
  for (const codegen::Pieces& pieces : codegen::Pieces::Of(kernel)) EmitPieces(kernel, pieces);
}

void EmitUnrolledInThread(Kernel& kernel) {
  codegen::EmitUnrolled(kernel.builder(), kernel.fusion(), kernel.pointers(), kArithmetic,
                        UnrollLimitsOf(kernel.target()).vector_bytes);
}

void EmitUnrolled(Kernel& kernel) {
  kernel.grid().SetThreads(1, /*resident_blocks=*/1);
  kernel.grid().ForBlocks({}, [&](const Coordinates&) { EmitUnrolledInThread(kernel); });
}

void EmitCopy(Grid& grid, mlir::Value from, mlir::Value to, int64_t bytes) {
  codegen::KernelBuilder& b = grid.builder();
  const auto copy = [&](mlir::Type unit, int64_t lanes, int64_t start, int64_t count) {
    grid.ForThreads(count, [&](const Coordinates& at) {
      const Index offset = start + at[0] * lanes + Index::Lanes(lanes);
      b.Store({to, unit, bytes}, offset, b.Load({from, unit, bytes}, offset));
    });
  };
  // A donated input may be the very buffer of its output.
  b.If(b.create<mlir::LLVM::ICmpOp>(mlir::LLVM::ICmpPredicate::ne, from, to), [&] {
    copy(b.getI32Type(), kVectorBytes / 4, 0, bytes / kVectorBytes);
    copy(b.getI8Type(), 1, bytes - bytes % kVectorBytes, bytes % kVectorBytes);
  });
}

}  // namespace graphcc::gpu
