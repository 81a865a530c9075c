#include "hlo/literal/constants.h"

#include <utility>

#include "compiler/frontends/xla/lowering/table.h"
#include "compiler/frontends/xla/shapes.h"
#include "hlo/ir/types.h"
#include "hlo/literal/literal.h"
#include "hlo/literal/rearrange.h"
#include "hlo/literal/scalar.h"

namespace graphcc::xla {
namespace {

// XLA leaves the upper half of a 4-bit integer's byte open.
hlo::Literal ExtendNibbles(const hlo::Literal& literal) {
  const hlo::ScalarType type(literal.element_type());
  hlo::MutableLiteral extended(literal.type());
  for (int64_t i = 0; i < literal.num_elements(); ++i) {
    type.Store(type.FromInteger(type.Load(literal.bytes(), i).bits), extended.bytes(), i);
  }
  return std::move(extended).Finish();
}

mlir::FailureOr<hlo::Literal> ReadArray(const Site& s, const Shape& shape, const Literal& literal,
                                        mlir::RankedTensorType type) {
  const llvm::StringRef bytes = literal.has_row_major_elements()
                                    ? llvm::StringRef(literal.row_major_elements())
                                    : FindElementType(shape.element_type())->elements(literal);
  if (std::cmp_not_equal(bytes.size(), hlo::ByteSize(type))) {
    return s.Error() << "holds " << bytes.size() << " bytes, but " << hlo::FormatType(type)
                     << " takes " << hlo::ByteSize(type);
  }
  hlo::Literal array = hlo::Literal::Copy(type, {bytes.begin(), bytes.end()});
  if (type.getElementType().isInteger(4)) array = ExtendNibbles(array);
  if (literal.has_row_major_elements()) return array;

  if (!llvm::equal(literal.shape().dimensions(), type.getShape())) {
    return s.Error() << "holds a literal that is not of the shape " << hlo::FormatType(type);
  }
  const auto order = MajorToMinor(literal.shape(), [&] { return s.Error(); });
  if (failed(order)) return mlir::failure();
  if (llvm::is_sorted(*order)) return array;
  const auto stored_type = type.clone(hlo::SelectDimensions(type.getShape(), *order));
  return hlo::Transpose(array.WithType(stored_type), hlo::InversePermutation(*order));
}

mlir::LogicalResult AppendLeaves(const Site& s, const Shape& shape, const Literal& literal,
                                 Values& leaves) {
  if (shape.element_type() == kToken) return s.Error() << "cannot be a token";
  if (shape.element_type() != kTuple) {
    const auto type = mlir::cast<mlir::RankedTensorType>(s.types[leaves.size()]);
    const mlir::FailureOr<hlo::Literal> array = ReadArray(s, shape, literal, type);
    if (succeeded(array)) leaves.push_back(hlo::CreateConstant(s.b, s.b.getLoc(), *array));
    return array;
  }
  if (literal.tuple_literals_size() != shape.tuple_shapes_size()) {
    return s.Error() << "holds " << literal.tuple_literals_size() << " literals for a tuple of "
                     << shape.tuple_shapes_size();
  }
  for (const auto& [element, value] : llvm::zip(shape.tuple_shapes(), literal.tuple_literals())) {
    if (failed(AppendLeaves(s, element, value, leaves))) return mlir::failure();
  }
  return mlir::success();
}

}  // namespace

Lowered LowerConstant(const Site& site) {
  if (!site.op.has_literal()) return site.Error() << "was saved without its values";
  Values leaves;
  if (failed(AppendLeaves(site, site.op.shape(), site.op.literal(), leaves))) {
    return mlir::failure();
  }
  return leaves;
}

}  // namespace graphcc::xla
