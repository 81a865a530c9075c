// A reduction puts its vector lanes in one of two places, whichever reads memory better.
//
// Across results, as for f32[100,64] summed to f32[64], or for pooling: each lane is a result of
// its own, and takes its inputs in order. This suits any reducer. Down the columns of a large
// matrix that would jump to another page at each step, so a few rows at a time are swept instead.
//
// Along the inputs of one result, as for f32[64,100] summed to f32[64]: the lanes hold partial
// results, which a tree combines at the end. This needs a reducer that is known to commute.
//
// Either way the vector spans several registers, which hides the reducer's latency, and the ops
// that follow the reduction are applied before anything is stored.

#include <algorithm>
#include <bit>
#include <functional>

#include "backends/common/kernel/reducer.h"
#include "backends/cpu/emitters/emitters.h"
#include "hlo/ir/dims.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace graphcc::cpu {
namespace {

using codegen::Values;
using hlo::Coordinates;
using hlo::Index;
using mlir::Value;

// A float sum starts afresh after about this many terms, so that its error grows slowly.
constexpr int64_t kMaxChain = 256;

// A sweep reads this many rows side by side, and this much of each.
constexpr int64_t kSweptRows = 8;
constexpr int64_t kMinSweptBytes = 1024;
constexpr int64_t kMaxSweptBytes = 4096;
// The kernel's ops are repeated for each of those rows.
constexpr size_t kMaxSweptOps = 24;

// Instructions per element, if vectors lie along `rows`.
double CostAlong(const Rows& rows, AccessesAt accesses_at, int64_t register_lanes) {
  const int64_t lanes = std::min(rows.length(), register_lanes);
  int64_t instructions = 1;
  for (const hlo::Access& access : AccessesAlong(rows, accesses_at)) {
    const std::optional<int64_t> stride = access.index.LaneStride();
    instructions += stride == 0 || stride == 1 ? 1 : 2 * lanes;
  }
  return static_cast<double>(instructions) / static_cast<double>(lanes);
}

class ReductionEmitter : public codegen::Reducer {
 public:
  ReductionEmitter(Kernel& kernel, hlo::ReduceOp op)
      : Reducer(kernel, op),
        kernel_(kernel),
        registers_(std::bit_floor<uint64_t>(
            std::max<int64_t>(kernel.target().operations_in_flight / 2 / op.getNumResults(), 1))) {}

  void Emit() {
    const auto across = [&](const Coordinates& at, hlo::Unknowns& unknowns) {
      const Coordinates root_at =
          Delinearize(Linearize(at, result_shape_), hlo::ShapeOf(kernel_.fusion().getResult(0)));
      return hlo::CollectAccesses(kernel_.fusion().getRootResults(), root_at, unknowns);
    };
    const auto along = std::bind_front(&ReductionEmitter::AlongTerms, this);
    const Rows results = ChooseRows(result_shape_, across);
    const Rows inputs = ChooseRows(reduced_shape_, along);

    const int64_t lanes = kernel_.lanes();
    const double tree_cost = static_cast<double>(lanes) / static_cast<double>(terms());
    if (commutes() &&
        CostAlong(inputs, along, lanes) + tree_cost < CostAlong(results, across, lanes)) {
      kernel_.ForEachVector({result_shape_, 0}, 1, terms(),
                            [&](const Coordinates& at) { Finish(at, ReduceAlong(at, inputs)); });
    } else if (ShouldSweep(results)) {
      ReduceInSweeps(results);
    } else {
      kernel_.ForEachVector(results, lanes * registers_, terms(),
                            [&](const Coordinates& at) { Finish(at, ReduceAcross(at)); });
    }
  }

 private:
  using Term = llvm::function_ref<Values(const Coordinates&)>;

  // Combines `partial` with a term for each position in `shape`.
  Values Accumulate(llvm::ArrayRef<int64_t> shape, mlir::ValueRange partial, Term term) {
    const int64_t count = hlo::Product(shape);
    if (count <= 2 * kMaxChain || llvm::none_of(identities_, llvm::IsaPred<mlir::FloatAttr>)) {
      return b_.ForEach(shape, partial, [&](const Coordinates& at, mlir::ValueRange so_far) {
        return Combine(so_far, term(at));
      });
    }
    // Blocks of the first dimension are reduced apart, and are then the terms of a shorter chain.
    const Values zero = Identities(codegen::CountLanes(partial[0]));
    const int64_t block_size = std::max<int64_t>(kMaxChain / (count / shape[0]), 1);
    const auto slab = [&](const Index& first, mlir::ValueRange so_far) {
      return Accumulate(shape.drop_front(), so_far, [&](Coordinates at) {
        at.insert(at.begin(), first);
        return term(at);
      });
    };
    return Accumulate(llvm::divideCeilSigned(shape[0], block_size), partial,
                      [&](const Coordinates& block) {
                        return b_.ForBlock(block[0], block_size, shape[0], zero, slab);
                      });
  }

  Values ReduceAcross(const Coordinates& at) {
    const int64_t lanes = Linearize(at, result_shape_).lanes();
    return Accumulate(reduced_shape_, Initial(lanes),
                      [&](const Coordinates& reduced) { return Inputs(at, reduced); });
  }

  bool ShouldSweep(const Rows& results) {
    hlo::FusionOp fusion = kernel_.fusion();
    const mlir::Type type = hlo::ElementTypeOf(op_.getResult(0));
    if (identities_.size() != 1 || reduced_shape_.size() != 1 || (!type.isF32() && !type.isF64()) ||
        fusion.getRowBlocks() || fusion.getBody()->getOperations().size() > kMaxSweptOps) {
      return false;
    }
    const int64_t row_bytes = results.length() * hlo::ElementBytes(type);
    const int64_t bytes = terms() * row_bytes;
    return row_bytes >= kMinSweptBytes && terms() > kSweptRows &&
           terms() <= 2 * kMaxChain * kSweptRows && bytes > kernel_.target().l1_bytes &&
           llvm::any_of(fusion.getInputs(),
                        [&](Value input) { return hlo::ByteSize(input.getType()) >= bytes; });
  }

  // A task keeps the totals of a span of columns in scratch memory. Two threads get one each.
  void ReduceInSweeps(const Rows& results) {
    const mlir::Type type = hlo::ElementTypeOf(op_.getResult(0));
    const int64_t bytes = hlo::ElementBytes(type);
    const int64_t lanes = 2 * kernel_.lanes();
    const int64_t steps = llvm::divideCeilSigned(
        std::clamp(results.length() * bytes / 2, kMinSweptBytes, kMaxSweptBytes), lanes * bytes);
    const int64_t span = steps * lanes;
    const codegen::Buffer totals = kernel_.AllocateScratch(type, span);
    const hlo::Dims tasks =
        hlo::Join(results.outer_shape(), hlo::Dims{llvm::divideCeilSigned(results.length(), span)});

    kernel_.ForTasks(tasks, [&](Coordinates outer) {
      const Index piece = outer.back();
      outer.pop_back();
      const auto sweep = [&](llvm::function_ref<void(const Coordinates&, const Index&)> visit) {
        kernel_.ForSteps(piece, steps, results.length(), lanes,
                         [&](const Index& start, int64_t size) {
                           const Index columns = start + Index::Lanes(size);
                           visit(results.At(outer, columns), columns - piece * span);
                         });
      };
      sweep([&](const Coordinates&, const Index& slot) {
        b_.Store(totals, slot, Initial(slot.lanes())[0]);
      });
      kernel_.ForRow(reduced_shape_[0], kSweptRows, [&](const Index& first, int64_t count) {
        sweep([&](const Coordinates& at, const Index& slot) {
          Values partial = b_.SpreadEach(Inputs(at, {first}), slot.lanes());
          for (int64_t i = 1; i < count; ++i) partial = Combine(partial, Inputs(at, {first + i}));
          b_.Store(totals, slot, Combine(b_.Load(totals, slot), partial)[0]);
        });
      });
      sweep([&](const Coordinates& at, const Index& slot) { Finish(at, b_.Load(totals, slot)); });
    });
  }

  // Covers each row with wide vectors, then single registers, then what is left.
  Values ReduceAlong(const Coordinates& at, const Rows& rows) {
    const int64_t lanes = kernel_.lanes();
    const int64_t tree_lanes = std::min<int64_t>(std::bit_ceil<uint64_t>(rows.length()), lanes);
    Values total;
    int64_t start = 0;
    for (const int64_t width : {lanes * registers_, lanes, rows.length() % lanes}) {
      if (width == 0 || rows.length() - start < width) continue;
      llvm::SmallVector<int64_t> shape(rows.outer_shape());
      shape.push_back((rows.length() - start) / width);
      Values partial = Accumulate(shape, Identities(width), [&](Coordinates outer) {
        const Index along = start + outer.back() * width + Index::Lanes(width);
        outer.pop_back();
        return Inputs(at, rows.At(outer, along));
      });
      partial = Resize(partial, tree_lanes);
      total = total.empty() ? partial : Combine(total, partial);
      start += shape.back() * width;
    }
    return Combine(Initial(1), Halve(total, 1));
  }

  // Partial results with the same total in `lanes` lanes, which is a power of two.
  Values Resize(Values partial, int64_t lanes) {
    const int64_t width = codegen::CountLanes(partial[0]);
    if (width >= lanes) return Halve(partial, lanes);
    for (auto [value, identity] : llvm::zip_equal(partial, Identities(lanes))) {
      value = width == 1 ? Value(b_.create<mlir::vector::InsertOp>(value, identity, 0))
                         : b_.create<mlir::vector::InsertStridedSliceOp>(value, identity, 0, 1);
    }
    return partial;
  }

  void Finish(const Coordinates& at, mlir::ValueRange totals) {
    kernel_.EmitResults(Linearize(at, result_shape_), op_, totals);
  }

  Kernel& kernel_;
  const int64_t registers_;  // That one vector of partial results spans.
};

}  // namespace

void EmitHero(Kernel& kernel, hlo::ReduceOp op) { ReductionEmitter(kernel, op).Emit(); }

}  // namespace graphcc::cpu
