// A task transforms as many signals as a vector has lanes, side by side, so the butterflies need no
// shuffles whatever the length. With AVX2, 16 signals of 64 complex f32 are two tasks. Each holds
// 64 pairs of vectors, and takes them through two stages of radix 8.
//
// It computes the inputs into scratch memory, in the order of their reversed digits; runs the
// stages of a decimation in time there, in place; and applies the ops that follow on the way out.
// Signals that lie along rows of memory are transposed at both ends, a strip at a time.
//
// A real signal counts as a complex one of half the length. Its spectrum is that one's, mixed with
// its mirror image.

#include <algorithm>
#include <bit>
#include <vector>

#include "backends/common/algorithms/butterflies.h"
#include "backends/common/algorithms/signals.h"
#include "backends/cpu/emitters/emitters.h"
#include "hlo/transforms/expand/fft/tables.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace graphcc::cpu {
namespace {

using codegen::Buffer;
using codegen::ComplexLanes;
using codegen::Values;
using hlo::Coordinates;
using hlo::Index;
using mlir::Value;

constexpr int64_t kStripLength = 64;

// Shuffles within this many bytes are the cheap ones.
constexpr int64_t kShuffleBytes = 16;

// Transposes a square of vectors: first each small square within them, then those among each other.
void Transpose(codegen::KernelBuilder& b, Values& rows, int64_t element_bytes) {
  const int64_t lanes = std::ssize(rows);
  const int64_t small = std::min(lanes, kShuffleBytes / element_bytes);
  const auto shuffle = [&](Value x, Value y, auto source) -> Value {
    return b.create<mlir::vector::ShuffleOp>(x, y, llvm::map_to_vector(llvm::seq(lanes), source));
  };
  for (int64_t bit = 1; bit < lanes; bit *= 2) {
    const Values old = rows;
    for (int64_t i = 0; i < lanes; ++i) {
      if (bit < small) {
        const int64_t first = i - i % small + i % small / 2;
        rows[i] = shuffle(old[first], old[first + small / 2], [&](int64_t lane) {
          return lane % 2 * lanes + lane - lane % small + (i % 2 * small + lane % small) / 2;
        });
      } else {
        rows[i] = shuffle(old[i & ~bit], old[i | bit], [&](int64_t lane) {
          return (lane & bit ? lanes : 0) + (lane & ~bit) + (i & bit);
        });
      }
    }
  }
}

class FourierEmitter {
 public:
  FourierEmitter(Kernel& kernel, hlo::DftOp op)
      : kernel_(kernel),
        b_(kernel.builder()),
        op_(op),
        shape_(hlo::ShapeOf(op.getResult(0))),
        element_(hlo::ElementTypeOf(op.getResult(0))),
        element_bytes_(hlo::BitWidth(element_) / 8),
        across_(shape_[2] > 1 ? 2 : 0),
        lanes_(std::min<int64_t>(kernel.target().vector_bytes / element_bytes_,
                                 std::bit_ceil<uint64_t>(shape_[across_]))),
        length_(op.getLength() / (op.isFromReal() || op.isToReal() ? 2 : 1)),
        radices_(hlo::fft::ChooseRadices(length_, kernel.target().vector_registers / 2)),
        points_(kernel.AllocateScratch(element_, 2 * (length_ + 1) * lanes_)),
        strip_(kernel.AllocateScratch(element_, 2 * kStripLength * lanes_)) {}

  void Emit() {
    const int64_t blocks = llvm::divideCeilSigned(shape_[across_], lanes_);
    kernel_.ForTasks({shape_[2 - across_], blocks}, [&](const Coordinates& task) {
      other_ = task[0];
      block_ = task[1];
      codegen::ReadsBetterAlongSignals(op_, lanes_) ? ReadRows() : ReadColumns();
      if (op_.isToReal()) MixWithMirror();
      int64_t done = 1;
      for (const int64_t radix : radices_) Stage(std::exchange(done, done * radix), radix);
      if (op_.isFromReal()) MixWithMirror();
      across_ == 0 && lanes_ > 1 ? WriteRows() : WriteColumns();
    });
  }

 private:
  // Places in the tensors and in scratch memory.

  Coordinates At(const Index& signal, const Index& k) const {
    return across_ == 0 ? Coordinates{signal, k, other_} : Coordinates{other_, k, signal};
  }

  // Where the stages want point `k`. A spectrum has one more point, which stays at the end.
  Index Reversed(const Index& k) const {
    Coordinates digits = Delinearize(k % length_, radices_);
    std::ranges::reverse(digits);
    return Linearize(digits, llvm::to_vector(llvm::reverse(radices_))) + k / length_ * length_;
  }

  Index PartOffset(const Index& point, const Index& part) const {
    return (point * 2 + part) * lanes_;
  }
  Index InputOffset(const Index& k, int64_t part) const {
    return op_.isFromReal() ? PartOffset(Reversed(k / 2), k % 2) : PartOffset(Reversed(k), part);
  }
  Index OutputOffset(const Index& k, int64_t part) const {
    return op_.isToReal() ? PartOffset(k / 2, 1 - k % 2) : PartOffset(k, part);
  }
  Index StripOffset(int64_t part, const Index& lane, const Index& k) const {
    return (lane + part * lanes_) * kStripLength + k;
  }

  // The way in and the way out. Lanes without a signal compute on whatever the scratch held.

  void ReadColumns() {
    kernel_.ForSteps(block_, 1, shape_[across_], lanes_, [&](const Index& first, int64_t size) {
      b_.For(hlo::ShapeOf(op_.getOperand(0))[1], [&](const Index& k) {
        const Index lane = Index::Lanes(size);
        const Values parts = kernel_.elements().Emit(op_.getParts(), At(first + lane, k));
        for (auto [i, part] : llvm::enumerate(parts))
          b_.Store(points_, InputOffset(k, i) + lane, part);
      });
    });
  }

  void WriteColumns() {
    kernel_.ForSteps(block_, 1, shape_[across_], lanes_, [&](const Index& first, int64_t size) {
      b_.For(shape_[1], [&](const Index& k) {
        const Index lane = Index::Lanes(size);
        Write(At(first + lane, k),
              [&](int64_t part) { return b_.Load(points_, OutputOffset(k, part) + lane); });
      });
    });
  }

  void ReadRows() {
    const int64_t length = hlo::ShapeOf(op_.getOperand(0))[1];
    kernel_.ForRow(length, kStripLength, [&](const Index& start, int64_t width) {
      ForEachVectorOfStrip(width, [&](const Index& signal, const Index& lane, const Index& k) {
        const Values parts = kernel_.elements().Emit(op_.getParts(), At(signal, start + k));
        for (auto [i, part] : llvm::enumerate(parts))
          b_.Store(strip_, StripOffset(i, lane, k), part);
      });
      ForEachSquare(width, op_.getParts().size(), [&](int64_t part, const Index& k, int64_t size) {
        Values square;
        for (int64_t i = 0; i < lanes_; ++i)
          square.push_back(Load(strip_, StripOffset(part, i, k)));
        Transpose(b_, square, element_bytes_);
        for (int64_t i = 0; i < size; ++i)
          Store(points_, InputOffset(start + k + i, part), square[i]);
      });
    });
  }

  void WriteRows() {
    kernel_.ForRow(shape_[1], kStripLength, [&](const Index& start, int64_t width) {
      ForEachSquare(width, op_.getNumResults(), [&](int64_t part, const Index& k, int64_t size) {
        Values square;
        for (int64_t i = 0; i < size; ++i) {
          square.push_back(Load(points_, OutputOffset(start + k + i, part)));
        }
        square.resize(lanes_, square[0]);
        Transpose(b_, square, element_bytes_);
        for (int64_t i = 0; i < lanes_; ++i) Store(strip_, StripOffset(part, i, k), square[i]);
      });
      ForEachVectorOfStrip(width, [&](const Index& signal, const Index& lane, const Index& k) {
        Write(At(signal, start + k),
              [&](int64_t part) { return b_.Load(strip_, StripOffset(part, lane, k)); });
      });
    });
  }

  void ForEachVectorOfStrip(
      int64_t width,
      llvm::function_ref<void(const Index& signal, const Index& lane, const Index& k)> body) {
    b_.ForBlock(block_, lanes_, shape_[across_], [&](const Index& signal) {
      kernel_.ForRow(width, lanes_, [&](const Index& k, int64_t size) {
        body(signal, signal % lanes_, k + Index::Lanes(size));
      });
    });
  }

  void ForEachSquare(int64_t width, int64_t parts,
                     llvm::function_ref<void(int64_t part, const Index& k, int64_t size)> body) {
    kernel_.ForRow(width, lanes_, [&](const Index& k, int64_t size) {
      for (int64_t part = 0; part < parts; ++part) body(part, k, size);
    });
  }

  void Write(const Coordinates& at, llvm::function_ref<Value(int64_t part)> element) {
    const Values parts = llvm::map_to_vector(llvm::seq<int64_t>(op_.getNumResults()), element);
    kernel_.EmitResults(Linearize(at, shape_), op_, parts);
  }

  // The arithmetic.

  Value Load(const Buffer& buffer, const Index& offset) {
    return b_.Load(buffer, offset + Index::Lanes(lanes_));
  }
  void Store(const Buffer& buffer, const Index& offset, Value value) {
    b_.Store(buffer, offset + Index::Lanes(lanes_), value);
  }

  ComplexLanes FromParts(llvm::function_ref<Value(int64_t part)> value) {
    const auto wrap = [&](int64_t part) {
      return codegen::Lanes(b_, kernel_.target().arithmetic, b_.Spread(value(part), lanes_));
    };
    return {wrap(0), wrap(1)};
  }
  ComplexLanes Point(const Index& point) {
    return FromParts([&](int64_t part) { return Load(points_, PartOffset(point, part)); });
  }
  void SetPoint(const Index& point, ComplexLanes x) {
    Store(points_, PartOffset(point, 0), x.re.value());
    Store(points_, PartOffset(point, 1), x.im.value());
  }
  // exp(-2 pi i k / n)
  ComplexLanes Root(const Index& k, int64_t n) {
    return FromParts([&](int64_t part) {
      return kernel_.elements().Emit(op_.getRoots(), {k * (op_.getLength() / n), part});
    });
  }

  // Joins each `radix` neighbouring transforms of length `done` into one.
  void Stage(int64_t done, int64_t radix) {
    b_.ForEach({length_ / (done * radix), done}, [&](const Coordinates& at) {
      const auto place = [&](int64_t j) { return (at[0] * radix + j) * done + at[1]; };
      std::vector<ComplexLanes> x;
      for (int64_t j = 0; j < radix; ++j) {
        x.push_back(Point(place(j)));
        if (j > 0 && done > 1) x[j] = x[j] * Root(at[1] * j, done * radix);
      }
      for (auto [j, y] : llvm::enumerate(Butterfly(x))) SetPoint(place(j), y);
    });
  }

  void MixWithMirror() {
    const bool is_inverse = op_.isToReal();
    const auto place = [&](const Index& k) { return is_inverse ? Reversed(k) : k; };
    const ComplexLanes first = Point(0);
    const auto ends = MixEnds(first.re, is_inverse ? Point(length_).re : first.im, is_inverse);
    SetPoint(0, ends.first);
    if (!is_inverse) SetPoint(length_, ends.second);

    b_.For(length_ / 2, [&](const Index& i) {
      const Index k = i + 1;
      const auto [x, y] =
          MixPair(Point(place(k)), Point(place(length_ - k)), Root(k, 2 * length_), is_inverse);
      SetPoint(place(k), x);
      SetPoint(place(length_ - k), y);
    });
  }

  Kernel& kernel_;
  codegen::KernelBuilder& b_;
  mutable hlo::DftOp op_;
  const llvm::ArrayRef<int64_t> shape_;  // Of the results.
  const mlir::Type element_;
  const int64_t element_bytes_;
  const size_t across_;  // The dimension whose signals share vectors.
  const int64_t lanes_;
  const int64_t length_;  // In complex points.
  const hlo::Dims radices_;
  const Buffer points_;  // [point, part, lane]
  const Buffer strip_;   // [part, lane, position]
  Index block_;          // Of the task, along `across_`.
  Index other_;          // Of the task, in the remaining dimension.
};

}  // namespace

void EmitHero(Kernel& kernel, hlo::DftOp op) { FourierEmitter(kernel, op).Emit(); }

}  // namespace graphcc::cpu
