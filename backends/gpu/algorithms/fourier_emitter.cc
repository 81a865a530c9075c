// A block transforms some signals in shared memory, by Stockham's method: in each stage all threads
// read their butterflies, meet, and write them where the next stage wants them. So the points go in
// and come out in order, and neighbouring threads read neighbouring ones. Of 1024 signals with
// 1024 complex f32 points, a block of 256 threads takes two, in three stages.
//
// A real signal counts as a complex one of half the length, as on the CPU.

#include <algorithm>
#include <bit>
#include <vector>

#include "backends/common/algorithms/butterflies.h"
#include "backends/common/algorithms/signals.h"
#include "backends/gpu/algorithms/algorithms.h"
#include "backends/gpu/algorithms/scalars.h"
#include "backends/gpu/emitters/intrinsics.h"
#include "hlo/transforms/expand/fft/tables.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::gpu {
namespace {

using codegen::ComplexLanes;
using codegen::Values;
using hlo::Coordinates;
using hlo::Index;
using mlir::Value;

constexpr int64_t kMaxRadix = 16;
constexpr int64_t kUsualPoints = 2048;
constexpr int64_t kMaxPointBytes = 64 << 10;
constexpr int64_t kMaxSignals = 256;
constexpr int64_t kSectorBytes = 32;
// A gap after so many points spreads the strides of the first stages over the banks.
constexpr int64_t kPointsPerGap = 16;

class FourierEmitter {
 public:
  FourierEmitter(Kernel& kernel, hlo::DftOp op)
      : kernel_(kernel),
        grid_(kernel.grid()),
        b_(kernel.builder()),
        op_(op),
        shape_(hlo::ShapeOf(op.getResult(0))),
        element_(hlo::ElementTypeOf(op.getResult(0))),
        all_signals_(shape_[0] * shape_[2]),
        length_(op.getLength() / (op.isFromReal() || op.isToReal() ? 2 : 1)),
        pitch_((length_ + length_ / kPointsPerGap + 1) | 1),
        reads_along_(all_signals_ == 1 || codegen::ReadsBetterAlongSignals(op, /*lanes=*/2)),
        signals_(ChooseSignalsPerBlock()) {}

  void Emit() {
    const hlo::Dims radices = hlo::fft::ChooseRadices(length_, kMaxRadix);
    const int64_t points = signals_ * length_;
    const int64_t per_thread = points > kUsualPoints ? kMaxRadix : kMaxRadix / 2;
    grid_.SetThreads(llvm::alignTo(llvm::divideCeilSigned(points, per_thread), kWarpSize));
    points_ = grid_.AllocateShared(element_, 2 * signals_ * pitch_);
    grid_.ForBlocks(llvm::divideCeilSigned(all_signals_, signals_), [&](const Coordinates& block) {
      first_signal_ = block[0] * signals_;
      Read();
      if (op_.isToReal()) MixWithMirror();
      int64_t done = 1;
      for (const int64_t radix : radices) Stage(std::exchange(done, done * radix), radix);
      if (op_.isFromReal()) MixWithMirror();
      Write();
    });
  }

 private:
  // Signals that lie in columns need neighbours, to use all of the memory that they fetch.
  int64_t ChooseSignalsPerBlock() const {
    const int64_t bytes = hlo::BitWidth(element_) / 8;
    const int64_t least = shape_[2] > 1 || !reads_along_ ? kSectorBytes / bytes : 1;
    const int64_t usual = std::min(kUsualPoints / length_, all_signals_ / kMultiprocessors);
    const int64_t most = std::min(kMaxPointBytes / (2 * bytes * length_), kMaxSignals);
    return std::bit_floor<uint64_t>(
        std::max<int64_t>(std::min({std::max(usual, least), most, all_signals_}), 1));
  }

  // Shares out `count` positions of each of the block's signals.
  void ForEach(int64_t count, bool along,
               llvm::function_ref<void(const Index& signal, const Index& k)> body) {
    grid_.ForEach(signals_ * count, [&](const Index& i) {
      along ? body(i / count, i % count) : body(i % signals_, i / signals_);
    });
  }

  Coordinates At(const Index& signal, const Index& k) const {
    return {signal / shape_[2], k, signal % shape_[2]};
  }
  Index Offset(const Index& signal, const Index& point) const {
    return (signal * pitch_ + point + point / kPointsPerGap) * 2;
  }

  // The last block fills up with copies of the last signal.
  void Read() {
    ForEach(hlo::ShapeOf(op_.getOperand(0))[1], reads_along_, [&](const Index& s, const Index& k) {
      const Values parts = kernel_.elements().Emit(
          op_.getParts(), At(ClampBelow(b_, first_signal_ + s, all_signals_), k));
      if (op_.isFromReal()) return b_.Store(points_, Offset(s, k / 2) + k % 2, parts[0]);
      SetPoint(s, k, {Wrap(b_, parts[0]), Wrap(b_, parts[1])});
    });
    Barrier(b_);
  }

  void Write() {
    ForEach(shape_[1], shape_[2] == 1, [&](const Index& s, const Index& k) {
      grid_.IfBelow(first_signal_ + s, all_signals_, [&](const Index& signal) {
        const Index offset = Linearize(At(signal, k), shape_);
        if (op_.isToReal()) {
          return kernel_.EmitResults(offset, op_, b_.Load(points_, Offset(s, k / 2) + 1 - k % 2));
        }
        const ComplexLanes x = Point(s, k);
        kernel_.EmitResults(offset, op_, {x.re.value(), x.im.value()});
      });
    });
  }

  ComplexLanes FromPair(Value pair) {
    return {Wrap(b_, b_.TakeLanes(pair, 0, 1)), Wrap(b_, b_.TakeLanes(pair, 1, 1))};
  }
  ComplexLanes Point(const Index& signal, const Index& k) {
    return FromPair(b_.Load(points_, Offset(signal, k) + Index::Lanes(2)));
  }
  void SetPoint(const Index& signal, const Index& k, ComplexLanes x) {
    b_.Store(points_, Offset(signal, k) + Index::Lanes(2), b_.Pack({x.re.value(), x.im.value()}));
  }
  // exp(-2 pi i k / n)
  ComplexLanes Root(const Index& k, int64_t n) {
    return FromPair(
        kernel_.elements().Emit(op_.getRoots(), {k * (op_.getLength() / n), Index::Lanes(2)}));
  }

  // Multiplies x[j] by Root(j * k, n). A warp's roots lie far apart, so only a few are loaded.
  void Twiddle(std::vector<ComplexLanes>& x, const Index& k, int64_t n) {
    std::vector<ComplexLanes> roots;  // From the first power on.
    for (int64_t j = 1; j < std::ssize(x); ++j) {
      const int64_t top = std::bit_floor<uint64_t>(j);
      roots.push_back(j == top ? Root(k * j, n) : roots[top - 1] * roots[j - top - 1]);
      x[j] = x[j] * roots.back();
    }
  }

  // Joins transforms of length `done`, `radix` at a time.
  void Stage(int64_t done, int64_t radix) {
    const int64_t stride = length_ / radix;
    const int64_t count = signals_ * stride;
    std::vector<std::vector<ComplexLanes>> held;
    for (int64_t first = 0; first < count; first += grid_.threads()) {
      const Index i = ClampBelow(b_, grid_.Thread() + first, count);
      std::vector<ComplexLanes> x;
      x.reserve(radix);
      for (int64_t j = 0; j < radix; ++j) x.push_back(Point(i / stride, i % stride + j * stride));
      if (done > 1) Twiddle(x, i % done, done * radix);
      held.push_back(Butterfly(x));
    }
    Barrier(b_);
    for (int64_t turn = 0; turn < std::ssize(held); ++turn) {
      grid_.IfBelow(grid_.Thread() + turn * grid_.threads(), count, [&](const Index& i) {
        for (int64_t j = 0; j < radix; ++j) {
          SetPoint(i / stride, (i % stride / done * radix + j) * done + i % done, held[turn][j]);
        }
      });
    }
    Barrier(b_);
  }

  void MixWithMirror() {
    const bool is_inverse = op_.isToReal();
    ForEach(1, /*along=*/true, [&](const Index& s, const Index&) {
      const ComplexLanes first = Point(s, 0);
      const auto [x, y] =
          MixEnds(first.re, is_inverse ? Point(s, length_).re : first.im, is_inverse);
      SetPoint(s, 0, x);
      SetPoint(s, length_, y);
    });
    ForEach(length_ / 2, /*along=*/true, [&](const Index& s, const Index& i) {
      const Index k = i + 1;
      const auto [x, y] =
          MixPair(Point(s, k), Point(s, length_ - k), Root(k, 2 * length_), is_inverse);
      SetPoint(s, k, x);
      SetPoint(s, length_ - k, y);
    });
    Barrier(b_);
  }

  Kernel& kernel_;
  Grid& grid_;
  codegen::KernelBuilder& b_;
  hlo::DftOp op_;
  const llvm::ArrayRef<int64_t> shape_;  // Of the results.
  const mlir::Type element_;
  const int64_t all_signals_;
  const int64_t length_;  // In complex points. A spectrum has one more.
  const int64_t pitch_;   // From one signal to the next, in points.
  const bool reads_along_;
  const int64_t signals_;   // Of a block.
  codegen::Buffer points_;  // [signal, point, part]
  Index first_signal_;
};

}  // namespace

void EmitHero(Kernel& kernel, hlo::DftOp op) { FourierEmitter(kernel, op).Emit(); }

}  // namespace graphcc::gpu
