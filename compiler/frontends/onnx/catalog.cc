#include "compiler/frontends/onnx/catalog.h"

#include "compiler/frontends/lowering/expansion_budget.h"

namespace graphcc::onnx {
namespace {

using llvm::createStringError;
using llvm::Twine;

std::string CanonicalDomain(const std::string& domain) { return domain == "ai.onnx" ? "" : domain; }

// The opset that took over an op which ONNX Runtime's optimizer and quantizer write, or 0.
int64_t AdoptingOpset(llvm::StringRef domain, llvm::StringRef op) {
  if (domain.empty()) return op == "LayerNormalization" ? 17 : 0;
  if (domain != "com.microsoft") return 0;
  return op == "Gelu" || op == "QuantizeLinear" || op == "DequantizeLinear" ? 21 : 0;
}

// Why a known op has no lowering.
llvm::StringRef Obstacle(llvm::StringRef op) {
  if (op == "ImageDecoder" || op == "NonMaxSuppression") {
    return "has an output whose shape depends on the data";
  }
  if (op.starts_with("String") || op == "RegexFullMatch") return "works on strings";
  if (llvm::is_contained({"CastMap", "DictVectorizer", "ZipMap"}, op)) return "works on maps";
  return "is not supported";
}

}  // namespace

Opsets ReadOpsets(const google::protobuf::RepeatedPtrField<proto::OperatorSetIdProto>& imports,
                  Opsets inherited) {
  for (const auto& import : imports) inherited[CanonicalDomain(import.domain())] = import.version();
  return inherited;
}

Catalog::Catalog(const proto::ModelProto& model, const CustomOps* ops) : ops_(ops) {
  for (const Lowering& row : AllLowerings()) rows_.emplace(Name(row.domain, row.op), row);
  for (const proto::FunctionProto& function : model.functions()) {
    const Name name(CanonicalDomain(function.domain()), function.name());
    functions_[{name, function.overload()}] = &function;
  }
  if (ops != nullptr) CollectEffects(model.graph().node(), 0);
}

std::string Catalog::CustomOp(const proto::NodeProto& node) const {
  if (ops_ == nullptr || CanonicalDomain(node.domain()).empty()) return "";
  const std::string name = node.domain() + "." + node.op_type();
  return ops_->Defines(name) ? name : "";
}

const proto::FunctionProto* Catalog::FunctionOf(const proto::NodeProto& node) const {
  const Name name(CanonicalDomain(node.domain()), node.op_type());
  const auto found = functions_.find({name, node.overload()});
  return found == functions_.end() ? nullptr : found->second;
}

// The survey refuses what is too deep for this.
bool Catalog::CollectEffects(const Nodes& nodes, int depth) {
  const auto [entry, is_new] = have_effects_.try_emplace(&nodes, false);
  if (!is_new || depth > lowering::kMaxCallDepth) return entry->second;
  for (const proto::NodeProto& node : nodes) {
    if (!CollectEffects(node, depth)) continue;
    effects_.insert(&node);
    entry->second = true;
  }
  return entry->second;
}

bool Catalog::CollectEffects(const proto::NodeProto& node, int depth) {
  if (const std::string op = CustomOp(node); !op.empty()) return ops_->HasEffects(op);
  const proto::FunctionProto* function = FunctionOf(node);
  bool has_effects = function != nullptr && CollectEffects(function->node(), depth + 1);
  for (const proto::AttributeProto& attribute : node.attribute()) {
    if (attribute.has_g()) has_effects |= CollectEffects(attribute.g().node(), depth + 1);
  }
  return has_effects;
}

llvm::Expected<Definition> Catalog::Find(const proto::NodeProto& node, const Opsets& opsets) {
  if (std::string custom = CustomOp(node); !custom.empty()) {
    return Definition{.custom_op = std::move(custom)};
  }
  if (const auto* function = FunctionOf(node)) return Definition{.function = function};
  Name name(CanonicalDomain(node.domain()), node.op_type());
  auto& [domain, op] = name;
  const std::string where = domain.empty() ? "the standard domain" : "the domain '" + domain + "'";
  if (!opsets.contains(domain)) {
    return createStringError("is of " + where + ", for which the model imports no opset");
  }
  int64_t opset = opsets.lookup(domain);
  if (const int64_t adopting = AdoptingOpset(domain, op); adopting > 0 && adopting > opset) {
    domain.clear();
    opset = adopting;
  }
  const auto [entry, is_new] = schemas_.try_emplace({name, opset});
  std::optional<Schema>& schema = entry->second;
  if (is_new) schema = Schema::Find(domain, op, opset);
  if (!schema) return createStringError("is not known in opset " + Twine(opset) + " of " + where);

  const auto row = rows_.find(name);
  if (row != rows_.end() && row->second.since <= opset) {
    return Definition{.schema = &*schema, .row = &row->second, .opset = opset};
  }
  if (schema->HasFunction()) return Definition{.schema = &*schema, .opset = opset};
  if (row == rows_.end()) return createStringError(Obstacle(op));
  return createStringError("is supported from opset " + Twine(row->second.since) +
                           ", but the model has opset " + Twine(opset));
}

}  // namespace graphcc::onnx
