// Updates may land on the same element, so each element gets its updates in order, from one task.
// As in XLA, a window that does not fit is skipped whole.
//
// The dimensions of the updates fall into three runs. The leading ones are also dimensions of the
// result, and make tasks. The trailing ones lie within a window, and are vectorised. Those between
// are walked in blocks: first in vectors, to find where each window starts, and then one by one.
//
// Many large windows are prefetched, and shared out by where they land. A worker then looks at all
// the starts, and lists those in its part of the result.

#include <algorithm>
#include <vector>

#include "backends/cpu/emitters/emitters.h"
#include "hlo/analysis/index_maps.h"
#include "hlo/ir/dims.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace graphcc::cpu {
namespace {

namespace arith = mlir::arith;
using codegen::Buffer;
using codegen::Values;
using hlo::Coordinates;
using hlo::Index;
using mlir::Value;

constexpr int64_t kBlock = 1024;  // With one result. A block's starts and updates are on the stack.
constexpr int64_t kMinWindowsForBlocks = 32;
constexpr int64_t kStartsInFlight = 8;
constexpr int64_t kSampledStarts = 32;
constexpr int64_t kLongRun = 4;  // Of updates to one element, on average.
constexpr int64_t kRunLanes = 4;

constexpr int64_t kLineBytes = 64;
constexpr int64_t kWindowBytesPerPart = 256;
constexpr int64_t kMaxParts = 8;
constexpr int64_t kPrefetchDistance = 32;  // In windows.
constexpr int64_t kPrefetchLines = 4;      // The processor finds the rest of a window by itself.

class ScatterEmitter {
 public:
  ScatterEmitter(Kernel& kernel, hlo::ScatterOp op)
      : kernel_(kernel), b_(kernel.builder()), op_(op), whole_(hlo::ShapeOf(op.getResult(0))) {
    SplitDimensions();
    hlo::Unknowns unknowns;
    VisitStarts(unknowns.Inside(shape()), [&](const Coordinates&, int64_t limit, int64_t d) {
      last_start_ += limit * Stride(d);
      windows_overlap_ |= limit > 0 && limit < whole_[d] - 1;
    });
    const bool is_narrow = hlo::BitWidth(hlo::ElementTypeOf(op.getScatterIndices())) <= 32;
    start_type_ = b_.getIntegerType(is_narrow && llvm::isInt<31>(hlo::Product(whole_)) ? 32 : 64);
  }

  void Emit() {
    if (const int64_t parts = CountParts(); parts > 1) return EmitInParts(parts);
    kernel_.ForTasks(leading_, [&](const Coordinates& task) {
      task_ = task;
      hlo::Product(between_) < kMinWindowsForBlocks ? EmitOneByOne() : EmitInBlocks();
    });
  }

 private:
  llvm::ArrayRef<int64_t> shape() { return hlo::ShapeOf(op_.getUpdates().front()); }
  int64_t Stride(int64_t d) const { return hlo::Product(whole_.drop_front(d + 1)); }
  int64_t ElementBytes() { return hlo::ElementBytes(hlo::ElementTypeOf(op_.getResult(0))); }

  using StartVisitor = llvm::function_ref<void(const Coordinates& at, int64_t limit, int64_t d)>;
  void VisitStarts(const Coordinates& at, StartVisitor visit) {
    const int64_t* d = op_.getScatterDimensionNumbers().getScatterDimsToOperandDims().begin();
    hlo::SliceMap(op_).Locate(at, [&](const Coordinates& start_at, int64_t limit) {
      visit(start_at, limit, *d++);
      return Index();
    });
  }

  // Where update `at` would land if its window started at zero.
  Index OffsetInWindow(const Coordinates& at) {
    return Linearize(hlo::SliceMap(op_).Locate(at, [](auto&&...) { return Index(); }), whole_);
  }

  void SplitDimensions() {
    hlo::Unknowns unknowns;
    const Coordinates at = unknowns.Inside(shape());
    const Coordinates place = hlo::SliceMap(op_).Locate(at, [&](const auto&, int64_t limit) {
      return limit == 0 ? Index() : unknowns.Below(limit + 1);
    });
    const auto window = op_.getScatterDimensionNumbers().getUpdateWindowDims();
    int64_t end = std::ssize(at);
    while (llvm::is_contained(window, end - 1)) --end;
    int64_t begin = 0;
    while (begin < end && (shape()[begin] == 1 || llvm::is_contained(place, at[begin]))) ++begin;
    leading_ = shape().take_front(begin);
    between_ = shape().slice(begin, end - begin);
    window_ = shape().drop_front(end);
  }

  int64_t WindowBytes() { return hlo::Product(window_) * ElementBytes(); }

  bool OutgrowsCache() {
    return WindowBytes() >= kLineBytes &&
           hlo::Product(between_) * WindowBytes() > kernel_.target().l2_bytes;
  }

  // Each part costs a look at every start, and the processor fetches the lines around each window
  // that it reads. So only wide windows pay for parts.
  int64_t CountParts() {
    if (windows_overlap_ || hlo::Product(leading_) > 1 || !OutgrowsCache()) return 1;
    return std::clamp<int64_t>(WindowBytes() / kWindowBytesPerPart, 1, kMaxParts);
  }

  Coordinates At(const Index& window, const Coordinates& within = {}) const {
    Coordinates at = task_;
    llvm::append_range(at, Delinearize(window, between_));
    llvm::append_range(at, within);
    at.resize(leading_.size() + between_.size() + window_.size());
    return at;
  }

  // The offset in the result that the indices add to a window, or -1 if it would not fit.
  Value ComputeStart(const Index& window) {
    const auto number = [&](int64_t value) {
      return b_.Spread(b_.Integer(value, start_type_), window.lanes());
    };
    const Value indices = op_.getScatterIndices();
    Value sum = number(0);
    Value fits;
    VisitStarts(At(window), [&](const Coordinates& at, int64_t limit, int64_t d) {
      Value start = kernel_.elements().Emit(indices, at);
      start =
          kernel_.elements().elementwise().Convert(start, hlo::ElementTypeOf(indices), start_type_);
      start = b_.Spread(start, window.lanes());
      fits =
          b_.And(fits, b_.create<arith::CmpIOp>(arith::CmpIPredicate::ule, start, number(limit)));
      sum = b_.create<arith::AddIOp>(sum, b_.create<arith::MulIOp>(start, number(Stride(d))));
    });
    return fits ? b_.create<arith::SelectOp>(fits, sum, number(-1)) : sum;
  }

  Index AsIndex(Value value, int64_t last) {
    if (value.getType() != b_.getI64Type())
      value = b_.create<arith::ExtUIOp>(b_.getI64Type(), value);
    return b_.Variable(value, {0, last});
  }

  Index AtMost(const Index& index, Value limit, int64_t largest_limit) {
    return AsIndex(b_.create<arith::MinSIOp>(b_.Evaluate(index), limit), largest_limit);
  }

  void IfFits(Value start, llvm::function_ref<void(const Index&)> body) {
    b_.If(b_.create<arith::CmpIOp>(arith::CmpIPredicate::sge, start, b_.Integer(0, start_type_)),
          [&] { body(AsIndex(start, last_start_)); });
  }

  void Update(const Index& offset, mlir::ValueRange updates) {
    Values arguments = kernel_.LoadResults(offset);
    llvm::append_range(arguments, updates);
    kernel_.StoreResults(offset, kernel_.elements().Apply(op_.getUpdateComputation(), arguments));
  }

  void UpdateWindow(const Index& window, const Index& start) {
    const Rows rows = ChooseRows(window_, [&](const Coordinates& within, hlo::Unknowns& unknowns) {
      Coordinates at = unknowns.Inside(shape().drop_back(window_.size()));
      llvm::append_range(at, within);
      std::vector<hlo::Access> accesses = hlo::CollectAccesses(op_.getUpdates(), at, unknowns);
      accesses.push_back({nullptr, OffsetInWindow(at)});
      return accesses;
    });
    b_.ForEach(rows.outer_shape(), {}, [&](const Coordinates& outer, auto) {
      kernel_.ForRow(rows.length(), kernel_.lanes(), [&](const Index& first, int64_t size) {
        const Coordinates at = At(window, rows.At(outer, first + Index::Lanes(size)));
        Update(start + OffsetInWindow(at), kernel_.elements().Emit(op_.getUpdates(), at));
      });
      return Values();
    });
  }

  void EmitOneByOne() {
    b_.For(hlo::Product(between_), {}, [&](const Index& window, auto) {
      IfFits(ComputeStart(window), [&](const Index& start) { UpdateWindow(window, start); });
      return Values();
    });
  }

  int64_t BlockSize() {
    const int64_t size = std::max(kBlock / op_.getNumResults(), kMinWindowsForBlocks);
    return std::min(size, hlo::Product(between_));
  }

  // Room for one element for each window of a block.
  Buffer Allocate(mlir::Type element) {
    const int64_t size = BlockSize();
    const mlir::OpBuilder::InsertionGuard guard(b_);
    b_.setInsertionPointToStart(entry_);
    return {b_.create<mlir::LLVM::AllocaOp>(b_.getType<mlir::LLVM::LLVMPointerType>(), element,
                                            b_.Integer(size), kLineBytes),
            element, size};
  }

  void ForEachBlock(
      llvm::function_ref<void(const Index& first, int64_t size, Buffer starts)> body) {
    const Buffer starts = Allocate(start_type_);
    kernel_.ForRow(hlo::Product(between_), BlockSize(), [&](const Index& first, int64_t size) {
      kernel_.ForRow(size, kernel_.lanes(), [&](const Index& i, int64_t lanes) {
        b_.Store(starts, i + Index::Lanes(lanes), ComputeStart(first + i + Index::Lanes(lanes)));
      });
      body(first, size, starts);
    });
  }

  // Several starts are read together, so that none waits behind the stores of the window before.
  Values LoadStarts(Buffer starts, const Index& i, int64_t count) {
    return llvm::map_to_vector(llvm::seq(count), [&](int64_t j) { return b_.Load(starts, i + j); });
  }

  void ForEachStart(const Index& first, Buffer starts, int64_t size,
                    llvm::function_ref<void(const Index& i, const Index& start)> body) {
    const int64_t step = WindowBytes() < kLineBytes ? kStartsInFlight : 1;
    kernel_.ForRow(size, step, [&](const Index& i, int64_t count) {
      const Values batch = LoadStarts(starts, i, count);
      if (step > 1) PrefetchNextBlock(first + i);
      for (int64_t j = 0; j < count; ++j) {
        IfFits(batch[j], [&](const Index& start) { body(i + j, start); });
      }
    });
  }

  // Only good for a prefetch, as the window may not fit.
  Index StartAhead(Buffer starts, int64_t size, const Index& i) {
    const Index ahead = AtMost(i + kPrefetchDistance, b_.Integer(size - 1), size - 1);
    return AsIndex(b_.Load(starts, ahead), last_start_);
  }

  void EmitInBlocks() {
    if (hlo::Product(window_) == 1) return EmitScalars();
    ForEachBlock([&](const Index& first, int64_t size, Buffer starts) {
      ForEachStart(first, starts, size, [&](const Index& i, const Index& start) {
        if (OutgrowsCache()) {
          PrefetchWindow(first + i + kPrefetchDistance, StartAhead(starts, size, i));
        }
        UpdateWindow(first + i, start);
      });
    });
  }

  using UpdatesAt = llvm::function_ref<Values(const Index&)>;

  // The updates too are computed in vectors beforehand.
  void EmitScalars() {
    codegen::ElementwiseEmitter& elementwise = kernel_.elements().elementwise();
    const auto types = llvm::map_to_vector(op_.getUpdates(), hlo::ElementTypeOf);
    const auto buffers = llvm::map_to_vector(
        types, [&](mlir::Type type) { return Allocate(codegen::StorageType(type)); });
    ForEachBlock([&](const Index& first, int64_t size, Buffer starts) {
      kernel_.ForRow(size, kernel_.lanes(), [&](const Index& step, int64_t lanes) {
        const Index i = step + Index::Lanes(lanes);
        const Values updates = kernel_.elements().Emit(op_.getUpdates(), At(first + i));
        for (auto [buffer, update, type] : llvm::zip_equal(buffers, updates, types)) {
          b_.Store(buffer, i, elementwise.ToStorage(update, type));
        }
      });
      const auto load_updates = [&](const Index& i) {
        Values updates;
        for (auto [buffer, type] : llvm::zip_equal(buffers, types)) {
          updates.push_back(elementwise.FromStorage(b_.Load(buffer, i), type));
        }
        return updates;
      };
      const auto update_each = [&] { UpdateScalars(first, starts, size, load_updates); };
      if (size <= kSampledStarts || !StartsDecideAlone()) return update_each();
      const Index runs = CountSampledRuns(starts);
      const int64_t few = kSampledStarts / kLongRun + 1;
      b_.If(b_.IsBelow(runs, few), [&] { UpdateInRuns(first, starts, size, load_updates); });
      b_.If(b_.IsBelow(runs - few, kSampledStarts), update_each);
    });
  }

  void UpdateScalars(const Index& first, Buffer starts, int64_t size, UpdatesAt updates) {
    const bool is_far = last_start_ * ElementBytes() > kernel_.target().l2_bytes / 2;
    ForEachStart(first, starts, size, [&](const Index& i, const Index& start) {
      const Index offset = OffsetInWindow(At(first + i));
      if (is_far) b_.Prefetch(kernel_.Result(0), StartAhead(starts, size, i) + offset);
      Update(start + offset, updates(i));
    });
  }

  // Whether windows with equal starts land on the same element.
  bool StartsDecideAlone() {
    hlo::Unknowns unknowns;
    return OffsetInWindow(At(unknowns.Below(hlo::Product(between_)))) == OffsetInWindow(At(0));
  }

  // Indices are often sorted without saying so. A block is judged by its beginning.
  Index CountSampledRuns(Buffer starts) {
    const Index sample = Index::Lanes(kSampledStarts);
    const Value differ = b_.create<arith::CmpIOp>(arith::CmpIPredicate::ne, b_.Load(starts, sample),
                                                  b_.Load(starts, sample + 1));
    const Value bits = b_.create<mlir::LLVM::BitcastOp>(b_.getIntegerType(kSampledStarts), differ);
    return AsIndex(b_.create<mlir::LLVM::CtPopOp>(bits), kSampledStarts);
  }

  // Keeps an element in registers for as long as the updates go to it. It is repeated across a
  // vector, because x86 selects a scalar float by a branch, which the end of each run would fool.
  void UpdateInRuns(const Index& first, Buffer starts, int64_t size, UpdatesAt updates) {
    const auto take = [&](const Index& i, int64_t count, Values state) {
      PrefetchNextBlock(first + i);
      for (auto [j, start] : llvm::enumerate(LoadStarts(starts, i, count))) {
        state = ContinueRun(state, start, updates(i + static_cast<int64_t>(j)));
      }
      return state;
    };
    Values state = Repeated(kernel_.LoadResults(OffsetInWindow(At(0))));
    const Value none = b_.Integer(-1, start_type_);
    state.append({b_.Spread(none, kRunLanes), none});
    state = b_.For(size / kStartsInFlight, state, [&](const Index& i, mlir::ValueRange previous) {
      return take(i * kStartsInFlight, kStartsInFlight, previous);
    });
    take(size - size % kStartsInFlight, size % kStartsInFlight, state);
  }

  Values Repeated(mlir::ValueRange values) {
    return llvm::map_to_vector(values, [&](Value x) { return b_.Spread(x, kRunLanes); });
  }

  // The state is the latest element of each result, and its start as a vector and as a scalar.
  Values ContinueRun(const Values& state, Value start, mlir::ValueRange updates) {
    const auto equal = [&](Value x, Value y) -> Value {
      return b_.create<arith::CmpIOp>(arith::CmpIPredicate::eq, x, y);
    };
    // Within a run the load is not used, and looks elsewhere so as not to wait for the last store.
    const Value zero = b_.Integer(0, start_type_);
    const Value clamped = b_.create<arith::MaxSIOp>(start, zero);
    const Value source = b_.create<arith::SelectOp>(equal(start, state.back()), zero, clamped);
    const Index base = OffsetInWindow(At(0));
    Values next = Repeated(kernel_.LoadResults(base + AsIndex(source, last_start_)));
    const Value continues = equal(b_.Spread(start, kRunLanes), state[next.size()]);
    for (auto [x, kept] : llvm::zip(next, state)) {
      x = b_.create<arith::SelectOp>(continues, kept, x);
    }
    next.append(Repeated(updates));
    next = Repeated(kernel_.elements().Apply(op_.getUpdateComputation(), next));
    IfFits(start, [&](const Index& at) { kernel_.StoreResults(base + at, next); });
    next.append({b_.Spread(start, kRunLanes), start});
    return next;
  }

  // Neighbouring parts that come to one worker are taken in one walk.
  void EmitInParts(int64_t parts) {
    task_.resize(leading_.size());
    const int64_t part_size = last_start_ / parts + 1;
    kernel_.ForTaskRange(parts, [&](const Index& first, const Index& end) {
      b_.If(b_.IsBelow(end - first - parts, 1), [&] { EmitInBlocks(); });
      b_.If(b_.IsBelow(end - first, parts), [&] {
        EmitOwned(b_.Evaluate(first * part_size, start_type_),
                  b_.Evaluate((end - first) * part_size, start_type_));
      });
    });
  }

  void EmitOwned(Value low, Value extent) {
    const Buffer list = Allocate(b_.getI32Type());
    ForEachBlock([&](const Index& first, int64_t size, Buffer starts) {
      const Value count = ListOwned(starts, size, low, extent, list);
      const Value last = b_.create<arith::SubIOp>(count, b_.Integer(1));
      const auto find = [&](const Index& entry) {
        return std::pair(first + AsIndex(b_.Load(list, entry), size - 1),
                         AsIndex(b_.Load(starts, entry), last_start_));
      };
      b_.For(b_.Integer(0), count, {0, size - 1}, {}, [&](const Index& entry, auto) {
        const auto [later, later_start] = find(AtMost(entry + kPrefetchDistance, last, size - 1));
        const auto [window, start] = find(entry);
        PrefetchWindow(later, later_start);
        UpdateWindow(window, start);
        return Values();
      });
    });
  }

  // Keeps the starts that lie in `extent` from `low`, lists where they were, and counts them.
  Value ListOwned(Buffer starts, int64_t size, Value low, Value extent, Buffer list) {
    return b_.For(size, b_.Integer(0), [&](const Index& i, mlir::ValueRange count) {
      const Value start = b_.Load(starts, i);
      b_.Store(starts, AsIndex(count[0], size - 1), start);
      b_.Store(list, AsIndex(count[0], size - 1), b_.Evaluate(i, list.element));
      const Value is_owned = b_.create<arith::CmpIOp>(arith::CmpIPredicate::ult,
                                                      b_.create<arith::SubIOp>(start, low), extent);
      return Values{
          b_.create<arith::AddIOp>(count[0], b_.create<arith::ExtUIOp>(b_.getI64Type(), is_owned))};
    })[0];
  }

  void PrefetchWindow(const Index& window, const Index& start) {
    const int64_t line = kLineBytes / ElementBytes();
    for (int64_t i = 0; i < std::min(hlo::Product(window_), kPrefetchLines * line); i += line) {
      const Coordinates at = At(window, hlo::Delinearize(i, window_));
      b_.Prefetch(kernel_.Result(0), start + OffsetInWindow(at));
      PrefetchReads(op_.getUpdates(), at);
    }
  }

  // Memory would otherwise stand idle while a block's updates are applied.
  void PrefetchNextBlock(const Index& window) {
    if (hlo::Product(between_) * ElementBytes() <= kernel_.target().l2_bytes) return;
    const Coordinates at = At(window + BlockSize());
    PrefetchReads(op_.getUpdates(), at);
    VisitStarts(at, [&](const Coordinates& start_at, auto...) {
      PrefetchReads(op_.getScatterIndices(), start_at);
    });
  }

  void PrefetchReads(mlir::ValueRange values, const Coordinates& at) {
    // Where these ops read is not known before they run.
    if (llvm::any_of(*kernel_.fusion().getBody(),
                     llvm::IsaPred<hlo::DynamicSliceOp, hlo::GatherOp>)) {
      return;
    }
    hlo::Unknowns none;
    for (const auto& [argument, index] : hlo::CollectAccesses(values, at, none)) {
      if (argument) b_.Prefetch(kernel_.elements().Input(argument), index);
    }
  }

  Kernel& kernel_;
  codegen::KernelBuilder& b_;
  mlir::Block* const entry_ = b_.getInsertionBlock();
  hlo::ScatterOp op_;
  const llvm::ArrayRef<int64_t> whole_;
  llvm::ArrayRef<int64_t> leading_;
  llvm::ArrayRef<int64_t> between_;
  llvm::ArrayRef<int64_t> window_;
  int64_t last_start_ = 0;
  bool windows_overlap_ = false;  // Even if their starts differ.
  mlir::Type start_type_;
  Coordinates task_;
};

}  // namespace

void EmitHero(Kernel& kernel, hlo::ScatterOp op) { ScatterEmitter(kernel, op).Emit(); }

}  // namespace graphcc::cpu
