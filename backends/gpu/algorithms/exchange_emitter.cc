// A sorting network in as few launches as shared memory allows: one for rows of a few thousand. In
// each, a block loads a tile, applies all the stages that stay inside it, and stores it. See
// stage_groups.h for what a tile is. For i32[8,4096] it is a row: 512 threads take it through all
// 78 stages, each with eight elements in registers at a time.
//
// Elements are numbered as if the length of a row were a power of two. Those that do not exist
// count as the largest, and so stay where they are. Words are compared as integers, which keeps the
// order of positive floats.

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "backends/common/algorithms/tuples.h"
#include "backends/gpu/algorithms/algorithms.h"
#include "backends/gpu/algorithms/scalars.h"
#include "backends/gpu/algorithms/stage_groups.h"
#include "backends/gpu/emitters/intrinsics.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::gpu {
namespace {

using codegen::Buffer;
using codegen::Lanes;
using codegen::Values;
using hlo::Index;

constexpr int64_t kMinTile = 1024;
constexpr int64_t kMaxThreads = 512;
constexpr int64_t kMaxTileBytes = 64 << 10;
constexpr int64_t kNeighbours = 16;

// More elements in registers save trips through shared memory, if enough threads remain.
int64_t ElementsPerThread(int64_t elements, int64_t element_bytes) {
  return element_bytes <= 8 && elements >= 16 * kFewThreads ? 16 : 8;
}

class NetworkEmitter {
 public:
  NetworkEmitter(Kernel& kernel, hlo::ExchangeOp op)
      : kernel_(kernel),
        grid_(kernel.grid()),
        b_(kernel.builder()),
        op_(op),
        rows_(hlo::ShapeOf(op.getResult(0))[0]),
        length_(hlo::ShapeOf(op.getResult(0))[1]),
        pitch_(llvm::PowerOf2Ceil(length_)),
        word_(b_.getIntegerType(hlo::BitWidth(hlo::ElementTypeOf(op.getResult(0))))) {
    const int64_t element_bytes = word_.getWidth() / 8 * int64_t{op.getNumResults()};
    per_thread_ = ElementsPerThread(rows_ * length_, element_bytes);
    const int64_t fitting = std::max(kMaxTileBytes / element_bytes, 2 * kNeighbours);
    tile_ = std::min<int64_t>(std::clamp(pitch_, kMinTile, kMaxThreads * per_thread_),
                              std::bit_floor<uint64_t>(fitting));
  }

  void Emit() {
    grid_.SetThreads(tile_ / per_thread_);
    for (unsigned i = 0; i < op_.getNumResults(); ++i) {
      shared_.push_back(grid_.AllocateShared(word_, tile_));
      rows_of_words_.push_back({kernel_.Result(i).pointer, word_, rows_ * length_});
    }
    const std::vector<StageGroup> launches = GroupStages(op_.getMasks(), tile_, kNeighbours);
    const Index phase = grid_.InPhases(static_cast<int32_t>(launches.size()));
    const int64_t tiles = llvm::divideCeilSigned(rows_ * pitch_, tile_);
    grid_.ForBlocks(tiles, [&](const hlo::Coordinates& block) {
      for (int64_t i = 0; i < std::ssize(launches); ++i) {
        b_.If(b_.IsBelow(phase - i, 1), [&] {
          const Lanes first = launches[i].First(Wrap(b_, block[0]), NumberLimit());
          b_.If(Locate(first).exists, [&] { EmitTile(launches[i], first); });
        });
      }
    });
  }

 private:
  struct Place {
    Index offset;
    mlir::Value exists;  // Or null if it must.
  };

  int64_t NumberLimit() const { return llvm::PowerOf2Ceil(std::max(rows_ * pitch_, tile_)); }

  Place Locate(Lanes element) {
    const Index number = AsIndex(b_, element, llvm::alignTo(rows_ * pitch_, tile_));
    return {number / pitch_ * length_ + number % pitch_,
            b_.And(b_.IsBelow(number, rows_ * pitch_), b_.IsBelow(number % pitch_, length_))};
  }

  // A warp reaches all banks of shared memory, whichever run of bits each thread's group has.
  template <typename T>
  T Swizzle(T position) const {
    return position ^ ((position >> llvm::Log2_64(per_thread_)) & (kWarpSize - 1));
  }

  Lanes Thread() { return Wrap(b_, b_.Evaluate(grid_.Thread(), b_.getI32Type())); }
  Index Slot(Lanes swizzled, int64_t offset) {
    return AsIndex(b_, swizzled ^ Swizzle(offset), tile_);
  }

  void EmitTile(const StageGroup& tile, Lanes first) {
    const Lanes own = first ^ tile.Offset(Wrap(b_, grid_.Thread()));
    const Lanes slot = Swizzle(Thread());
    const Values largest(shared_.size(), b_.Integer(llvm::maxIntN(word_.getWidth()), word_));
    for (int64_t i = 0; i < tile_; i += grid_.threads()) {
      const auto [offset, exists] = Locate(own ^ tile.Offset(i));
      const Values words = b_.LoadEach(rows_of_words_, offset, exists);
      b_.StoreEach(shared_, Slot(slot, i),
                   exists ? SelectEach(Wrap(b_, exists), words, largest) : words);
    }
    const int64_t per_warp = per_thread_ * kWarpSize;
    bool was_in_warp = false;
    for (const StageGroup& group : GroupStages(tile.masks, per_thread_, 1)) {
      const bool is_in_warp = std::cmp_less(group.bits, per_warp) && tile_ >= per_warp;
      if (was_in_warp && is_in_warp) {
        WarpBarrier(b_);
      } else {
        Barrier(b_);
      }
      was_in_warp = is_in_warp;
      EmitInRegisters(group);
    }
    Barrier(b_);
    for (int64_t i = 0; i < tile_; i += grid_.threads()) {
      const Place place = Locate(own ^ tile.Offset(i));
      const Values words = b_.LoadEach(shared_, Slot(slot, i));
      b_.If(place.exists, [&] { b_.StoreEach(rows_of_words_, place.offset, words); });
    }
  }

  void EmitInRegisters(const StageGroup& group) {
    const Lanes first = Swizzle(group.First(Thread(), tile_));
    std::vector<Index> slots;
    std::vector<Values> members;
    for (int64_t i = 0; i < per_thread_; ++i) {
      slots.push_back(Slot(first, group.Offset(i)));
      members.push_back(b_.LoadEach(shared_, slots.back()));
    }
    for (const int64_t mask : group.masks) {
      for (int64_t i = 0; i < per_thread_; ++i) {
        if (i < (i ^ mask)) codegen::OrderTuples(b_, members[i], members[i ^ mask]);
      }
    }
    for (auto [slot, words] : llvm::zip_equal(slots, members)) b_.StoreEach(shared_, slot, words);
  }

  Kernel& kernel_;
  Grid& grid_;
  codegen::KernelBuilder& b_;
  hlo::ExchangeOp op_;
  const int64_t rows_;
  const int64_t length_;
  const int64_t pitch_;
  mlir::IntegerType word_;
  int64_t per_thread_;
  int64_t tile_;
  std::vector<Buffer> rows_of_words_;
  std::vector<Buffer> shared_;
};

}  // namespace

void EmitHero(Kernel& kernel, hlo::ExchangeOp op) { NetworkEmitter(kernel, op).Emit(); }

}  // namespace graphcc::gpu
