#include "hlo/ir/contraction_syntax.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/families.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/shape_rule.h"
#include "hlo/ir/shared_rules.h"
#include "hlo/ir/window_rule.h"

namespace graphcc::hlo {
namespace {

bool CheckPrecisions(ShapeRule& rule, llvm::StringRef id, mlir::ArrayAttr precisions) {
  return !precisions || rule.Check(precisions.size() <= 2, id,
                                   "has {0} precisions for two operands", precisions.size());
}

bool CheckAlgorithm(ShapeRule& rule, DotAlgorithmAttr algorithm) {
  return !algorithm ||
         rule.CheckAtLeast("dot_general_c5", "the algorithm's counts",
                           {algorithm.getLhsComponentCount(), algorithm.getRhsComponentCount(),
                            algorithm.getNumPrimitiveOperations()},
                           1);
}

bool CheckPaired(ShapeRule& rule, llvm::StringRef id, llvm::StringRef role, mlir::Value lhs,
                 Integers lhs_dims, mlir::Value rhs, Integers rhs_dims) {
  const Shape lhs_sizes = SelectDimensions(ShapeOf(lhs), lhs_dims);
  const Shape rhs_sizes = SelectDimensions(ShapeOf(rhs), rhs_dims);
  return rule.Check(ShapesAgree(lhs_sizes, rhs_sizes), id,
                    "cannot multiply {0} by {1}: the {2} dimensions have sizes {3} and {4}", lhs,
                    rhs, role, lhs_sizes, rhs_sizes);
}

bool CheckConvDimensions(ShapeRule& rule, ConvDimensionNumbersAttr dims, mlir::Value lhs,
                         mlir::Value rhs) {
  auto names_each_once = [&](llvm::StringRef name, Integers lettered, Integers spatial) {
    const Shape all = Join(lettered, spatial);
    return rule.Check(std::ssize(all) == RankOf(lhs), "convolution_c1",
                      "{0} are for rank {1}, but the input is {2}", name, all.size(), lhs) &&
           rule.CheckDimensions("convolution_c1", name, all, RankOf(lhs));
  };
  return rule.Check(RankOf(lhs) == RankOf(rhs), "convolution_c1",
                    "the input {0} and the kernel {1} differ in rank", lhs, rhs) &&
         names_each_once("the input's dim_numbers",
                         {dims.getInputBatchDimension(), dims.getInputFeatureDimension()},
                         dims.getInputSpatialDimensions()) &&
         names_each_once(
             "the kernel's dim_numbers",
             {dims.getKernelInputFeatureDimension(), dims.getKernelOutputFeatureDimension()},
             dims.getKernelSpatialDimensions()) &&
         names_each_once("the result's dim_numbers",
                         {dims.getOutputBatchDimension(), dims.getOutputFeatureDimension()},
                         dims.getOutputSpatialDimensions());
}

bool CheckGroups(ShapeRule& rule, ConvDimensionNumbersAttr dims, mlir::Value lhs, mlir::Value rhs,
                 int64_t feature_groups, int64_t batch_groups) {
  const int64_t batch = ShapeOf(lhs)[dims.getInputBatchDimension()];
  const int64_t features = ShapeOf(lhs)[dims.getInputFeatureDimension()];
  const int64_t group_features = ShapeOf(rhs)[dims.getKernelInputFeatureDimension()];
  const int64_t outputs = ShapeOf(rhs)[dims.getKernelOutputFeatureDimension()];
  const int64_t groups = std::max(feature_groups, batch_groups);
  return rule.Check(std::min(feature_groups, batch_groups) == 1 && groups <= kMaxElements,
                    "convolution_c3",
                    "feature_group_count is {0} and batch_group_count {1}, but one must be 1 and "
                    "the other a positive size",
                    feature_groups, batch_groups) &&
         rule.Check(features == kDynamic || (features % feature_groups == 0 &&
                                             SizesAgree(features / feature_groups, group_features)),
                    "convolution_c4",
                    "the input {0} has {1} features, but the kernel {2} takes {3} group(s) of {4}",
                    lhs, features, rhs, feature_groups, group_features) &&
         rule.Check(batch == kDynamic || batch % batch_groups == 0, "convolution_c5",
                    "cannot split a batch of {0} into {1} groups", batch, batch_groups) &&
         rule.Check(outputs == kDynamic || outputs % groups == 0, "convolution_c5",
                    "cannot split {0} output features into {1} groups", outputs, groups);
}

template <typename Adaptor>
WindowAttributes AttributesOf(Adaptor op, mlir::DenseIntElementsAttr padding) {
  return {op.getWindowStridesAttr(), padding, op.getLhsDilationAttr(), op.getRhsDilationAttr(),
          op.getWindowReversalAttr()};
}

template <typename Adaptor>
std::optional<Shape> ConvolutionShape(ShapeRule& rule, Adaptor op,
                                      mlir::DenseIntElementsAttr padding) {
  const ConvDimensionNumbersAttr dims = op.getDimensionNumbers();
  const mlir::Value lhs = op.getLhs();
  const mlir::Value rhs = op.getRhs();
  if (!CheckConvDimensions(rule, dims, lhs, rhs) ||
      !CheckGroups(rule, dims, lhs, rhs, op.getFeatureGroupCount(), op.getBatchGroupCount()) ||
      !CheckPrecisions(rule, "convolution_c6", op.getPrecisionConfigAttr())) {
    return std::nullopt;
  }
  const std::optional<Shape> positions = WindowPositions(
      rule, "convolution_c2", SelectDimensions(ShapeOf(lhs), dims.getInputSpatialDimensions()),
      SelectDimensions(ShapeOf(rhs), dims.getKernelSpatialDimensions()), AttributesOf(op, padding));
  if (!positions) return std::nullopt;
  const int64_t batch = ShapeOf(lhs)[dims.getInputBatchDimension()];
  Shape shape(RankOf(lhs), kDynamic);
  if (batch != kDynamic) shape[dims.getOutputBatchDimension()] = batch / op.getBatchGroupCount();
  shape[dims.getOutputFeatureDimension()] = ShapeOf(rhs)[dims.getKernelOutputFeatureDimension()];
  for (auto [d, size] : llvm::zip_equal(dims.getOutputSpatialDimensions(), *positions)) {
    shape[d] = size;
  }
  return shape;
}

}  // namespace

mlir::LogicalResult AddContractionResult(ShapeRule& rule, Integers shape, mlir::Value lhs,
                                         mlir::Value rhs) {
  const mlir::Type left = ElementTypeOf(lhs);
  const mlir::Type right = ElementTypeOf(rhs);
  const mlir::Type result = rule.DeclaredElementOr(left);
  for (const mlir::Type operand : {left, right}) {
    const bool fits = IsComplex(operand) ? IsComplex(result)
                                         : !IsFloat(operand) || IsFloat(ComponentType(result)) ||
                                               (IsFloat(left) && IsFloat(right));
    if (!rule.Check(fits, "contraction_c1", "cannot sum products of {0} and {1} in {2}", left,
                    right, result))
      return mlir::failure();
  }
  return rule.AddResult(shape, result);
}

std::optional<Shape> DotShape(ShapeRule& rule, mlir::Value lhs, mlir::Value rhs,
                              DotDimensionNumbersAttr dims, Integers rhs_omitted) {
  const Integers lhs_batching = dims.getLhsBatchingDimensions();
  const Integers rhs_batching = dims.getRhsBatchingDimensions();
  const Integers lhs_contracting = dims.getLhsContractingDimensions();
  const Integers rhs_contracting = dims.getRhsContractingDimensions();
  const Shape lhs_bound = Join(lhs_batching, lhs_contracting);
  const Shape rhs_bound = Join(rhs_batching, rhs_contracting, rhs_omitted);
  if (!rule.CheckDimensions("dot_general_c1", "the left operand's dims", lhs_bound, RankOf(lhs)) ||
      !rule.CheckDimensions("dot_general_c1", "the right operand's dims", rhs_bound, RankOf(rhs)) ||
      !CheckPaired(rule, "dot_general_c2", "batching", lhs, lhs_batching, rhs, rhs_batching) ||
      !CheckPaired(rule, "dot_general_c3", "contracting", lhs, lhs_contracting, rhs,
                   rhs_contracting)) {
    return std::nullopt;
  }
  Shape shape = SelectDimensions(ShapeOf(lhs), lhs_batching);
  MergeShape(shape, SelectDimensions(ShapeOf(rhs), rhs_batching));
  shape.append(SelectDimensions(ShapeOf(lhs), DimensionsExcept(RankOf(lhs), lhs_bound)));
  shape.append(SelectDimensions(ShapeOf(rhs), DimensionsExcept(RankOf(rhs), rhs_bound)));
  return shape;
}

Shape DotGeneralOp::getLhsFreeDimensions() {
  const DotDimensionNumbersAttr dims = getDotDimensionNumbers();
  return DimensionsExcept(RankOf(getLhs()), dims.getLhsBatchingDimensions(),
                          dims.getLhsContractingDimensions());
}

Shape DotGeneralOp::getRhsFreeDimensions() {
  const DotDimensionNumbersAttr dims = getDotDimensionNumbers();
  return DimensionsExcept(RankOf(getRhs()), dims.getRhsBatchingDimensions(),
                          dims.getRhsContractingDimensions());
}

mlir::LogicalResult DotGeneralOp::applyShapeRule(ShapeRule& rule, Adaptor op) {
  const std::optional<Shape> shape =
      DotShape(rule, op.getLhs(), op.getRhs(), op.getDotDimensionNumbers());
  if (!shape || !CheckPrecisions(rule, "dot_general_c4", op.getPrecisionConfigAttr()) ||
      !CheckAlgorithm(rule, op.getAlgorithmAttr())) {
    return mlir::failure();
  }
  return AddContractionResult(rule, *shape, op.getLhs(), op.getRhs());
}

mlir::LogicalResult DotOp::applyShapeRule(ShapeRule& rule, Adaptor op) {
  const mlir::Value lhs = op.getLhs();
  const mlir::Value rhs = op.getRhs();
  auto has_rank_1_or_2 = [](mlir::Value value) { return RankOf(value) == 1 || RankOf(value) == 2; };
  if (!rule.Check(has_rank_1_or_2(lhs) && has_rank_1_or_2(rhs), "dot_c1",
                  "takes vectors and matrices, not {0} and {1}", lhs, rhs) ||
      !CheckPaired(rule, "dot_c2", "contracting", lhs, RankOf(lhs) - 1, rhs, int64_t{0}) ||
      !CheckPrecisions(rule, "dot_c3", op.getPrecisionConfigAttr())) {
    return mlir::failure();
  }
  return AddContractionResult(rule, Join(ShapeOf(lhs).drop_back(), ShapeOf(rhs).drop_front()), lhs,
                              rhs);
}

void ConvolutionOp::build(mlir::OpBuilder& builder, mlir::OperationState& state, mlir::Value lhs,
                          mlir::Value rhs, const Window& window, ConvDimensionNumbersAttr dims,
                          int64_t feature_group_count, int64_t batch_group_count,
                          mlir::Type result_element) {
  const auto attributes = WindowAttributes::Of(window, builder);
  build(builder, state, lhs, rhs, attributes.strides, attributes.padding, attributes.base_dilations,
        attributes.window_dilations, attributes.reversal, dims, feature_group_count,
        batch_group_count, /*precision_config=*/nullptr);
  if (result_element) {
    state.types[0] = mlir::cast<mlir::RankedTensorType>(state.types[0]).clone(result_element);
  }
}

Window ConvolutionOp::getWindow() {
  const Integers spatial = getDimensionNumbers().getKernelSpatialDimensions();
  return AttributesOf(*this, getPaddingAttr())
      .ToWindow(SelectDimensions(ShapeOf(getRhs()), spatial));
}

Shape ConvolutionOp::getReversedKernelDimensions() {
  const Window window = getWindow();
  Shape reversed;
  for (auto [d, is_reversed] :
       llvm::zip_equal(getDimensionNumbers().getKernelSpatialDimensions(), window.reversal)) {
    if (is_reversed) reversed.push_back(d);
  }
  return reversed;
}

mlir::LogicalResult ConvolutionOp::applyShapeRule(ShapeRule& rule, Adaptor op) {
  const std::optional<Shape> shape = ConvolutionShape(rule, op, op.getPaddingAttr());
  return shape ? AddContractionResult(rule, *shape, op.getLhs(), op.getRhs()) : mlir::failure();
}

mlir::LogicalResult DynamicConvOp::applyShapeRule(ShapeRule& rule, Adaptor op) {
  const Integers spatial = op.getDimensionNumbers().getOutputSpatialDimensions();
  std::optional<Shape> shape = ConvolutionShape(rule, op, /*padding=*/nullptr);
  if (!shape ||
      !rule.CheckShape("convolution_c2", "padding", op.getPadding(), {std::ssize(spatial), 2})) {
    return mlir::failure();
  }
  for (int64_t d : spatial) (*shape)[d] = kDynamic;
  return AddContractionResult(rule, *shape, op.getLhs(), op.getRhs());
}

void AddContractionOps(mlir::Dialect& dialect) {
  AddOps<
#define GET_OP_LIST
#include "hlo/ir/contraction_ops.cc.inc"
      >(dialect);
}

}  // namespace graphcc::hlo

#define GET_OP_CLASSES
#include "hlo/ir/contraction_ops.cc.inc"
