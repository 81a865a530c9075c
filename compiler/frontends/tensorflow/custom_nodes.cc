#include "compiler/frontends/tensorflow/custom_nodes.h"

#include "compiler/frontends/lowering/custom_attributes.h"
#include "compiler/frontends/tensorflow/lowering/compounds.h"

namespace graphcc::tf {
namespace {

llvm::StringRef DefinedName(llvm::StringRef op) {
  op.consume_front(kWrappedOpPrefix);
  return op;
}

// Null if a type is not supported.
mlir::Attribute AsTypes(mlir::Attribute codes) {
  mlir::MLIRContext& context = *codes.getContext();
  if (const auto code = mlir::dyn_cast<mlir::IntegerAttr>(codes)) {
    const mlir::Type type = ElementTypeForCode(code.getInt(), context);
    return type ? mlir::TypeAttr::get(type) : nullptr;
  }
  const auto list = mlir::dyn_cast<mlir::ArrayAttr>(codes);
  if (!list) return nullptr;
  const auto types = llvm::map_to_vector(list, AsTypes);
  return llvm::is_contained(types, nullptr) ? nullptr : mlir::ArrayAttr::get(&context, types);
}

FailureOr<mlir::DictionaryAttr> ReadAttributes(const Node& node, const Site& site) {
  if (node.attributes.contains("") || llvm::is_contained(node.empty_lists, "")) {
    return site.Error() << "has an attribute without a name";
  }
  mlir::NamedAttrList attributes;
  for (const std::string& name : node.empty_lists) attributes.set(name, site.b.getArrayAttr({}));
  for (const auto& [name, source] : node.attributes) {
    mlir::Attribute value = lowering::CustomAttribute(source, site.b);
    if (value && llvm::is_contained(node.type_attributes, name)) value = AsTypes(value);
    if (!value) {
      return site.Error() << "has an attribute '" << name << "' that a custom op cannot take";
    }
    attributes.set(name, value);
  }
  attributes.erase(kWrappedInputTypes);
  attributes.erase(kWrappedOutputTypes);
  return attributes.getDictionary(site.b.getContext());
}

// Both sides of a Switch are computed. But a kernel may fail or have effects, so it must wait.
Values RunOnlyIf(hlo::HloBuilder& b, Value is_running, mlir::Operation* call) {
  auto branch = b.create<hlo::IfOp>(call->getResultTypes(), is_running);
  b.BuildRegion(branch.getTrueBranch(), {},
                [&](mlir::ValueRange /*none*/) { return Values(b.clone(*call)->getResults()); });
  b.BuildRegion(branch.getFalseBranch(), {}, [&](mlir::ValueRange /*none*/) {
    return Values(llvm::map_range(call->getResults(), [&](Value x) { return b.ZerosLike(x); }));
  });
  call->erase();
  return branch.getResults();
}

}  // namespace

bool IsCustomOp(const Extensions& extensions, llvm::StringRef op) {
  return extensions.ops && extensions.ops->Defines(DefinedName(op));
}

llvm::SmallVector<llvm::StringRef> CustomPorts(const Extensions& extensions, llvm::StringRef op) {
  if (op.starts_with(kWrappedOpPrefix)) return {};
  return extensions.ops->OutputNames(op);
}

Lowered LowerCustomNode(const Extensions& extensions, const Node& node, const Site& site) {
  hlo::HloBuilder& b = site.b;
  Values inputs;
  for (auto [i, input] : llvm::enumerate(site.inputs)) {
    inputs.push_back(site.importer.Dereference(input));
    if (mlir::isa<mlir::RankedTensorType>(inputs.back().getType())) continue;
    return site.Error() << "needs a tensor for " << site.InputName(i) << ", but has "
                        << DescribeType(inputs.back().getType());
  }
  const FailureOr<mlir::DictionaryAttr> attributes = ReadAttributes(node, site);
  if (failed(attributes)) return mlir::failure();
  const Value is_running = site.importer.IsRunning();
  const FailureOr<mlir::ValueRange> outputs = extensions.ops->Call(
      b, b.getLoc(), DefinedName(node.op), inputs, *attributes, [&] { return site.Error(); });
  if (failed(outputs)) return mlir::failure();
  if (!is_running) return Values(*outputs);
  return RunOnlyIf(b, is_running, &*std::prev(b.getInsertionPoint()));
}

}  // namespace graphcc::tf
