#include "hlo/ir/region_rules.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace graphcc::hlo {
namespace {

bool Widens(mlir::Type from, mlir::Type to) {
  for (auto is_kind : {IsInteger, IsFloat, IsComplex}) {
    if (is_kind(from) && is_kind(to)) return BitWidth(from) <= BitWidth(to);
  }
  return false;
}

}  // namespace

std::optional<Types> RegionResults(ShapeRule& rule, llvm::StringRef id, llvm::StringRef name,
                                   mlir::Region& region, mlir::TypeRange arguments) {
  const bool returns =
      !region.empty() && !region.front().empty() && mlir::isa<ReturnOp>(region.front().back());
  if (!rule.Check(returns, id, "{0} must end in stablehlo.return", name)) return std::nullopt;
  const Types taken(region.getArgumentTypes());
  if (!AllTypesAgree(taken, arguments)) {
    rule.Check(false, id, "{0} must take {1}, but takes {2}", name, FormatTypes(arguments),
               FormatTypes(taken));
    return std::nullopt;
  }
  return Types(region.front().back().getOperandTypes());
}

bool CheckRegion(ShapeRule& rule, llvm::StringRef id, llvm::StringRef name, mlir::Region& region,
                 mlir::TypeRange arguments, mlir::TypeRange results) {
  if (region.empty()) return true;
  const std::optional<Types> returned = RegionResults(rule, id, name, region, arguments);
  if (!returned) return false;
  return AllTypesAgree(*returned, results) ||
         rule.Check(false, id, "{0} must return {1}, but returns {2}", name, FormatTypes(results),
                    FormatTypes(*returned));
}

std::optional<Types> AccumulatorElements(ShapeRule& rule, llvm::StringRef id, llvm::StringRef name,
                                         mlir::Region& reducer, mlir::ValueRange inputs) {
  Types elements = llvm::map_to_vector(inputs, ElementTypeOf);
  if (reducer.empty()) return elements;
  for (auto [element, argument] : llvm::zip(elements, reducer.getArgumentTypes())) {
    auto tensor = mlir::dyn_cast<mlir::RankedTensorType>(argument);
    if (tensor && Widens(element, tensor.getElementType())) element = tensor.getElementType();
  }
  const Types scalars = llvm::map_to_vector(elements, ScalarOf);
  Types arguments = scalars;
  arguments.append(scalars);
  if (!CheckRegion(rule, id, name, reducer, arguments, scalars)) return std::nullopt;
  return elements;
}

}  // namespace graphcc::hlo
