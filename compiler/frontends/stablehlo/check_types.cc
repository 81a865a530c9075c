#include "compiler/frontends/stablehlo/check_types.h"

#include <cstdint>
#include <string>

#include "compiler/frontends/limits.h"
#include "hlo/ir/types.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Diagnostics.h"

namespace graphcc {
namespace {

// A file names each type once, so a short one can describe a tuple of any size.
constexpr int64_t kMaxTupleParts = 100'000;

// Empty if `type` is within the limits. `parts` counts the types in the outermost tuple.
std::string FindExcess(mlir::Type type, int depth, int64_t& parts) {
  if (++parts > kMaxTupleParts) {
    return "a tuple has more than " + std::to_string(kMaxTupleParts) + " parts";
  }
  if (const auto tensor = mlir::dyn_cast<mlir::RankedTensorType>(type)) {
    if (tensor.getShape().size() <= kMaxRank) return "";
    return "a tensor has rank " + std::to_string(tensor.getRank()) + ", and the limit is " +
           std::to_string(kMaxRank);
  }
  const auto tuple = mlir::dyn_cast<mlir::TupleType>(type);
  if (!tuple) return "";
  if (depth == kMaxTupleDepth) {
    return "tuples are nested more than " + std::to_string(kMaxTupleDepth) + " deep";
  }
  for (const mlir::Type part : tuple.getTypes()) {
    if (std::string excess = FindExcess(part, depth + 1, parts); !excess.empty()) return excess;
  }
  return "";
}

llvm::SmallVector<mlir::Type> TypesDefinedBy(mlir::Operation* op) {
  auto types = llvm::to_vector_of<mlir::Type>(op->getResultTypes());
  for (mlir::Region& region : op->getRegions()) {
    for (mlir::Block& block : region) llvm::append_range(types, block.getArgumentTypes());
  }
  return types;
}

}  // namespace

mlir::LogicalResult CheckTypeLimits(mlir::ModuleOp module) {
  llvm::DenseSet<mlir::Type> checked;
  // Verifiers count the elements of attributes, and a splat may claim so many that this overflows.
  mlir::AttrTypeWalker constants;
  constants.addWalk([](mlir::ElementsAttr constant) {
    return hlo::HasSupportedSize(constant.getShapedType().getShape())
               ? mlir::WalkResult::advance()
               : mlir::WalkResult::interrupt();
  });
  const auto check = [&](mlir::Operation* op) -> mlir::WalkResult {
    for (const mlir::Type type : TypesDefinedBy(op)) {
      if (!checked.insert(type).second) continue;
      int64_t parts = 0;
      const std::string excess = FindExcess(type, /*depth=*/0, parts);
      if (!excess.empty()) return mlir::emitError(op->getLoc(), excess);
    }
    for (const mlir::NamedAttribute attribute : op->getAttrDictionary()) {
      if (constants.walk(attribute.getValue()).wasInterrupted()) {
        return mlir::emitError(op->getLoc())
               << "the attribute " << attribute.getName() << " has more than 2^56 elements";
      }
    }
    return mlir::WalkResult::advance();
  };
  return mlir::failure(module.walk<mlir::WalkOrder::PreOrder>(check).wasInterrupted());
}

}  // namespace graphcc
