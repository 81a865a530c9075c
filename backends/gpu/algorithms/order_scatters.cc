// Where the order of updates matters, a thread would have to look at all that could land on its
// element. This pass finds those that do. Each window gets a key, which says where it lands.
//
//   %y = scatter(%x, %indices, %updates) { f(old, new) }
// becomes
//   %keys, %order = sort(key(%indices), iota)
//   %y = scatter(%x, %keys, gather(%updates, %order)) {hlo.in_runs} { f(old, new) }
//
// If updates only overwrite, no sort is needed. An atomic maximum finds the last window with each
// key, and the others are dropped.
//
// A scatter stays as it is if atomics can do it, or if its threads are many or have little to do.

#include "backends/gpu/algorithms/passes.h"
#include "backends/gpu/algorithms/scatter_plan.h"
#include "hlo/builder/indexing.h"
#include "hlo/literal/index.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::gpu {
namespace {

using hlo::Dims;
using mlir::Value;
using Values = hlo::HloBuilder::Values;

constexpr int64_t kMaxRivalsInOrder = 32;
// Clearing a table with an entry for each key is quicker than a sort, up to about this size.
constexpr int64_t kSmallTable = 1 << 20;
constexpr int64_t kTableEntriesPerWindow = 64;

bool OnlyOverwrites(hlo::ScatterOp op) {
  mlir::Block& body = op.getUpdateComputation().front();
  return llvm::equal(body.getTerminator()->getOperands(),
                     body.getArguments().drop_front(op.getNumResults()));
}

// Windows that could partly overlap are cut up, so only their fixed dimensions remain.
class Orderer {
 public:
  explicit Orderer(hlo::ScatterOp op)
      : b_(op),
        op_(op),
        whole_(hlo::ShapeOf(op.getResult(0))),
        shape_(hlo::ShapeOf(op.getUpdates().front())),
        in_result_(DimensionsInResult(op)),
        fixed_(FixedDimensions(op)),
        listed_(hlo::DimensionsExcept(std::ssize(shape_), fixed_)),
        keyed_(
            hlo::DimensionsExcept(std::ssize(whole_), hlo::SelectDimensions(in_result_, fixed_))),
        list_shape_(hlo::SelectDimensions(shape_, listed_)),
        key_shape_(hlo::SelectDimensions(whole_, keyed_)),
        windows_(hlo::Product(list_shape_)),
        places_(hlo::Product(key_shape_)) {}

  void Run() {
    if (keyed_.empty()) return;  // All windows land on one place.
    const mlir::Type type = b_.getIntegerType(llvm::isInt<32>(places_ + windows_) ? 32 : 64);
    const Value keys = b_.Reshape(b_.Convert(ComputeKeys(), type), windows_);
    const Value positions = b_.Iota(hlo::TensorTypeOf(keys), 0);
    if (OnlyOverwrites(op_) && places_ <= kSmallTable + kTableEntriesPerWindow * windows_) {
      op_.setUniqueIndices(true);
      return Rewrite(KeepLast(keys, positions), nullptr);
    }
    const Values sorted = Sort(keys, positions);
    op_->setAttr(kInRunsAttribute, b_.getUnitAttr());
    Rewrite(sorted[0], sorted[1]);
  }

 private:
  // One component of the index vectors, for each listed window.
  Value Start(int64_t component) {
    const auto numbers = op_.getScatterDimensionNumbers();
    const Dims scattered = hlo::DimensionsExcept(std::ssize(shape_), numbers.getUpdateWindowDims());
    Value start = op_.getScatterIndices();
    if (numbers.getIndexVectorDim() < hlo::RankOf(start)) {
      start = b_.SliceInDim(start, numbers.getIndexVectorDim(), component, component + 1);
    }
    start =
        b_.Reshape(b_.Convert(start, b_.getI64Type()), hlo::SelectDimensions(shape_, scattered));
    return b_.Broadcast(start, list_shape_,
                        llvm::map_to_vector(scattered, [&](int64_t d) -> int64_t {
                          return llvm::find(listed_, d) - listed_.begin();
                        }));
  }

  // The offset in the keyed dimensions, or `places_` for a window that does not fit.
  Value ComputeKeys() {
    const auto type = mlir::RankedTensorType::get(list_shape_, b_.getI64Type());
    Dims strides(whole_.size());
    for (auto [d, stride] : llvm::zip_equal(keyed_, hlo::RowMajorStrides(key_shape_))) {
      strides[d] = stride;
    }
    Dims window(whole_.size(), 1);
    for (auto [d, size] : llvm::zip_equal(in_result_, shape_)) {
      if (d >= 0) window[d] = size;
    }
    Value key = b_.IntSplat(type, 0);
    const auto advance = [&](int64_t d, Value x) {
      key = b_.Add(key, b_.Mul(x, b_.I64(strides[d])));
    };
    for (int64_t i = 0; i < std::ssize(listed_); ++i) {
      if (const int64_t d = in_result_[listed_[i]]; d >= 0) advance(d, b_.Iota(type, i));
    }
    Value fits = b_.Splat(type.clone(list_shape_, b_.getI1Type()), 1);
    int64_t component = 0;
    for (const int64_t d : op_.getScatterDimensionNumbers().getScatterDimsToOperandDims()) {
      const Value start = Start(component++);
      fits = b_.And(fits, b_.Eq(start, b_.Clamp(b_.I64(0), start, b_.I64(whole_[d] - window[d]))));
      advance(d, start);
    }
    return b_.Select(fits, key, b_.IntSplat(type, places_));
  }

  Value KeepLast(Value keys, Value positions) {
    const Value last = hlo::ScatterNd(b_, b_.IntSplat(hlo::TensorTypeOf(keys).clone(places_), 0),
                                      b_.Reshape(keys, {windows_, 1}), positions,
                                      [&](Value x, Value y) { return b_.Max(x, y); });
    return b_.Select(b_.Eq(hlo::Take(b_, last, keys, 0), positions), keys,
                     b_.IntLike(keys, places_));
  }

  Values Sort(Value keys, Value positions) {
    const Values inputs = {keys, positions};
    auto sort = b_.create<hlo::SortOp>(mlir::ValueRange(inputs).getTypes(), inputs, /*dimension=*/0,
                                       /*is_stable=*/true);
    const llvm::SmallVector<mlir::Type> scalars(4, b_.ScalarOf(hlo::ElementTypeOf(keys)));
    b_.BuildRegion(sort.getComparator(), scalars,
                   [&](mlir::ValueRange x) { return Values{b_.Lt(x[0], x[1])}; });
    return sort.getResults();
  }

  // The first component is not wrapped, so that the key `places_` stays out of range.
  Value IndicesFor(Value keys) {
    keys = b_.Reshape(keys, {windows_, 1});
    Values components;
    for (auto [size, stride] : llvm::zip_equal(key_shape_, hlo::RowMajorStrides(key_shape_))) {
      const Value x = b_.Div(keys, b_.IntLike(keys, stride));
      components.push_back(components.empty() ? x : b_.Rem(x, b_.IntLike(keys, size)));
    }
    return b_.Concatenate(components, 1);
  }

  // `order` may be null.
  void Rewrite(Value keys, Value order) {
    for (mlir::OpOperand& update : op_.getUpdatesMutable()) {
      const Value list =
          b_.Reshape(b_.Transpose(update.get(), hlo::Join(listed_, fixed_)),
                     hlo::Join(Dims{windows_}, hlo::SelectDimensions(shape_, fixed_)));
      update.set(order ? hlo::Take(b_, list, order, 0) : list);
    }
    op_.getScatterIndicesMutable().set(IndicesFor(keys));
    op_.setIndicesAreSorted(false);
    op_.setScatterDimensionNumbersAttr(hlo::ScatterDimensionNumbersAttr::get(
        b_.getContext(), /*update_window_dims=*/hlo::Sequence(1, std::ssize(fixed_)),
        /*inserted_window_dims=*/keyed_, {}, {}, /*scatter_dims_to_operand_dims=*/keyed_,
        /*index_vector_dim=*/1));
  }

  hlo::HloBuilder b_;
  hlo::ScatterOp op_;
  const Dims whole_;
  const Dims shape_;  // Of the updates, as are the next three lists.
  const Dims in_result_;
  const Dims fixed_;
  const Dims listed_;
  const Dims keyed_;  // Of the result.
  const Dims list_shape_;
  const Dims key_shape_;
  const int64_t windows_;
  const int64_t places_;
};

}  // namespace

mlir::LogicalResult OrderScatters(mlir::ModuleOp module, const Target& target) {
  module.walk([&](hlo::ScatterOp op) {
    const int64_t rivals = hlo::Product(RivalShape(op));
    const int64_t threads = hlo::Product(hlo::ShapeOf(op.getUpdates().front())) / rivals;
    if (rivals > kMaxRivalsInOrder && threads < kFewThreads && AtomicReducers(op, target).empty() &&
        hlo::Product(hlo::ShapeOf(op.getResult(0))) > 0) {
      Orderer(op).Run();
    }
  });
  return mlir::success();
}

}  // namespace graphcc::gpu
