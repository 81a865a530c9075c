#include "compiler/frontends/tensorflow/lowering/control/list.h"

#include <algorithm>

#include "compiler/frontends/tensorflow/lowering/compounds.h"
#include "hlo/builder/indexing.h"
#include "hlo/builder/slices.h"

namespace graphcc::tf {
namespace {

mlir::RankedTensorType RowType(Value rows) {
  return hlo::TensorTypeOf(rows).clone(ShapeOf(rows).drop_front());
}

bool HasRows(Value value) {
  return mlir::isa<mlir::RankedTensorType>(value.getType()) && RankOf(value) > 0;
}

// Whether `indices` are known to name each row of `buffer` in turn.
bool NamesAllRows(const Site& site, Value indices, Value buffer) {
  if (ShapeOf(indices) != ShapeOf(buffer).take_front()) return false;
  const std::optional<hlo::Literal> known = site.Find(indices);
  return known && IntsOf(*known) == hlo::Sequence(0, ShapeOf(buffer)[0]);
}

// Cuts rows off the end, or adds zeros there.
Value WithRows(hlo::HloBuilder& b, Value buffer, int64_t rows) {
  if (rows <= ShapeOf(buffer)[0]) return b.SliceInDim(buffer, 0, 0, rows);
  Dims high(RankOf(buffer));
  high[0] = rows - ShapeOf(buffer)[0];
  return b.Pad(buffer, b.Scalar(ElementTypeOf(buffer), 0), Dims(high.size()), high);
}

}  // namespace

FailureOr<List> List::Make(const Site& site, int64_t length, int64_t limit) {
  if (length < 0 || std::max(length, limit) > INT32_MAX) {
    return site.Error() << "cannot make a list of "
                        << (length < 0 ? length : std::max(length, limit)) << " elements";
  }
  return List(site, Blank(site.b), site.b.I32(static_cast<int32_t>(length)),
              site.b.I32(static_cast<int32_t>(std::max(limit, kGrows))));
}

FailureOr<List> List::OfRows(const Site& site, Value rows) {
  if (!HasRows(rows)) return site.Error() << "cannot make a list of a scalar";
  FailureOr<List> list = Make(site, ShapeOf(rows)[0], kGrows);
  if (succeeded(list)) list->buffer_ = rows;
  return list;
}

FailureOr<List> List::From(const Site& site, Value value) {
  const mlir::ValueRange parts = PartsOf(value);
  const mlir::Type count = hlo::HloBuilder::ScalarOf(site.b.getI32Type());
  if (parts.size() == 3 && (IsBlank(parts[0]) || HasRows(parts[0])) &&
      parts[1].getType() == count && parts[2].getType() == count) {
    return List(site, parts[0], parts[1], parts[2]);
  }
  return site.Error() << "needs a list, but has " << DescribeType(value.getType());
}

Value List::ToValue() const { return Compound(b(), {buffer_, length_, limit_}); }

bool List::grows() const {
  const std::optional<hlo::Literal> limit = site_->Find(limit_);
  return limit && IntsOf(*limit)[0] == kGrows;
}

FailureOr<int64_t> List::Known(Value scalar) const {
  return site_->KnownPath(scalar, "length", "");
}

mlir::LogicalResult List::CheckHasShape() const {
  if (!IsBlank(buffer_)) return mlir::success();
  return site_->Error() << "reads a list whose elements have no shape yet";
}

mlir::LogicalResult List::Suggest(Ints shape, mlir::Type element) {
  if (!IsBlank(buffer_) || !IsSupportedShape(shape)) return mlir::success();
  return Accept(mlir::RankedTensorType::get(shape, element));
}

mlir::LogicalResult List::Accept(mlir::RankedTensorType item) {
  if (!IsBlank(buffer_)) {
    if (RowType(buffer_) == item) return mlir::success();
    return site_->Error() << "puts " << hlo::FormatType(item) << " into a list of "
                          << hlo::FormatType(RowType(buffer_));
  }
  const FailureOr<int64_t> rows = Known(grows() ? length_ : limit_);
  if (failed(rows)) return mlir::failure();
  const Dims shape = hlo::Join(Dims{*rows}, item.getShape());
  if (failed(site_->CheckShape(shape))) return mlir::failure();
  buffer_ = b().Splat(item.clone(shape), 0);
  return mlir::success();
}

FailureOr<Value> List::Rows() const {
  const FailureOr<int64_t> length = Known(length_);
  if (failed(length) || failed(CheckHasShape())) return mlir::failure();
  if (*length < 0 || *length > ShapeOf(buffer_)[0]) {
    return site_->Error() << "reads " << *length << " elements of a list that holds "
                          << ShapeOf(buffer_)[0];
  }
  return WithRows(b(), buffer_, *length);
}

Lowered List::Concatenate() const {
  const FailureOr<Value> rows = Rows();
  if (failed(rows)) return mlir::failure();
  const Ints shape = ShapeOf(*rows);
  if (shape.size() < 2) return site_->Error() << "cannot concatenate scalars";
  return Values{b().Reshape(*rows, hlo::Join(Dims{shape[0] * shape[1]}, shape.drop_front(2))),
                b().IntSplat(mlir::RankedTensorType::get({shape[0]}, b().getI64Type()), shape[1])};
}

FailureOr<Value> List::Get(Value index) const {
  const FailureOr<Value> place = site_->AsScalar(index, b().getI32Type(), "index");
  if (failed(place) || failed(CheckHasShape())) return mlir::failure();
  if (ShapeOf(buffer_)[0] == 0) return b().Splat(RowType(buffer_), 0);
  return hlo::RemoveDimension(b(), b().DynamicSliceInDim(buffer_, 0, *place, 1), 0);
}

FailureOr<Value> List::Gather(Value indices) const {
  if (failed(CheckHasShape())) return mlir::failure();
  return NamesAllRows(*site_, indices, buffer_) ? buffer_ : hlo::Take(b(), buffer_, indices, 0);
}

mlir::LogicalResult List::Set(Value index, Value item) {
  const FailureOr<Value> place = site_->AsScalar(index, b().getI32Type(), "index");
  if (failed(place) || failed(Accept(hlo::TensorTypeOf(item)))) return mlir::failure();
  if (ShapeOf(buffer_)[0] > 0) {
    buffer_ = b().DynamicUpdateSliceInDim(buffer_, hlo::InsertDimension(b(), item, 0), 0, *place);
  }
  return mlir::success();
}

mlir::LogicalResult List::Scatter(Value indices, Value rows) {
  if (!HasRows(rows) || ShapeOf(indices) != ShapeOf(rows).take_front()) {
    return site_->Error() << "cannot put the rows of " << hlo::FormatType(rows.getType()) << " at "
                          << hlo::FormatType(indices.getType());
  }
  if (failed(Accept(RowType(rows)))) return mlir::failure();
  if (NamesAllRows(*site_, indices, buffer_)) {
    buffer_ = rows;
  } else {
    buffer_ =
        hlo::ScatterNd(b(), buffer_, hlo::InsertDimension(b(), indices, 1), rows, hlo::Overwrite);
  }
  return mlir::success();
}

mlir::LogicalResult List::Push(Value item) {
  const Value end = length_;
  if (grows()) {
    if (failed(GrowFor(end))) return mlir::failure();
  } else {
    length_ = b().Add(end, b().I32(1));
  }
  return Set(end, item);
}

FailureOr<Value> List::Pop() {
  length_ = b().Sub(length_, b().I32(1));
  return Get(length_);
}

mlir::LogicalResult List::Resize(int64_t length) {
  FailureOr<List> resized = Make(*site_, length, grows() ? kGrows : length);
  const FailureOr<int64_t> before = Known(length_);
  if (failed(resized) || failed(before)) return mlir::failure();
  if (!IsBlank(buffer_)) {
    if (failed(site_->CheckShape(hlo::Join(Dims{length}, RowType(buffer_).getShape())))) {
      return mlir::failure();
    }
    const int64_t kept = std::clamp<int64_t>(*before, 0, ShapeOf(buffer_)[0]);
    resized->buffer_ = WithRows(b(), WithRows(b(), buffer_, kept), length);
  }
  *this = *resized;
  return mlir::success();
}

mlir::LogicalResult List::GrowFor(Value indices) {
  const FailureOr<int64_t> length = Known(length_);
  if (failed(length)) return mlir::failure();
  const FailureOr<hlo::Literal> known =
      site_->evaluator.Require(indices, b(), [&] { return site_->Error(); }, "indices");
  if (failed(known)) return mlir::failure();
  int64_t needed = *length;
  for (const int64_t index : IntsOf(*known))
    needed = std::max(needed, std::min<int64_t>(index, INT32_MAX) + 1);
  return needed == *length ? mlir::success() : Resize(needed);
}

void List::Clear() {
  if (!IsBlank(buffer_)) buffer_ = b().ZerosLike(buffer_);
}

mlir::LogicalResult List::Add(const List& other) {
  if (IsBlank(buffer_)) {
    *this = other;
  } else if (buffer_.getType() == other.buffer_.getType()) {
    buffer_ = b().Add(buffer_, other.buffer_);
  } else if (!IsBlank(other.buffer_)) {
    return site_->Error() << "cannot add lists of " << hlo::FormatType(buffer_.getType()) << " and "
                          << hlo::FormatType(other.buffer_.getType());
  }
  return mlir::success();
}

FailureOr<Value> SplitIntoRows(const Site& site, size_t input) {
  const FailureOr<Dims> lengths = site.KnownShape(2);
  if (failed(lengths) || failed(site.CheckRank(input, 1))) return mlir::failure();
  const Ints shape = ShapeOf(site.inputs[input]);
  const Dims leading = {std::ssize(*lengths), lengths->empty() ? 0 : lengths->front()};
  if (!llvm::all_equal(*lengths) || hlo::Product(leading) != shape[0]) {
    return site.Error() << "needs equal lengths that add up to " << shape[0] << ", but has "
                        << FormatInts(*lengths);
  }
  return site.b.Reshape(site.inputs[input], hlo::Join(leading, shape.drop_front()));
}

}  // namespace graphcc::tf
