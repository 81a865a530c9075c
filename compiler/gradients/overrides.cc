#include "compiler/gradients/overrides.h"

#include "compiler/diagnostics.h"
#include "compiler/frontends/import.h"
#include "compiler/loading/input_shapes.h"
#include "hlo/ir/ops.h"
#include "hlo/transforms/gradient/markers.h"
#include "hlo/transforms/inline_calls.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "mlir/IR/TypeUtilities.h"

namespace graphcc {
namespace {

using mlir::func::FuncOp;
using Override = GradientOptions::Override;
using Calls = llvm::SmallVector<hlo::CustomCallOp>;

mlir::InFlightDiagnostic Refuse(mlir::MLIRContext& context, const Override& flag) {
  if (flag.origin.empty()) {
    return EmitError(context) << "--gradient " << flag.name << "=" << flag.path << ": ";
  }
  return EmitError(context) << flag.origin << ": op '" << flag.name << "' has the gradient file "
                            << flag.path << ": ";
}

bool Fits(const Port& port, mlir::Type type) {
  return port.type.getElementType() == mlir::getElementTypeOrSelf(type) &&
         mlir::isa<mlir::RankedTensorType>(type) &&
         succeeded(mlir::verifyCompatibleShape(port.OpenType(), type));
}

// The file's function may leave out the captures.
mlir::LogicalResult FitToNode(Model& file, const Override& flag, hlo::CustomCallOp call) {
  const hlo::GradientOverride marker = hlo::gradient::ReadOverride(call).value();
  const std::vector<Port> ports = file.GetSignature().inputs;
  llvm::SmallVector<mlir::Type> types(marker.inputs.getTypes());
  llvm::append_range(types, marker.outputs.getTypes());
  if (ports.size() > types.size()) llvm::append_range(types, marker.captures.getTypes());
  if (!llvm::all_of_zip(ports, types, Fits)) {
    const auto taken = llvm::map_to_vector(ports, [](const Port& port) { return port.Describe(); });
    mlir::InFlightDiagnostic error = Refuse(*call.getContext(), flag);
    error << "the function takes (" << llvm::join(taken, ", ") << "), but is given "
          << hlo::FormatType(mlir::TupleType::get(call.getContext(), types));
    error.attachNote() << "those are the node's inputs, then its outputs' cotangents; JAX drops "
                          "unused arguments unless keep_unused=True";
    return error;
  }
  const FuncOp main = file.MainFunction();
  for (auto [i, port, type] : llvm::enumerate(ports, types)) {
    if (failed(FixInputShape(main, i, port, mlir::cast<mlir::ShapedType>(type).getShape()))) {
      return mlir::failure();
    }
  }
  return Specialize(file, {});
}

// Moves the functions of `from` into `to`, under names that are free, and gives the main one.
mlir::FailureOr<FuncOp> MoveFunctions(Model& from, mlir::SymbolTable& to) {
  const FuncOp main = from.MainFunction();
  mlir::SymbolTable symbols(*from.module);
  const auto functions = llvm::to_vector(from.module->getOps<FuncOp>());
  for (const FuncOp function : functions) {
    if (failed(symbols.renameToUnique(function, {&to}))) return mlir::failure();
  }
  for (FuncOp function : functions) {
    function.setPrivate();
    function->remove();
    to.insert(function);
  }
  return main;
}

mlir::LogicalResult Supply(mlir::ModuleOp module, const Override& flag, const Calls& calls,
                           const Platform& platform, const Extensions& extensions) {
  mlir::MLIRContext& context = *module.getContext();
  if (!llvm::sys::fs::exists(flag.path)) return Refuse(context, flag) << "there is no such file";
  mlir::SymbolTable symbols(module);
  llvm::DenseMap<mlir::FunctionType, FuncOp> specialized;
  for (hlo::CustomCallOp call : calls) {
    FuncOp& function = specialized[mlir::FunctionType::get(&context, call.getOperandTypes(),
                                                           call.getResultTypes())];
    if (!function) {
      mlir::FailureOr<Model> file = ImportModel(flag.path, platform, {}, extensions, context);
      if (failed(file)) return mlir::failure();
      if (!file->state.empty()) return Refuse(context, flag) << "the function must not have state";
      if (failed(FitToNode(*file, flag, call))) return mlir::failure();
      function = MoveFunctions(*file, symbols).value_or(nullptr);
      if (!function) return mlir::failure();
    }
    call.setCalledComputationsAttr(
        mlir::ArrayAttr::get(&context, mlir::FlatSymbolRefAttr::get(function)));
  }
  return mlir::success();
}

}  // namespace

mlir::LogicalResult SupplyOverrides(mlir::ModuleOp module, const GradientOptions& options,
                                    const Platform& platform) {
  if (failed(hlo::InlineCalls(module))) return mlir::failure();
  llvm::MapVector<llvm::StringRef, Calls> marked;
  module.walk([&](hlo::CustomCallOp call) {
    if (const auto marker = hlo::gradient::ReadOverride(call)) marked[marker->name].push_back(call);
  });
  llvm::StringSet<> supplied;
  for (const Override& flag : options.overrides) {
    if (!supplied.insert(flag.name).second) {
      return Refuse(*module.getContext(), flag) << "that override is supplied twice";
    }
    if (!marked.contains(flag.name)) {
      return Refuse(*module.getContext(), flag)
             << "no node has that override; the model has "
             << (marked.empty() ? "none" : llvm::join(llvm::make_first_range(marked), ", "));
    }
    if (failed(Supply(module, flag, marked[flag.name], platform, {.ops = options.ops}))) {
      return mlir::failure();
    }
  }
  return mlir::success();
}

}  // namespace graphcc
