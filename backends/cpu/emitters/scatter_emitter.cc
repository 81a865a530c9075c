// Updates may land on the same element, so each element gets its updates in order, from one task.
// As in XLA, a window that does not fit is skipped whole. Adding f32[4096,16] to the rows of
// f32[100,16] becomes
//
//   for each block of 1024 windows
//     for each vector of indices: starts[i] = fits ? index * 16 : -1
//     for each start but -1: result[start : start + 16] += updates[i]
//
// Windows of one element have their updates computed in vectors too. If a block's starts seem to be
// sorted, the element stays in a register for as long as its run lasts.
//
// Many large windows are prefetched, and shared out by where they land. A worker then looks at all
// the starts, and lists those in its part of the result.

#include <algorithm>

#include "backends/cpu/emitters/emitters.h"
#include "backends/cpu/emitters/scatter_windows.h"
#include "hlo/ir/dims.h"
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

constexpr int64_t kWindowBytesPerPart = 256;
constexpr int64_t kMaxParts = 8;
constexpr int64_t kPrefetchDistance = 32;  // In windows.

class ScatterEmitter {
 public:
  ScatterEmitter(Kernel& kernel, hlo::ScatterOp op)
      : kernel_(kernel), b_(kernel.builder()), op_(op), windows_(kernel, op) {}

  void Emit() {
    if (const int64_t parts = CountParts(); parts > 1) return EmitInParts(parts);
    kernel_.ForTasks(windows_.tasks(), [&](const Coordinates& task) {
      windows_.SetTask(task);
      windows_.count() < kMinWindowsForBlocks ? EmitOneByOne() : EmitInBlocks();
    });
  }

 private:
  bool OutgrowsCache() {
    return windows_.bytes() >= kCacheLineBytes &&
           windows_.count() * windows_.bytes() > kernel_.target().l2_bytes;
  }

  // Each part costs a look at every start, and the processor fetches the lines around each window
  // that it reads. So only wide windows pay for parts.
  int64_t CountParts() {
    if (windows_.may_overlap() || hlo::Product(windows_.tasks()) > 1 || !OutgrowsCache()) return 1;
    return std::clamp<int64_t>(windows_.bytes() / kWindowBytesPerPart, 1, kMaxParts);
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
          [&] { body(AsIndex(start, windows_.last_start())); });
  }

  void EmitOneByOne() {
    b_.For(windows_.count(), [&](const Index& window) {
      IfFits(windows_.ComputeStart(window),
             [&](const Index& start) { windows_.Update(window, start); });
    });
  }

  int64_t BlockSize() {
    const int64_t size = std::max(kBlock / op_.getNumResults(), kMinWindowsForBlocks);
    return std::min(size, windows_.count());
  }

  // Room for one element for each window of a block.
  Buffer Allocate(mlir::Type element) {
    const int64_t size = BlockSize();
    const mlir::OpBuilder::InsertionGuard guard(b_);
    b_.setInsertionPointToStart(entry_);
    return {b_.create<mlir::LLVM::AllocaOp>(b_.getType<mlir::LLVM::LLVMPointerType>(), element,
                                            b_.Integer(size), kCacheLineBytes),
            element, size};
  }

  void ForEachBlock(
      llvm::function_ref<void(const Index& first, int64_t size, Buffer starts)> body) {
    const Buffer starts = Allocate(start_type_);
    kernel_.ForRow(windows_.count(), BlockSize(), [&](const Index& first, int64_t size) {
      kernel_.ForRow(size, kernel_.lanes(), [&](const Index& i, int64_t lanes) {
        b_.Store(starts, i + Index::Lanes(lanes),
                 windows_.ComputeStart(first + i + Index::Lanes(lanes)));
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
    const int64_t step = windows_.bytes() < kCacheLineBytes ? kStartsInFlight : 1;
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
    return AsIndex(b_.Load(starts, ahead), windows_.last_start());
  }

  void EmitInBlocks() {
    if (windows_.size() == 1) return EmitScalars();
    ForEachBlock([&](const Index& first, int64_t size, Buffer starts) {
      ForEachStart(first, starts, size, [&](const Index& i, const Index& start) {
        if (OutgrowsCache()) {
          windows_.Prefetch(first + i + kPrefetchDistance, StartAhead(starts, size, i));
        }
        windows_.Update(first + i, start);
      });
    });
  }

  using UpdatesAt = llvm::function_ref<Values(const Index&)>;

  // The updates too are computed in vectors beforehand.
  void EmitScalars() {
    const auto buffers = llvm::map_to_vector(op_.getUpdates(), [&](Value update) {
      return Allocate(codegen::StorageType(hlo::ElementTypeOf(update)));
    });
    ForEachBlock([&](const Index& first, int64_t size, Buffer starts) {
      kernel_.ForRow(size, kernel_.lanes(), [&](const Index& step, int64_t lanes) {
        const Index i = step + Index::Lanes(lanes);
        const Values updates = kernel_.elements().Emit(op_.getUpdates(), windows_.At(first + i));
        kernel_.Store(buffers, op_.getUpdates(), i, updates);
      });
      const auto load_updates = [&](const Index& i) {
        return kernel_.Load(buffers, op_.getUpdates(), i);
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
    const bool is_far =
        windows_.last_start() * windows_.element_bytes() > kernel_.target().l2_bytes / 2;
    ForEachStart(first, starts, size, [&](const Index& i, const Index& start) {
      const Index offset = windows_.Origin(first + i);
      if (is_far) b_.Prefetch(kernel_.Result(0), StartAhead(starts, size, i) + offset);
      windows_.UpdateElements(start + offset, updates(i));
    });
  }

  // Whether windows with equal starts land on the same element.
  bool StartsDecideAlone() {
    hlo::Unknowns unknowns;
    return windows_.Origin(unknowns.Below(windows_.count())) == windows_.Origin(0);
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
    Values state = Repeated(kernel_.LoadResults(windows_.Origin(0)));
    const Value none = b_.Integer(-1, start_type_);
    state.append({b_.Spread(none, kRunLanes), none});
    state = b_.For(size / kStartsInFlight, state, [&](const Index& i, mlir::ValueRange previous) {
      return take(i * kStartsInFlight, kStartsInFlight, previous);
    });
    take(size - size % kStartsInFlight, size % kStartsInFlight, state);
  }

  Values Repeated(mlir::ValueRange values) { return b_.SpreadEach(values, kRunLanes); }

  // The state is the latest element of each result, and its start as a vector and as a scalar.
  Values ContinueRun(const Values& state, Value start, mlir::ValueRange updates) {
    const auto equal = [&](Value x, Value y) -> Value {
      return b_.create<arith::CmpIOp>(arith::CmpIPredicate::eq, x, y);
    };
    // Within a run the load is not used, and looks elsewhere so as not to wait for the last store.
    const Value zero = b_.Integer(0, start_type_);
    const Value clamped = b_.create<arith::MaxSIOp>(start, zero);
    const Value source = b_.create<arith::SelectOp>(equal(start, state.back()), zero, clamped);
    const Index base = windows_.Origin(0);
    Values next = Repeated(kernel_.LoadResults(base + AsIndex(source, windows_.last_start())));
    const Value continues = equal(b_.Spread(start, kRunLanes), state[next.size()]);
    for (auto [x, kept] : llvm::zip(next, state)) {
      x = b_.create<arith::SelectOp>(continues, kept, x);
    }
    next = Repeated(kernel_.elements().Apply(op_.getUpdateComputation(), next, Repeated(updates)));
    IfFits(start, [&](const Index& at) { kernel_.StoreResults(base + at, next); });
    next.append({b_.Spread(start, kRunLanes), start});
    return next;
  }

  // Neighbouring parts that come to one worker are taken in one walk.
  void EmitInParts(int64_t parts) {
    const int64_t part_size = windows_.last_start() / parts + 1;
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
                         AsIndex(b_.Load(starts, entry), windows_.last_start()));
      };
      b_.For(b_.Integer(0), count, {0, size - 1}, [&](const Index& entry) {
        const auto [later, later_start] = find(AtMost(entry + kPrefetchDistance, last, size - 1));
        const auto [window, start] = find(entry);
        windows_.Prefetch(later, later_start);
        windows_.Update(window, start);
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

  // Memory would otherwise stand idle while a block's updates are applied.
  void PrefetchNextBlock(const Index& window) {
    if (windows_.count() * windows_.element_bytes() <= kernel_.target().l2_bytes) return;
    windows_.PrefetchInputs(window + BlockSize());
  }

  Kernel& kernel_;
  codegen::KernelBuilder& b_;
  mlir::Block* const entry_ = b_.getInsertionBlock();
  hlo::ScatterOp op_;
  ScatterWindows windows_;
  const mlir::Type start_type_ = windows_.start_type();
};

}  // namespace

void EmitHero(Kernel& kernel, hlo::ScatterOp op) { ScatterEmitter(kernel, op).Emit(); }

}  // namespace graphcc::cpu
