// XlaCallModule holds a whole StableHLO module, as jax2tf and Keras's JAX backend save it. That is
// read as a file of its own would be, specialised to the node's inputs, and copied into the graph.

#include <memory>
#include <string>

#include "compiler/frontends/main_function.h"
#include "compiler/frontends/stablehlo/reader.h"
#include "compiler/frontends/tensorflow/lowering/call_module/families.h"
#include "compiler/frontends/tensorflow/lowering/compounds.h"
#include "compiler/frontends/vhlo/reader.h"
#include "hlo/transforms/inline_calls.h"
#include "hlo/transforms/specialize/specialize_shapes.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"

namespace graphcc::tf {
namespace {

using mlir::LogicalResult;
using mlir::ModuleOp;
using mlir::func::FuncOp;

constexpr int64_t kOldestVersion = 2;
constexpr int64_t kNewestVersion = 10;

LogicalResult CheckVersion(const Site& site) {
  if (const int64_t version = site.Int("version");
      version < kOldestVersion || version > kNewestVersion) {
    return site.Error() << "has version " << version << ", and graphcc knows " << kOldestVersion
                        << " to " << kNewestVersion;
  }
  if (site.StringList("dim_args_spec").empty()) return mlir::success();
  return site.Error() << "has a dim_args_spec, which TensorFlow no longer supports either";
}

// The module's constants point into its bytes, and keep them alive.
mlir::OwningOpRef<ModuleOp> Parse(const Site& site) {
  const auto bytes = std::make_shared<const std::string>(site.String("module"));
  const auto file = site.b.getLoc()->findInstanceOf<mlir::FileLineColLoc>();
  const llvm::MemoryBufferRef content(*bytes, file.getFilename());
  return IsMlirBytecode(*bytes) ? ReadPortableArtifact({content, bytes}, *site.b.getContext())
                                : ReadStablehloText(content, *site.b.getContext());
}

// By now the context knows the ops of a plan, which no model may hold.
LogicalResult CheckHasNoPlan(const Site& site, ModuleOp module) {
  const mlir::WalkResult result = module.walk([&](mlir::Operation* op) -> mlir::WalkResult {
    if (op->getName().getDialectNamespace() != "hlo") return mlir::success();
    return site.Error() << "has the op " << op->getName()
                        << " in its module, which is not StableHLO";
  });
  return mlir::failure(result.wasInterrupted());
}

// Gives the index of the platform and the tokens their values.
LogicalResult BindHiddenArguments(const Site& site, ModuleOp module) {
  Platform platform;
  for (const llvm::StringRef name : site.StringList("platforms")) {
    platform.exported_for.push_back(name.lower());
  }
  auto main = module.lookupSymbol<FuncOp>(kMainFunction);
  if (platform.exported_for.size() > 1 && main && main.getNumArguments() > 0) {
    // Before version 9, only the node says that there is an index.
    main.setArgAttr(0, "jax.global_constant", site.b.getStringAttr("_platform_index"));
    if (llvm::is_contained(site.StringList("disabled_checks"), "platform") &&
        !llvm::is_contained(platform.exported_for, platform.name)) {
      platform.name = platform.exported_for.front();
    }
  }
  return PrepareMainFunction(module, platform);
}

LogicalResult SetArgumentTypes(const Site& site, FuncOp main, mlir::ValueRange inputs) {
  if (main.getNumArguments() != inputs.size()) {
    return site.Error() << "has " << inputs.size() << " inputs, but its module takes "
                        << main.getNumArguments();
  }
  for (auto [i, argument, type] : llvm::enumerate(main.getArguments(), inputs.getTypes())) {
    if (mlir::getElementTypeOrSelf(type) != ElementTypeOf(argument) ||
        failed(mlir::verifyCompatibleShape(type, argument.getType()))) {
      return site.Error() << "needs " << hlo::FormatType(argument.getType()) << " for "
                          << site.InputName(i) << ", but has " << DescribeType(type);
    }
    argument.setType(type);
  }
  main.setType(main.getFunctionType().clone(inputs.getTypes(), main.getResultTypes()));
  return mlir::success();
}

// Null after a diagnostic. Otherwise its main function has static shapes and no calls.
mlir::OwningOpRef<ModuleOp> ReadAndSpecialize(const Site& site, mlir::ValueRange inputs) {
  const mlir::ScopedDiagnosticHandler name_node(site.b.getContext(), [&](mlir::Diagnostic& error) {
    if (!llvm::StringRef(error.str()).starts_with(site.description)) {
      error.attachNote(site.b.getLoc()) << "in the module of " << site.description;
    }
    return mlir::failure();  // The next handler prints it.
  });
  const auto known = [&](unsigned input, mlir::Operation* /*user*/) { return site.Known(input); };
  mlir::OwningOpRef<ModuleOp> module = Parse(site);
  if (!module || failed(CheckHasNoPlan(site, *module)) ||
      failed(BindHiddenArguments(site, *module)) ||
      failed(SetArgumentTypes(site, module->lookupSymbol<FuncOp>(kMainFunction), inputs)) ||
      failed(hlo::InlineCalls(*module)) || failed(hlo::SpecializeShapes(*module, known))) {
    return nullptr;
  }
  return module;
}

LogicalResult CheckResults(const Site& site, mlir::TypeRange types) {
  const Dims codes = site.Ints("Tout");
  if (codes.size() != types.size()) {
    return site.Error() << "has " << codes.size() << " outputs, but its module gives "
                        << types.size();
  }
  for (auto [i, code, type] : llvm::enumerate(codes, types)) {
    if (ElementTypeForCode(code, *site.b.getContext()) == mlir::getElementTypeOrSelf(type))
      continue;
    return site.Error() << "declares another type for output " << i << " than its module's "
                        << hlo::FormatType(type);
  }
  return mlir::success();
}

// The functions that custom calls name, such as a comparator, must be in the graph's own module.
LogicalResult MoveCalledComputations(const Site& site, ModuleOp module) {
  auto host = site.b.getBlock()->getParentOp()->getParentOfType<ModuleOp>();
  for (FuncOp function : llvm::make_early_inc_range(module.getOps<FuncOp>())) {
    if (function.getName() == kMainFunction) continue;
    mlir::SymbolTable taken(host);
    if (failed(mlir::SymbolTable(module).renameToUnique(function, {&taken})))
      return mlir::failure();
    function->moveBefore(host.getBody(), host.getBody()->end());
  }
  return mlir::success();
}

Lowered LowerCallModule(const Site& site) {
  if (failed(CheckVersion(site))) return mlir::failure();
  const Values inputs(
      llvm::map_range(site.inputs, [&](Value x) { return site.importer.Dereference(x); }));
  mlir::OwningOpRef<ModuleOp> module = ReadAndSpecialize(site, inputs);
  if (!module) return mlir::failure();
  auto main = module->lookupSymbol<FuncOp>(kMainFunction);
  if (failed(CheckResults(site, main.getResultTypes())) ||
      failed(MoveCalledComputations(site, *module))) {
    return mlir::failure();
  }
  mlir::IRMapping copies;
  copies.map(main.getArguments(), inputs);
  for (mlir::Operation& op : main.front().without_terminator()) site.b.clone(op, copies);
  return Values(llvm::map_range(main.front().getTerminator()->getOperands(),
                                [&](Value result) { return copies.lookup(result); }));
}

constexpr Lowering kLowerings[] = {{"XlaCallModule", "?*", LowerCallModule}};

}  // namespace

llvm::ArrayRef<Lowering> CallModuleLowerings() { return kLowerings; }

}  // namespace graphcc::tf
