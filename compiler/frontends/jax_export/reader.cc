#include "compiler/frontends/jax_export/reader.h"

#include <optional>
#include <string>
#include <vector>

#include "compiler/frontends/jax_export/calling_convention.h"
#include "compiler/frontends/jax_export/exported.h"
#include "compiler/frontends/model.h"
#include "compiler/frontends/port_attributes.h"
#include "compiler/frontends/vhlo/reader.h"
#include "hlo/ir/ops.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace graphcc {
namespace {

using mlir::func::FuncOp;

// An input of the Python function, and the module's argument for it, if JAX kept one.
struct Slot {
  const jax::Input* input;
  mlir::BlockArgument argument;
  mlir::NamedAttrList attributes;
};

llvm::SmallVector<int64_t> ShapeOf(const jax::Input& input) {
  llvm::SmallVector<int64_t> shape;
  for (llvm::StringRef dimension : input.dimensions) {
    int64_t size = 0;
    const bool is_number = !dimension.getAsInteger(10, size) && size >= 0;
    shape.push_back(is_number ? size : mlir::ShapedType::kDynamic);
  }
  return shape;
}

// The file has no names but those in the module. A dropped leaf gets its own from a keyword, or
// from a kept leaf of the same argument: params['b'] from params['w'].
void NameDroppedInputs(mlir::Builder builder, llvm::MutableArrayRef<Slot> slots) {
  llvm::DenseMap<size_t, llvm::StringRef> stems;
  for (const Slot& slot : slots) {
    auto name = GetAs<mlir::StringAttr>(slot.attributes, kNameAttribute);
    if (!name || !slot.input->path) continue;
    llvm::StringRef stem = name;
    if (stem.consume_back(slot.input->path->suffix)) stems[slot.input->path->argument] = stem;
  }
  for (Slot& slot : slots) {
    if (slot.argument || !slot.input->path) continue;
    const jax::TreePath& path = *slot.input->path;
    const llvm::StringRef stem = stems.lookup_or(path.argument, path.keyword);
    if (stem.empty()) continue;
    slot.attributes.set(kNameAttribute, builder.getStringAttr(stem + path.suffix));
  }
}

// Gives `slot` its argument at `position` if it has none, and its symbolic dimensions.
mlir::LogicalResult Complete(FuncOp main, unsigned position, Slot& slot) {
  const jax::Input& input = *slot.input;
  const llvm::SmallVector<int64_t> shape = ShapeOf(input);
  mlir::Builder builder(main);
  if (!slot.argument) {
    if (input.element_type.empty()) {
      return CannotRead(main.getLoc()) << "an unused input has an unknown element type";
    }
    mlir::Type element = mlir::parseType(input.element_type, main.getContext());
    slot.argument = main.front().insertArgument(
        position, mlir::RankedTensorType::get(shape, element), builder.getUnknownLoc());
  }
  if (!mlir::ShapedType::isDynamicShape(shape)) return mlir::success();
  auto type = mlir::dyn_cast<mlir::RankedTensorType>(slot.argument.getType());
  if (!type || type.getShape() != llvm::ArrayRef(shape)) {
    return CannotRead(main.getLoc())
           << "the export's list of inputs disagrees with its module about "
           << hlo::FormatType(slot.argument.getType());
  }
  slot.attributes.set(kDimensionsAttribute, builder.getStrArrayAttr(input.dimensions));
  return mlir::success();
}

mlir::LogicalResult RestoreInputs(FuncOp main, const jax::Exported& exported) {
  const unsigned hidden = jax::CountHiddenArguments(main);
  if (main.getNumArguments() != hidden + exported.kept_inputs.size()) {
    return CannotRead(main.getLoc())
           << "the export lists " << exported.kept_inputs.size() << " inputs, but its module takes "
           << main.getNumArguments() - hidden;
  }
  PortAttributes attributes = InputAttributes(main);
  std::vector<Slot> slots;
  slots.reserve(exported.inputs.size());
  for (const jax::Input& input : exported.inputs) slots.push_back({.input = &input});
  for (auto [i, kept] : llvm::enumerate(exported.kept_inputs)) {
    slots[kept].argument = main.getArgument(hidden + i);
    slots[kept].attributes = attributes[hidden + i];
  }
  mlir::Builder builder(main);
  NameDroppedInputs(builder, slots);

  attributes.resize(hidden);
  for (Slot& slot : slots) {
    if (failed(Complete(main, attributes.size(), slot))) return mlir::failure();
    attributes.push_back(slot.attributes);
  }
  main.setFunctionType(
      builder.getFunctionType(main.front().getArgumentTypes(), main.getResultTypes()));
  SetInputAttributes(main, attributes);
  return mlir::success();
}

}  // namespace

bool IsJaxExport(llvm::StringRef content) { return jax::LooksExported(content); }

mlir::OwningOpRef<mlir::ModuleOp> ReadJaxExport(const ModelFile& file, mlir::MLIRContext& context) {
  const std::optional<jax::Exported> exported = jax::DecodeExported(file.content.getBuffer());
  if (!exported || !IsMlirBytecode(exported->module)) {
    CannotRead(file.Location(context)) << "the file is a JAX export, but truncated or corrupt";
    return nullptr;
  }
  mlir::OwningOpRef<mlir::ModuleOp> module = ReadPortableArtifact(
      {{exported->module, file.content.getBufferIdentifier()}, file.owner}, context);
  if (!module) return nullptr;
  auto main = module->lookupSymbol<FuncOp>(kMainFunction);
  if (!main || main.isExternal()) {
    CannotRead(file.Location(context)) << "the export's module has no main function";
    return nullptr;
  }
  if (failed(RestoreInputs(main, *exported))) return nullptr;
  main->setAttr(jax::kPlatformsAttribute,
                mlir::Builder(&context).getStrArrayAttr(exported->platforms));
  return module;
}

}  // namespace graphcc
