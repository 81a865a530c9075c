#include "compiler/frontends/tensorflow/lowering/arrays/strided_slice.h"

#include <optional>

#include "compiler/frontends/tensorflow/lowering/arrays/distance.h"
#include "hlo/builder/indexing.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace graphcc::tf {

using hlo::HloBuilder;
using hlo::SliceSpan;
using mlir::LogicalResult;

// Takes the entries between the brackets one by one.
class StridedSlice::Parser {
 public:
  Parser(const Site& site, size_t begin, const Dims& steps, StridedSlice& slice)
      : site_(site), begin_(begin), steps_(steps), slice_(slice) {}

  LogicalResult Parse() {
    int64_t unnamed = std::ssize(slice_.whole_);
    int ellipses = 0;
    for (entry_ = 0; entry_ < std::ssize(steps_); ++entry_) {
      ellipses += IsIn("ellipsis_mask") ? 1 : 0;
      unnamed -= IsIn("ellipsis_mask") || IsIn("new_axis_mask") ? 0 : 1;
    }
    if (ellipses > 1) return site_.Error() << "has " << ellipses << " ellipses";
    if (unnamed < 0) {
      return site_.Error() << "has too many indices for the shape " << FormatInts(slice_.whole_);
    }
    for (entry_ = 0; entry_ < std::ssize(steps_); ++entry_) {
      if (IsIn("ellipsis_mask")) {
        TakeWhole(unnamed);
      } else if (IsIn("new_axis_mask")) {
        slice_.shape_.push_back(1);
      } else if (failed(IsIn("shrink_axis_mask") ? TakeIndex() : TakeRange())) {
        return mlir::failure();
      }
    }
    if (ellipses == 0) TakeWhole(unnamed);
    return site_.CheckShape(slice_.shape_);
  }

 private:
  bool IsIn(llvm::StringRef mask) const {
    return entry_ < 64 && (site_.Int(mask) >> entry_ & 1) != 0;
  }
  int64_t size() const { return slice_.whole_[slice_.starts_.size()]; }

  std::optional<int64_t> Find(size_t input) const {
    return FindDistance(site_, nullptr, site_.inputs[input], entry_);
  }

  // Only this entry has to be known: the others may be a loop's counters.
  FailureOr<int64_t> Require(size_t input) const {
    if (const std::optional<int64_t> found = Find(input)) return *found;
    const FailureOr<Dims> all = site_.KnownInts(input);
    if (failed(all)) return mlir::failure();
    return (*all)[entry_];
  }

  Value RunTimeBegin() const {
    HloBuilder& b = site_.b;
    const Value begin = b.Reshape(b.SliceInDim(site_.inputs[begin_], 0, entry_, entry_ + 1), {});
    return hlo::WrapIndices(b, b.Convert(begin, b.getI64Type()), size());
  }

  void Keep(const SliceSpan& span, Value run_time_start = nullptr) {
    slice_.Append(span, run_time_start);
    slice_.shape_.push_back(span.count());
  }

  void TakeWhole(int64_t dimensions) {
    for (int64_t i = 0; i < dimensions; ++i) Keep(SliceSpan({}, size()));
  }

  LogicalResult TakeIndex() {
    const std::optional<int64_t> known = Find(begin_);
    const int64_t index = known.value_or(0);
    if (index < -size() || index >= size()) {
      return site_.Error() << "has " << (known ? "the index " + std::to_string(index) : "an index")
                           << " for a dimension of size " << size();
    }
    slice_.Append(SliceSpan({index, index == -1 ? size() : index + 1}, size()),
                  known ? nullptr : RunTimeBegin());
    return mlir::success();
  }

  // Takes a range such as `i : i + 2`, if this is one.
  bool TakeMovingRange(int64_t step) {
    if (IsIn("begin_mask") || IsIn("end_mask") || Find(begin_)) return false;
    const std::optional<int64_t> distance =
        FindDistance(site_, site_.inputs[begin_], site_.inputs[begin_ + 1], entry_);
    if (!distance || *distance < -size() || *distance > size() || (*distance < 0) != (step < 0)) {
      return false;
    }
    const SliceSpan span({step < 0 ? -1 : 0, step < 0 ? INT64_MIN : INT64_MAX, step},
                         std::abs(*distance));
    const Value first = RunTimeBegin();
    Keep(span, step < 0 ? site_.b.Sub(first, site_.b.I64(span.reach - 1)) : first);
    return true;
  }

  LogicalResult TakeRange() {
    const int64_t step = steps_[entry_];
    if (step == 0) return site_.Error() << "has a zero among the strides " << FormatInts(steps_);
    if (TakeMovingRange(step)) return mlir::success();
    const FailureOr<int64_t> start =
        IsIn("begin_mask") ? int64_t{step < 0 ? -1 : 0} : Require(begin_);
    if (failed(start)) return mlir::failure();
    const FailureOr<int64_t> stop =
        IsIn("end_mask") ? (step < 0 ? INT64_MIN : INT64_MAX) : Require(begin_ + 1);
    if (failed(stop)) return mlir::failure();
    Keep(SliceSpan({*start, *stop, step}, size()));
    return mlir::success();
  }

  const Site& site_;
  size_t begin_;
  const Dims& steps_;
  StridedSlice& slice_;
  int64_t entry_ = 0;
};

FailureOr<StridedSlice> StridedSlice::From(const Site& site, Ints shape, size_t begin) {
  const Ints entries = ShapeOf(site.inputs[begin]);
  if (failed(site.CheckRank(begin, 1, 1)) || failed(site.CheckInputShape(begin + 1, entries)) ||
      failed(site.CheckInputShape(begin + 2, entries))) {
    return mlir::failure();
  }
  const FailureOr<Dims> steps = site.KnownInts(begin + 2);
  StridedSlice slice;
  slice.whole_ = Dims(shape);
  if (failed(steps) || failed(Parser(site, begin, *steps, slice).Parse())) return mlir::failure();
  return slice;
}

void StridedSlice::Append(const SliceSpan& span, Value run_time_start) {
  if (span.is_reversed) reversed_.push_back(std::ssize(starts_));
  starts_.push_back(span.start);
  run_time_starts_.push_back(run_time_start);
  reaches_.push_back(span.reach);
  strides_.push_back(span.stride);
  counts_.push_back(span.count());
}

Values StridedSlice::Starts(HloBuilder& b) const {
  Values starts;
  for (const auto [known, value] : llvm::zip_equal(starts_, run_time_starts_)) {
    starts.push_back(value ? value : b.I64(known));
  }
  return starts;
}

Value StridedSlice::Read(HloBuilder& b, Value x) const {
  if (IsKnown()) {
    Dims limits = starts_;
    for (auto [limit, reach] : llvm::zip_equal(limits, reaches_)) limit += reach;
    x = b.Slice(x, starts_, limits, strides_);
  } else {
    x = b.Slice(b.DynamicSlice(x, Starts(b), reaches_), Dims(starts_.size()), reaches_, strides_);
  }
  return b.Reshape(b.Reverse(x, reversed_), shape_);
}

Value StridedSlice::Dilate(HloBuilder& b, Value part) const {
  const Dims none(starts_.size());
  const Dims gaps = llvm::map_to_vector(strides_, [](int64_t stride) { return stride - 1; });
  return b.Pad(b.Reverse(b.Reshape(part, counts_), reversed_), b.Scalar(ElementTypeOf(part), 0),
               none, none, gaps);
}

Value StridedSlice::Write(HloBuilder& b, Value x, Value part) const {
  if (hlo::Product(shape_) == 0) return x;
  const Values starts = Starts(b);
  Value window = Dilate(b, part);
  if (counts_ != reaches_) {
    const Value is_new = Dilate(b, b.Splat(mlir::RankedTensorType::get(shape_, b.getI1Type()), 1));
    window = b.Select(is_new, window, b.DynamicSlice(x, starts, reaches_));
  }
  return reaches_ == whole_ ? window : b.DynamicUpdateSlice(x, window, starts);
}

Value StridedSlice::Spread(HloBuilder& b, Value part) const {
  const Value zero = b.Scalar(ElementTypeOf(part), 0);
  const Value window = Dilate(b, part);
  if (!IsKnown()) return b.DynamicUpdateSlice(b.Broadcast(zero, whole_, {}), window, Starts(b));
  Dims after = whole_;
  for (size_t d = 0; d < after.size(); ++d) after[d] -= starts_[d] + reaches_[d];
  return b.Pad(window, zero, starts_, after);
}

}  // namespace graphcc::tf
