#include "compiler/frontends/onnx/catalog.h"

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

Catalog::Catalog(const proto::ModelProto& model) {
  for (const Lowering& row : AllLowerings()) rows_.emplace(Name(row.domain, row.op), row);
  for (const proto::FunctionProto& function : model.functions()) {
    const Name name(CanonicalDomain(function.domain()), function.name());
    functions_[{name, function.overload()}] = &function;
  }
}

llvm::Expected<Definition> Catalog::Find(const proto::NodeProto& node, const Opsets& opsets) {
  Name name(CanonicalDomain(node.domain()), node.op_type());
  auto& [domain, op] = name;
  if (const auto found = functions_.find({name, node.overload()}); found != functions_.end()) {
    return Definition{.function = found->second};
  }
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
