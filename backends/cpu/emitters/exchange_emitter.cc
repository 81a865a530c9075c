// The stages of a sorting network, several in each pass over memory.
//
// Three stages in a row, with masks of 256, 128 and 64 vectors, mix only the eight vectors whose
// numbers differ in those bits. A pass loads such a group into registers, applies the stages and
// stores it. A mask of all ones pairs the group's lower half with vectors that count from the other
// end.
//
// A long network has dozens of passes but few kinds of them. Each kind is emitted once, in a loop
// that looks up the kind and the stride of each pass.

#include <algorithm>
#include <limits>
#include <set>
#include <utility>
#include <vector>

#include "backends/cpu/emitters/emitters.h"
#include "backends/cpu/emitters/exchange_stages.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace graphcc::cpu {
namespace {

namespace arith = mlir::arith;
using codegen::Values;
using hlo::Coordinates;
using hlo::Index;
using mlir::Value;

constexpr int64_t kGroupVectors = 8;
constexpr int64_t kGroupsPerTask = 256;
constexpr size_t kMaxPassesInLine = 7;

// Works on groups of `vectors` that are `stride` elements apart.
struct Pass {
  int64_t span() const { return stride * vectors; }

  // Whether both do the same to the registers of a group.
  bool IsLike(const Pass& other) const {
    if (is_dense || other.is_dense) return masks == other.masks;
    return vectors == other.vectors && is_mirrored() == other.is_mirrored();
  }
  bool is_mirrored() const { return !is_dense && !llvm::isPowerOf2_64(masks[0]); }

  llvm::ArrayRef<int64_t> masks;
  int64_t stride;
  int64_t vectors;
  bool is_dense = false;  // A group is a block of neighbouring vectors.
};

// The elements of a row that one task takes through all passes.
struct Chunk {
  Index row;
  Index start;
  int64_t size;
};

class NetworkEmitter {
 public:
  NetworkEmitter(Kernel& kernel, hlo::ExchangeOp op)
      : kernel_(kernel), b_(kernel.builder()), op_(op) {
    rows_ = hlo::ShapeOf(op.getResult(0))[0];
    length_ = hlo::ShapeOf(op.getResult(0))[1];
    // No stage crosses the ends of such rows, so short ones can share registers.
    const bool is_regular = llvm::isPowerOf2_64(length_);
    if (is_regular) length_ *= std::exchange(rows_, 1);
    const int64_t unit = length_ & -length_;
    block_ = std::min(kGroupVectors * kernel.lanes(), unit);
    lanes_ = std::clamp<int64_t>(block_ / 2, 1, kernel.lanes());
    if (!is_regular) {
      lanes_ = std::min(kernel.lanes(), unit);
      block_ = kGroupVectors * lanes_;
    }
  }

  void Emit() {
    const std::vector<Pass> passes = PlanPasses();
    if (passes.size() == 1) return EmitInPieces(passes[0]);
    const int64_t span = llvm::max_element(passes, [](const Pass& x, const Pass& y) {
                           return x.span() < y.span();
                         })->span();
    kernel_.ForTasks({rows_, llvm::divideCeilSigned(length_, span)}, [&](const Coordinates& task) {
      kernel_.ForSteps(task[1], 1, length_, span, [&](const Index& start, int64_t size) {
        const Chunk chunk = {task[0], start, size};
        if (passes.size() > kMaxPassesInLine) return EmitLoopOver(passes, chunk);
        for (const Pass& pass : passes) EmitPass(pass, pass.stride, chunk, size % pass.span() != 0);
      });
    });
  }

 private:
  std::vector<Pass> PlanPasses() {
    std::vector<Pass> passes;
    for (llvm::ArrayRef<int64_t> rest = op_.getMasks(); !rest.empty();) {
      Pass pass = {rest.take_while([&](int64_t mask) { return mask < block_; }), lanes_,
                   block_ / lanes_, /*is_dense=*/true};
      if (pass.masks.empty()) {
        size_t count = 1;
        while ((1 << count) < kGroupVectors && count < rest.size() && rest[count] >= block_ &&
               rest[count] == TopBit(rest[count - 1]) / 2) {
          ++count;
        }
        pass = {rest.take_front(count), TopBit(rest[count - 1]), int64_t{1} << count};
      }
      passes.push_back(pass);
      rest = rest.drop_front(pass.masks.size());
    }
    return passes;
  }

  Index LookUp(llvm::ArrayRef<int64_t> table, const Index& i) {
    const Value entries = b_.create<arith::ConstantOp>(mlir::DenseIntElementsAttr::get(
        mlir::VectorType::get(std::ssize(table), b_.getI64Type()), table));
    return b_.Variable(b_.create<mlir::LLVM::ExtractElementOp>(entries, b_.Evaluate(i)),
                       {0, *llvm::max_element(table)});
  }

  void EmitLoopOver(llvm::ArrayRef<Pass> passes, const Chunk& chunk) {
    // A kind is named by the number of its first pass.
    const auto kinds = llvm::map_to_vector(passes, [&](const Pass& pass) -> int64_t {
      return llvm::find_if(passes, [&](const Pass& x) { return x.IsLike(pass); }) - passes.begin();
    });
    const auto strides = llvm::map_to_vector(passes, [](const Pass& pass) { return pass.stride; });
    b_.For(std::ssize(passes), [&](const Index& i) {
      const Index kind = LookUp(kinds, i);
      const Index stride = LookUp(strides, i);
      for (const int64_t first : std::set<int64_t>(kinds.begin(), kinds.end())) {
        const Pass& pass = passes[first];
        const bool may_overrun = llvm::any_of(
            passes, [&](const Pass& x) { return x.IsLike(pass) && chunk.size % x.span() != 0; });
        b_.If(b_.IsBelow(kind - first, 1),
              [&] { EmitPass(pass, pass.is_dense ? pass.stride : stride, chunk, may_overrun); });
      }
    });
  }

  void EmitPass(const Pass& pass, const Index& stride, const Chunk& chunk, bool may_overrun) {
    const Index span = stride * pass.vectors;
    const Value spans =
        b_.create<arith::DivUIOp>(b_.Evaluate(span + (chunk.size - 1)), b_.Evaluate(span));
    const hlo::Range inside = {0, chunk.size - 1};
    b_.For(b_.Integer(0), spans, inside, [&](const Index& i) {
      const Index origin =
          chunk.start +
          b_.Variable(b_.create<arith::MulIOp>(b_.Evaluate(i), b_.Evaluate(span)), inside);
      const hlo::Range steps = {0, stride.range().high / lanes_ - 1};
      b_.For(b_.Integer(0), b_.Evaluate(stride / lanes_), steps, [&](const Index& step) {
        EmitGroup(pass, chunk.row, Locate(pass, stride, origin, step), may_overrun);
      });
    });
  }

  // The groups of a lone pass are independent, however far they reach.
  void EmitInPieces(const Pass& pass) {
    const int64_t steps = pass.stride / lanes_;
    const int64_t groups = llvm::divideCeilSigned(length_, pass.span()) * steps;
    const int64_t pieces = llvm::divideCeilSigned(groups, kGroupsPerTask);
    kernel_.ForTasks({rows_, pieces}, [&](const Coordinates& task) {
      b_.ForBlock(task[1], kGroupsPerTask, groups, [&](const Index& group) {
        const Index origin = group / steps * pass.span();
        EmitGroup(pass, task[0], Locate(pass, pass.stride, origin, group % steps),
                  /*may_overrun=*/true);
      });
    });
  }

  // Where the vectors of a group start.
  Coordinates Locate(const Pass& pass, const Index& stride, const Index& origin,
                     const Index& step) const {
    Coordinates starts;
    for (int64_t i = 0; i < pass.vectors; ++i) {
      const bool from_end = pass.is_mirrored() && i >= pass.vectors / 2;
      starts.push_back(origin + stride * i +
                       (from_end ? stride - (step + 1) * lanes_ : step * lanes_));
    }
    return starts;
  }

  void EmitGroup(const Pass& pass, const Index& row, const Coordinates& starts, bool may_overrun) {
    Values exist;
    std::vector<Values> group;
    for (const Index& start : starts) {
      exist.push_back(may_overrun ? b_.IsBelow(start, length_) : nullptr);
      group.push_back(Load(row, start, exist.back()));
    }
    ExchangeInRegisters(kernel_, pass.masks, pass.stride, group);
    for (auto [start, exists, words] : llvm::zip_equal(starts, exist, group)) {
      b_.If(exists,
            [&] { kernel_.StoreResults(row * length_ + start + Index::Lanes(lanes_), words); });
    }
  }

  // Elements beyond the end of a row count as the largest, and so stay there.
  Values Load(const Index& row, Index start, Value exists) {
    if (exists) {
      start = b_.Variable(b_.create<arith::SelectOp>(exists, b_.Evaluate(start), b_.Integer(0)),
                          {0, length_ - lanes_});
    }
    Values words = kernel_.LoadResults(row * length_ + start + Index::Lanes(lanes_));
    if (!exists) return words;
    const mlir::Type type = hlo::ElementTypeOf(op_.getResult(0));
    const Value largest = hlo::IsFloat(type) ? b_.create<arith::ConstantOp>(b_.getFloatAttr(
                                                   type, std::numeric_limits<double>::max()))
                                             : b_.Integer(llvm::maxIntN(hlo::BitWidth(type)), type);
    for (Value& word : words) {
      word = b_.create<arith::SelectOp>(exists, word, b_.Spread(largest, lanes_));
    }
    return words;
  }

  Kernel& kernel_;
  codegen::KernelBuilder& b_;
  hlo::ExchangeOp op_;
  int64_t rows_;
  int64_t length_;
  int64_t block_;  // As many neighbouring elements as a group can hold.
  int64_t lanes_;
};

}  // namespace

void EmitHero(Kernel& kernel, hlo::ExchangeOp op) { NetworkEmitter(kernel, op).Emit(); }

}  // namespace graphcc::cpu
