// If an input's rows are the result's columns, either the reads or the writes of a warp would be
// scattered. So a block reads a 64x64 tile of that input along its rows into shared memory, and
// then computes the tile along the result's. Each row of the tile is padded, so that a column of it
// lies in different banks.

#include "backends/gpu/emitters/transpose_emitter.h"

#include <optional>

#include "backends/gpu/emitters/intrinsics.h"
#include "hlo/ir/dims.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::gpu {
namespace {

using hlo::Coordinates;
using hlo::Index;

constexpr int64_t kMinSide = 16;
constexpr int64_t kThreads = 256;
constexpr int64_t kMaxTileBytes = 48 << 10;

struct Tiling {
  size_t across;  // The outer dimension along which the inputs lie.
  llvm::SmallVector<mlir::BlockArgument> inputs;
};

// Whether each read is at a place that is known at compile time, and is inside its tensor.
bool HasPlainReads(hlo::FusionOp fusion) {
  return !hlo::IsHero(fusion.getHero()) &&
         llvm::none_of(*fusion.getBody(),
                       llvm::IsaPred<hlo::DynamicSliceOp, hlo::GatherOp, hlo::PadOp>);
}

// The offset at which `input` is read, if there is only one.
std::optional<Index> OnlyRead(const codegen::Pieces& pieces, mlir::BlockArgument input,
                              const Coordinates& at) {
  hlo::Unknowns unused;
  std::optional<Index> only;
  for (const auto& [argument, index] : pieces.AccessesAt(at, unused)) {
    if (argument != input) continue;
    if (only && *only != index) return std::nullopt;
    only = index;
  }
  return only;
}

std::optional<Tiling> ChooseTiling(Kernel& kernel, const codegen::Pieces& pieces,
                                   const codegen::Rows& rows) {
  const auto stride = [&](mlir::BlockArgument input, const Coordinates& at) {
    const std::optional<Index> read = OnlyRead(pieces, input, at);
    return read ? read->LaneStride().value_or(0) : 0;
  };
  for (size_t d = 0; d < rows.outer_shape().size() && rows.length() >= kMinSide; ++d) {
    if (rows.shape[d] < kMinSide) continue;
    hlo::Unknowns unknowns;
    const Coordinates along =
        rows.At(unknowns.Inside(rows.outer_shape()), Index::Lanes(rows.length()));
    Coordinates across = unknowns.Inside(rows.shape);
    across[d] = Index::Lanes(rows.shape[d]);
    Tiling tiling = {d};
    for (const mlir::BlockArgument input : kernel.fusion().getBody()->getArguments()) {
      if (stride(input, along) >= kMinSide && stride(input, across) == 1)
        tiling.inputs.push_back(input);
    }
    if (!tiling.inputs.empty()) return tiling;
  }
  return std::nullopt;
}

}  // namespace

bool EmitTransposed(Kernel& kernel, const codegen::Pieces& pieces, const codegen::Rows& rows) {
  const int64_t elements = hlo::Product(rows.shape);
  if (elements < kFewThreads || !HasPlainReads(kernel.fusion())) return false;
  const std::optional<Tiling> tiling = ChooseTiling(kernel, pieces, rows);
  if (!tiling) return false;

  Grid& grid = kernel.grid();
  codegen::KernelBuilder& b = kernel.builder();
  const int64_t height = rows.shape[tiling->across];
  const bool is_large = elements >= 64 * kFewThreads && std::min(height, rows.length()) > 48;
  const int64_t side = is_large ? 64 : 32;
  const int64_t pitch = side + 1;
  std::vector<std::pair<mlir::BlockArgument, codegen::Buffer>> tiles;
  for (const mlir::BlockArgument input : tiling->inputs) {
    if (grid.shared_bytes() > kMaxTileBytes) break;
    tiles.emplace_back(input,
                       grid.AllocateShared(kernel.elements().Input(input).element, side * pitch));
  }

  grid.SetThreads(kThreads);
  hlo::Dims blocks =
      hlo::Join(rows.outer_shape(), hlo::Dims{llvm::divideCeilSigned(rows.length(), side)});
  blocks[tiling->across] = llvm::divideCeilSigned(height, side);
  grid.ForBlocks(blocks, [&](const Coordinates& block) {
    const auto visit = [&](const Index& y, const Index& x,
                           llvm::function_ref<void(const Coordinates&)> body) {
      grid.IfBelow(block[tiling->across] * side + y, height, [&](const Index& row) {
        grid.IfBelow(block.back() * side + x, rows.length(), [&](const Index& column) {
          Coordinates outer(block.begin(), block.end() - 1);
          outer[tiling->across] = row;
          body(rows.At(outer, column));
        });
      });
    };
    const Index fast = grid.Thread() % side;
    const auto slow = [&](const Index& turn) {
      return turn * (kThreads / side) + grid.Thread() / side;
    };
    const int64_t turns = side * side / kThreads;
    for (int64_t turn = 0; turn < turns; ++turn) {
      visit(fast, slow(turn), [&](const Coordinates& at) {
        for (const auto& [input, tile] : tiles) {
          const Index offset = OnlyRead(pieces, input, at).value_or(0);
          b.Store(tile, fast * pitch + slow(turn), b.Load(kernel.elements().Input(input), offset));
        }
      });
    }
    Barrier(b);
    b.For(turns, [&](const Index& turn) {
      visit(slow(turn), fast, [&](const Coordinates& at) {
        for (const auto& [input, tile] : tiles) {
          const mlir::Value stored = b.Load(tile, slow(turn) * pitch + fast);
          kernel.elements().Bind(input, kernel.elements().elementwise().FromStorage(
                                            stored, hlo::ElementTypeOf(input)));
        }
        pieces.EmitAt(at);
      });
    });
  });
  return true;
}

}  // namespace graphcc::gpu
