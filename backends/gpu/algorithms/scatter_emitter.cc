// Updates are applied in parallel, unless several could land on one element and their order
// matters. Then one thread applies them in order: either all that could, or the run that
// gpu-order-scatters has found to do so. A window that does not fit is skipped whole.
//
// For f32[1000,64] that is added to rows of f32[50,64], each of 64,000 threads makes an atomic sum.
// With --deterministic the rows are sorted by where they land, and the threads of a run's first row
// add up the run. With only 20 rows, 64 threads would each take a column in order.

#include <numeric>
#include <utility>

#include "backends/gpu/algorithms/algorithms.h"
#include "backends/gpu/algorithms/atomics.h"
#include "backends/gpu/algorithms/scalars.h"
#include "backends/gpu/algorithms/scatter_plan.h"
#include "hlo/analysis/index_maps.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::gpu {
namespace {

using codegen::Lanes;
using codegen::Values;
using hlo::Coordinates;
using hlo::Index;
using mlir::Value;
using mlir::ValueRange;

constexpr int64_t kUpdatesInFlight = 4;

class ScatterEmitter {
 public:
  ScatterEmitter(Kernel& kernel, hlo::ScatterOp op)
      : kernel_(kernel),
        b_(kernel.builder()),
        op_(op),
        shape_(hlo::ShapeOf(op.getUpdates().front())),
        whole_(hlo::ShapeOf(op.getResult(0))) {}

  void Emit() {
    if (op_->hasAttr(kInRunsAttribute)) return EmitInRuns();
    const auto reducers = AtomicReducers(op_, kernel_.target());
    reducers.empty() ? EmitInOrder() : EmitAtomically(reducers);
  }

 private:
  struct Landing {
    Index offset;  // In the result, if the window fits.
    Value fits;    // Or null if it must.
  };

  Landing Land(const Coordinates& at) {
    const Value indices = op_.getScatterIndices();
    codegen::ElementEmitter& elements = kernel_.elements();
    Value fits;
    const auto read_start = [&](const Coordinates& start_at, int64_t limit) {
      const Lanes start =
          Wrap(b_, elements.elementwise().Convert(elements.Emit(indices, start_at),
                                                  hlo::ElementTypeOf(indices), b_.getI64Type()));
      fits = b_.And(fits, UnsignedLess(start, limit + 1).value());
      return AsIndex(b_, start, limit + 1);
    };
    const Index offset = Linearize(hlo::SliceMap(op_).Locate(at, read_start), whole_);
    return {offset, fits};
  }

  Values UpdatesAt(const Coordinates& at) { return kernel_.elements().Emit(op_.getUpdates(), at); }

  Values Updated(Values elements, const Coordinates& at) {
    elements.append(UpdatesAt(at));
    return kernel_.elements().Apply(op_.getUpdateComputation(), elements);
  }

  void EmitAtomically(llvm::ArrayRef<mlir::Operation*> reducers) {
    const int64_t count = hlo::Product(shape_);
    const int64_t each =
        count < kUpdatesInFlight * kFewThreads ? 1 : std::gcd(count, kUpdatesInFlight);
    kernel_.grid().ForThreads(count / each, [&](const Coordinates& thread) {
      // All is loaded before the first branch, so that the thread waits for memory only once.
      llvm::SmallVector<std::pair<Values, Landing>> loaded;
      for (int64_t i = 0; i < each; ++i) {
        const Coordinates at = Delinearize(i * (count / each) + thread[0], shape_);
        Values updates = UpdatesAt(at);
        loaded.emplace_back(std::move(updates), Land(at));
      }
      for (const auto& [updates, landing] : loaded) {
        b_.If(landing.fits, [&] {
          for (auto [i, reducer] : llvm::enumerate(reducers)) {
            UpdateAtomically(kernel_, reducer, kernel_.Result(i), landing.offset, updates[i]);
          }
        });
      }
    });
  }

  void EmitInOrder() {
    const hlo::Dims rivals = RivalShape(op_);
    hlo::Dims owners(shape_);
    for (auto [size, shared] : llvm::zip_equal(owners, rivals)) size /= shared;
    kernel_.grid().ForThreads(owners, [&](const Coordinates& owner) {
      b_.ForEach(rivals, [&](Coordinates at) {
        for (auto [place, own] : llvm::zip_equal(at, owner)) place = place + own;
        const Landing landing = Land(at);
        b_.If(landing.fits, [&] {
          kernel_.StoreResults(landing.offset, Updated(kernel_.LoadResults(landing.offset), at));
        });
      });
    });
  }

  void EmitInRuns() {
    kernel_.grid().ForThreads(shape_, [&](const Coordinates& first) {
      const auto in_window = [&](Lanes window) {
        Coordinates at = first;
        at[0] = AsIndex(b_, AtMost(AtLeast(window, 0), shape_[0] - 1), shape_[0]);
        return at;
      };
      // -1 if the window lands nowhere, or there is none.
      const auto destination = [&](Lanes window) {
        const auto [offset, fits] = Land(in_window(window));
        const Value lands = b_.And(fits, UnsignedLess(window, shape_[0]).value());
        return Select(Wrap(b_, lands), Wrap(b_, offset), -1);
      };
      const Lanes start = Wrap(b_, first[0]);
      const Lanes own = destination(start);
      b_.If(((own >= 0) & (destination(start - 1) != own)).value(), [&] {
        const Index offset = AsIndex(b_, own, hlo::Product(whole_));
        Values state = kernel_.LoadResults(offset);
        state.push_back(start.value());
        state = b_.While(
            state,
            [&](ValueRange now) { return (destination(Wrap(b_, now.back())) == own).value(); },
            [&](ValueRange now) {
              const Lanes window = Wrap(b_, now.back());
              Values next = Updated(now.drop_back(), in_window(window));
              next.push_back((window + 1).value());
              return next;
            });
        kernel_.StoreResults(offset, ValueRange(state).drop_back());
      });
    });
  }

  Kernel& kernel_;
  codegen::KernelBuilder& b_;
  hlo::ScatterOp op_;
  const llvm::ArrayRef<int64_t> shape_;  // Of the updates.
  const llvm::ArrayRef<int64_t> whole_;
};

}  // namespace

void EmitHero(Kernel& kernel, hlo::ScatterOp op) { ScatterEmitter(kernel, op).Emit(); }

}  // namespace graphcc::gpu
