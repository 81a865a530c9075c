// The `stablehlo` dialect itself, with its attributes and types.

#include "hlo/ir/contraction_syntax.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/families.h"
#include "hlo/ir/inliner_interface.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/shape_rule.h"
#include "hlo/ir/syntax.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/DialectImplementation.h"

namespace graphcc::hlo {
namespace {

mlir::FailureOr<llvm::APFloat> ParseTolerance(mlir::AsmParser& parser) {
  double value = 0;
  if (parser.parseFloat(value)) return mlir::failure();
  return llvm::APFloat(value);
}

}  // namespace
}  // namespace graphcc::hlo

#include "hlo/ir/enums.cc.inc"
#include "hlo/ir/stablehlo_dialect.cc.inc"
#define GET_TYPEDEF_CLASSES
#include "hlo/ir/stablehlo_types.cc.inc"
#define GET_ATTRDEF_CLASSES
#include "hlo/ir/stablehlo_attributes.cc.inc"

namespace graphcc::hlo {

mlir::Attribute ConvDimensionNumbersAttr::parse(mlir::AsmParser& parser, mlir::Type) {
  ConvDimensionNumbersAttr dims;
  if (parser.parseLess() || parseConvDimensions(parser, dims) || parser.parseGreater()) return {};
  return dims;
}

void ConvDimensionNumbersAttr::print(mlir::AsmPrinter& printer) const {
  printer << "<";
  printConvDimensions(printer, nullptr, *this);
  printer << ">";
}

Dims ConvDimensionNumbersAttr::getInputToFeaturesLast() const {
  return Join(Dims{getInputBatchDimension()}, getInputSpatialDimensions(),
              Dims{getInputFeatureDimension()});
}

Dims ConvDimensionNumbersAttr::getKernelToFeaturesLast() const {
  return Join(getKernelSpatialDimensions(),
              Dims{getKernelInputFeatureDimension(), getKernelOutputFeatureDimension()});
}

Dims ConvDimensionNumbersAttr::getOutputToFeaturesLast() const {
  return Join(Dims{getOutputBatchDimension()}, getOutputSpatialDimensions(),
              Dims{getOutputFeatureDimension()});
}

mlir::Attribute BoundsAttr::parse(mlir::AsmParser& parser, mlir::Type) {
  Shape bounds;
  auto parse_bound = [&]() -> mlir::ParseResult {
    bounds.push_back(kDynamic);
    if (succeeded(parser.parseOptionalQuestion())) return mlir::success();
    return parser.parseInteger(bounds.back());
  };
  if (parser.parseCommaSeparatedList(mlir::AsmParser::Delimiter::LessGreater, parse_bound)) {
    return {};
  }
  return get(parser.getContext(), bounds);
}

void BoundsAttr::print(mlir::AsmPrinter& printer) const {
  printer << "<" << llvm::StringRef(Quote(getBounds())).trim("[]") << ">";
}

void StablehloDialect::initialize() {
  addTypes<FutureType, TokenType>();
  addAttributes<
#define GET_ATTRDEF_LIST
#include "hlo/ir/stablehlo_attributes.cc.inc"
      >();
  for (auto add : {AddBinaryOps, AddCollectiveOps, AddContractionOps, AddControlOps, AddDynamicOps,
                   AddIndexingOps, AddNumericOps, AddReductionOps, AddShapeOps, AddUnaryOps}) {
    add(*this);
  }
  addInterfaces<InlinerInterface>();
}

mlir::Operation* StablehloDialect::materializeConstant(mlir::OpBuilder& builder,
                                                       mlir::Attribute value, mlir::Type type,
                                                       mlir::Location loc) {
  auto elements = mlir::dyn_cast<mlir::ElementsAttr>(value);
  if (!elements || elements.getType() != type) return nullptr;
  return builder.create<ConstantOp>(loc, type, elements);
}

void RegisterDialects(mlir::DialectRegistry& registry) {
  registry.insert<StablehloDialect, chlo::ChloDialect, mlir::func::FuncDialect>();
  mlir::func::registerInlinerExtension(registry);
}

}  // namespace graphcc::hlo
