// A custom call becomes the stablehlo.custom_call that JAX would have written, with a result for
// each leaf. XLA's own TopK is the op that it stands for, and the body of a shard_map is a call.

#include <optional>
#include <string>

#include "compiler/frontends/sharding/drop_sharding.h"
#include "compiler/frontends/stablehlo/text_limits.h"
#include "compiler/frontends/xla/lowering/table.h"
#include "compiler/frontends/xla/shapes.h"
#include "hlo/ir/ops.h"
#include "mlir/AsmParser/AsmParser.h"

namespace graphcc::xla {
namespace {

// Its computation is always the descending total order.
Lowered LowerTopKCall(const Site& s) {
  const auto values = s.types.empty() ? nullptr : mlir::dyn_cast<mlir::ShapedType>(s.types[0]);
  if (!values || values.getRank() == 0) return s.Error() << "must give values and indices";
  return Values(
      s.Create(chlo::TopKOp::getOperationName(), s.inputs, {{"k", s.Int(values.getShape().back())}})
          ->getResults());
}

mlir::FailureOr<llvm::StringRef> BackendConfig(const Site& s) {
  if (!s.op.has_backend_config_payload()) return llvm::StringRef(s.op.backend_config());
  const Payload& payload = s.op.backend_config_payload();
  if (!payload.has_id()) return llvm::StringRef(payload.value());
  if (payload.id() < 0 || payload.id() >= s.module.payloads_size()) {
    return s.Error() << "has a backend_config that is not in the file";
  }
  return llvm::StringRef(s.module.payloads(payload.id()));
}

mlir::Attribute ParseQuietly(llvm::StringRef text, mlir::MLIRContext* context) {
  const mlir::ScopedDiagnosticHandler silence(context, [](mlir::Diagnostic&) {});
  return mlir::parseAttribute(text, context);
}

mlir::FailureOr<mlir::DictionaryAttr> ParseDictionary(const Site& s, llvm::StringRef text) {
  mlir::MLIRContext* context = s.b.getContext();
  if (text.empty()) return mlir::DictionaryAttr::get(context);
  if (const std::string excess = FindExcessInText(text); !excess.empty()) {
    return s.Error() << "has a backend_config in which " << excess;
  }
  const auto dictionary = mlir::dyn_cast_or_null<mlir::DictionaryAttr>(ParseQuietly(text, context));
  if (!dictionary) return s.Error() << "has a backend_config that is not a dictionary";
  return dictionary;
}

mlir::LogicalResult AddBackendConfig(const Site& s, mlir::NamedAttrList& attributes) {
  const mlir::FailureOr<llvm::StringRef> config = BackendConfig(s);
  if (failed(config)) return mlir::failure();
  const auto version = hlo::symbolizeCustomCallApiVersion(s.op.custom_call_api_version());
  if (!version) return s.Error() << "has no valid api_version";
  if (version == hlo::CustomCallApiVersion::API_VERSION_TYPED_FFI) {
    const mlir::FailureOr<mlir::DictionaryAttr> dictionary = ParseDictionary(s, *config);
    if (succeeded(dictionary)) attributes.set("mhlo.backend_config", *dictionary);
    return dictionary;
  }
  if (!config->empty()) attributes.set("backend_config", s.b.getStringAttr(*config));
  if (version > hlo::CustomCallApiVersion::API_VERSION_ORIGINAL) {
    attributes.set("api_version", hlo::CustomCallApiVersionAttr::get(s.b.getContext(), *version));
  }
  return mlir::success();
}

void AddFrontendAttributes(const Site& s, mlir::NamedAttrList& attributes) {
  mlir::NamedAttrList kept;
  for (const FrontendAttributes::Entry& entry : s.op.frontend_attributes().entries()) {
    if (entry.key().empty() || entry.key().starts_with(kShardyPrefix)) continue;
    kept.set(entry.key(), s.b.getStringAttr(entry.value()));
  }
  if (kept.empty()) return;
  attributes.set("mhlo.frontend_attributes", kept.getDictionary(s.b.getContext()));
}

void AppendLayouts(const Site& s, const Shape& shape, llvm::SmallVector<mlir::Attribute>& layouts) {
  for (const Shape& element : shape.tuple_shapes()) AppendLayouts(s, element, layouts);
  if (shape.element_type() == kTuple) return;
  hlo::Dims order = hlo::Join(shape.layout().minor_to_major());
  if (order.empty()) order = hlo::Join(llvm::reverse(hlo::Sequence(0, shape.dimensions_size())));
  layouts.push_back(s.b.getIndexTensorAttr(order));
}

void AddLayouts(const Site& s, mlir::NamedAttrList& attributes) {
  llvm::SmallVector<mlir::Attribute> operands;
  llvm::SmallVector<mlir::Attribute> results;
  for (const Shape& shape : s.op.operand_shapes_with_layout()) AppendLayouts(s, shape, operands);
  AppendLayouts(s, s.op.shape(), results);
  attributes.set("operand_layouts", s.b.getArrayAttr(operands));
  attributes.set("result_layouts", s.b.getArrayAttr(results));
}

mlir::FailureOr<mlir::Attribute> ImportAlias(const Site& s, const Alias& alias) {
  const auto error = [&] { return s.Error() << "aliases an operand or result that it lacks"; };
  if (alias.input() < 0 || alias.input() >= std::ssize(s.operands)) return error();
  const std::optional<int64_t> output = LeafIndex(s.op.shape(), AsArray(alias.output_path()));
  std::optional<int64_t> input =
      LeafIndex(*s.operands[alias.input()]->shape, AsArray(alias.input_path()));
  if (!output || !input) return error();
  for (const Operand* earlier : llvm::ArrayRef(s.operands).take_front(alias.input())) {
    *input += std::ssize(earlier->leaves);
  }
  const hlo::Dims path = s.types.size() == 1 ? hlo::Dims() : hlo::Dims{*output};
  return mlir::Attribute(hlo::OutputOperandAliasAttr::get(s.b.getContext(), path, *input, {}));
}

mlir::LogicalResult AddAliases(const Site& s, mlir::NamedAttrList& attributes) {
  llvm::SmallVector<mlir::Attribute> aliases;
  for (const Alias& alias : s.op.output_operand_aliasing()) {
    const mlir::FailureOr<mlir::Attribute> imported = ImportAlias(s, alias);
    if (failed(imported)) return mlir::failure();
    aliases.push_back(*imported);
  }
  if (!aliases.empty()) attributes.set("output_operand_aliases", s.b.getArrayAttr(aliases));
  return mlir::success();
}

void AddCallees(const Site& s, mlir::NamedAttrList& attributes) {
  llvm::SmallVector<mlir::Attribute> names;
  for (mlir::func::FuncOp callee : s.callees) names.push_back(mlir::SymbolRefAttr::get(callee));
  if (!names.empty()) attributes.set("called_computations", s.b.getArrayAttr(names));
}

}  // namespace

Lowered LowerCustomCall(const Site& site) {
  const llvm::StringRef target = site.op.custom_call_target();
  if (target.starts_with(kShardyPrefix) && site.callees.size() == 1) {
    return site.Call(site.callees[0], site.inputs);
  }
  if (target == "TopK") return LowerTopKCall(site);

  mlir::NamedAttrList attributes;
  attributes.set("call_target_name", site.b.getStringAttr(target));
  if (site.op.custom_call_has_side_effect()) attributes.set("has_side_effect", site.Flag(true));
  if (site.op.constrain_layout()) AddLayouts(site, attributes);
  AddFrontendAttributes(site, attributes);
  AddCallees(site, attributes);
  if (failed(AddBackendConfig(site, attributes)) || failed(AddAliases(site, attributes))) {
    return mlir::failure();
  }
  return Values(
      site.Create(hlo::CustomCallOp::getOperationName(), site.inputs, attributes)->getResults());
}

}  // namespace graphcc::xla
