#include "compiler/frontends/jax_export/calling_convention.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/frontends/jax_export/platform_index.h"
#include "hlo/ir/ops.h"
#include "llvm/ADT/StringExtras.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"

namespace graphcc::jax {
namespace {

using mlir::func::FuncOp;

bool HasPlatformIndex(FuncOp main) {
  if (main.getNumArguments() == 0) return false;
  auto role = main.getArgAttrOfType<mlir::StringAttr>(0, "jax.global_constant");
  auto type = mlir::dyn_cast<mlir::RankedTensorType>(main.getArgument(0).getType());
  return role && role == "_platform_index" && type && type.getRank() == 0 &&
         hlo::IsInteger(type.getElementType());
}

// What the file says, or else what the user does.
std::vector<std::string> ExportedPlatforms(mlir::Attribute in_file, const Platform& platform) {
  auto listed = mlir::dyn_cast_or_null<mlir::ArrayAttr>(in_file);
  if (!listed) return platform.exported_for;
  std::vector<std::string> names;
  for (mlir::Attribute entry : listed) {
    auto name = mlir::dyn_cast<mlir::StringAttr>(entry);
    names.push_back(name ? name.str() : "");
  }
  return names;
}

mlir::FailureOr<int64_t> ChoosePlatformIndex(FuncOp main, llvm::StringRef platform,
                                             llvm::ArrayRef<std::string> names) {
  if (const auto* found = llvm::find(names, platform); found != names.end()) {
    return found - names.begin();
  }
  if (names.empty()) {
    if (std::optional<int64_t> index = InferPlatformIndex(main, platform)) return *index;
  }
  mlir::InFlightDiagnostic error = mlir::emitError(main.getLoc());
  if (names.empty()) {
    error << "the model was exported for several platforms, and does not say which one is "
          << platform;
    error.attachNote() << "list them in the export's order, as in --platforms cpu,cuda, or give "
                          "the file that Exported.serialize() writes";
  } else {
    error << "the model was exported for " << llvm::join(names, ", ") << ", but not for "
          << platform;
    error.attachNote() << "add it to the platforms of jax.export.export";
  }
  return error;
}

}  // namespace

unsigned CountHiddenArguments(FuncOp main) {
  const unsigned indices = HasPlatformIndex(main) ? 1 : 0;
  return indices + main.getArgumentTypes()
                       .drop_front(indices)
                       .take_while(llvm::IsaPred<hlo::TokenType>)
                       .size();
}

mlir::LogicalResult BindPlatformIndex(FuncOp main, const Platform& platform) {
  const mlir::Attribute listed = main->removeAttr(kPlatformsAttribute);
  if (!HasPlatformIndex(main)) return mlir::success();
  if (!mlir::SymbolTable::symbolKnownUseEmpty(main, main->getParentOp())) {
    return mlir::emitError(main.getLoc(), "the main function is called by the model itself");
  }
  const mlir::FailureOr<int64_t> index =
      ChoosePlatformIndex(main, platform.name, ExportedPlatforms(listed, platform));
  if (failed(index)) return mlir::failure();
  auto builder = mlir::ImplicitLocOpBuilder::atBlockBegin(main.getLoc(), &main.front());
  const auto type = mlir::cast<mlir::RankedTensorType>(main.getArgumentTypes().front());
  const mlir::Attribute value = builder.getIntegerAttr(type.getElementType(), *index);
  main.getArgument(0).replaceAllUsesWith(
      builder.create<hlo::ConstantOp>(type, mlir::DenseElementsAttr::get(type, value)));
  return main.eraseArgument(0);
}

}  // namespace graphcc::jax
