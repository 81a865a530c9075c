// A TensorList, or the content of a TensorArray: elements of one shape, as the rows of a buffer.

#pragma once

#include <cstdint>

#include "compiler/frontends/tensorflow/lowering/site.h"

namespace graphcc::tf {

// Its methods report their errors at the site. An element that was never set is zeros.
class List {
 public:
  static constexpr int64_t kGrows = -1;

  // `limit` is how long it may become, or kGrows. Growing needs a length that is known.
  static mlir::FailureOr<List> Make(const Site& site, int64_t length, int64_t limit);
  static mlir::FailureOr<List> OfRows(const Site& site, mlir::Value rows);
  static mlir::FailureOr<List> From(const Site& site, mlir::Value value);
  mlir::Value ToValue() const;

  mlir::Value length() const { return length_; }  // An i32 scalar.
  mlir::Value buffer() const { return buffer_; }  // A blank while the elements have no shape.
  bool grows() const;

  // Gives the elements of a new list this shape, unless some of its sizes are negative.
  mlir::LogicalResult Suggest(llvm::ArrayRef<int64_t> shape, mlir::Type element);

  mlir::FailureOr<mlir::Value> Rows() const;
  // The elements end to end, and the length of each.
  Lowered Concatenate() const;
  mlir::FailureOr<mlir::Value> Get(mlir::Value index) const;
  mlir::FailureOr<mlir::Value> Gather(mlir::Value indices) const;

  mlir::LogicalResult Set(mlir::Value index, mlir::Value item);
  mlir::LogicalResult Scatter(mlir::Value indices, mlir::Value rows);
  mlir::LogicalResult Push(mlir::Value item);
  mlir::FailureOr<mlir::Value> Pop();

  mlir::LogicalResult Resize(int64_t length);
  // Makes the list long enough for `indices`, which must be known.
  mlir::LogicalResult GrowFor(mlir::Value indices);

  // The lengths stay.
  void Clear();
  mlir::LogicalResult Add(const List& other);

 private:
  List(const Site& site, mlir::Value buffer, mlir::Value length, mlir::Value limit)
      : site_(&site), buffer_(buffer), length_(length), limit_(limit) {}

  hlo::HloBuilder& b() const { return site_->b; }
  mlir::FailureOr<int64_t> Known(mlir::Value scalar) const;
  mlir::LogicalResult CheckHasShape() const;
  mlir::LogicalResult Accept(mlir::RankedTensorType item);

  const Site* site_;
  mlir::Value buffer_;
  mlir::Value length_;
  mlir::Value limit_;
};

// Cuts an input into the equal pieces whose lengths are input 2, and stacks them.
mlir::FailureOr<mlir::Value> SplitIntoRows(const Site& site, size_t input);

}  // namespace graphcc::tf
