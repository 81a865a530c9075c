#include "compiler/frontends/tensorflow/outputs.h"

#include <algorithm>

#include "compiler/frontends/tensorflow/lowering/table.h"
#include "llvm/ADT/StringExtras.h"

namespace graphcc::tf {
namespace {

using llvm::StringRef;

enum DataType : int64_t {
  kUnknown = 0,
  kFloat = 1,
  kInt32 = 3,
  kUint8 = 4,
  kString = 7,
  kInt64 = 9,
  kBool = 10,
};

constexpr int64_t kMaxOutputs = 1 << 16;

bool IsAmong(StringRef op, StringRef ops) { return llvm::is_contained(llvm::split(ops, ' '), op); }

// The output `index` of these ops has the type that `attribute` names, or else `fallback`.
struct TypeRule {
  llvm::StringLiteral ops;
  int64_t index;
  llvm::StringLiteral attribute;
  DataType fallback;
};

constexpr TypeRule kTypeRules[] = {
    {"Equal NotEqual Less LessEqual Greater GreaterEqual ApproximateEqual LogicalAnd LogicalOr "
     "LogicalNot All Any IsNan IsInf IsFinite InTopK InTopKV2 LoopCond",
     0, "", kBool},
    {"Shape Size Rank Bucketize LowerBound UpperBound", 0, "out_type", kInt32},
    {"ArgMax ArgMin", 0, "output_type", kInt64},
    {"Where", 0, "", kInt64},
    {"TopK TopKV2", 1, "index_type", kInt32},
    {"Unique UniqueV2", 1, "out_idx", kInt32},
    {"Real Imag Angle ComplexAbs", 0, "Tout", kFloat},
    {"ResizeBilinear ResizeBicubic ResizeArea CropAndResize Dequantize", 0, "dtype", kFloat},
    {"DecodeJpeg DecodeAndCropJpeg DecodePng DecodeImage", 0, "dtype", kUint8},
};

// For any other op, the first of these that it has.
constexpr llvm::StringLiteral kTypeAttributes[] = {
    "DstT",   "Tout",  "out_type", "output_type",   "output_types", "component_types",
    "dtypes", "dtype", "type",     "element_dtype", "Tparams",      "T"};

// Each of these is the number of outputs, of one type.
constexpr llvm::StringLiteral kCountAttributes[] = {"num_split", "num", "num_partitions"};

int64_t CountAlikeOutputs(const Node& node) {
  for (const StringRef name : kCountAttributes) {
    if (const int64_t* count = node.Find<int64_t>(name))
      return std::clamp<int64_t>(*count, 0, kMaxOutputs);
  }
  return node.op == "Switch" ? 2 : 1;
}

int64_t CountOutputs(const Node& node, const Table& table) {
  if (const hlo::Dims* types = node.Find<hlo::Dims>("Tout")) return std::ssize(*types);
  if (!node.functions.empty() && !node.op.ends_with("While")) return 0;
  if (const hlo::Dims* types = node.Find<hlo::Dims>("T")) return std::ssize(*types);
  const Lowering* row = table.Find(node.op);
  // The further outputs of these are only there for their gradients.
  if (row == nullptr || node.op.starts_with("FusedBatchNorm") || node.op == "Merge") return 1;
  return std::max<int64_t>(CountAlikeOutputs(node), row->outputs.count(' ') + 1);
}

bool IsLog(const Node& node) { return StringRef(node.op).contains("Summary"); }

bool IsPlaceholder(const Node& node) { return node.op.starts_with("Placeholder"); }

// It is run for an effect, or is an unused leftover of control flow.
bool GivesNoResult(const Node& node) {
  constexpr llvm::StringLiteral kPrefixes[] = {
      "Assert", "Assign",      "Apply",   "SparseApply",     "ResourceApply", "ResourceSparseApply",
      "Save",   "Placeholder", "Restore", "ResourceScatter", "TensorArray",   "Switch"};
  const bool is_read = node.op.starts_with("TensorArray") && node.attributes.contains("dtype");
  return IsLog(node) || node.IsVariable() ||
         IsAmong(node.op, "NoOp Const PrintV2 ControlTrigger") ||
         (!is_read && llvm::any_of(kPrefixes, [&](StringRef p) { return node.op.starts_with(p); }));
}

using Readers = llvm::StringMap<std::vector<const Node*>>;

// The nodes that satisfy `is_source`, and all that are computed from them.
llvm::StringSet<> Downstream(const Function& graph, Readers& readers,
                             llvm::function_ref<bool(const Node&)> is_source) {
  std::vector<const Node*> pending;
  for (const Node& node : graph.nodes) {
    if (is_source(node)) pending.push_back(&node);
  }
  llvm::StringSet<> reached;
  while (!pending.empty()) {
    const Node* node = pending.back();
    pending.pop_back();
    if (reached.insert(node->name).second) llvm::append_range(pending, readers[node->name]);
  }
  return reached;
}

}  // namespace

int64_t OutputType(const Node& node, int64_t index) {
  for (const TypeRule& rule : kTypeRules) {
    if (index != rule.index || !IsAmong(node.op, rule.ops)) continue;
    const int64_t* type = node.Find<int64_t>(rule.attribute);
    return type == nullptr ? rule.fallback : *type;
  }
  for (const StringRef name : kTypeAttributes) {
    if (const hlo::Dims* types = node.Find<hlo::Dims>(name)) {
      return index >= 0 && index < std::ssize(*types) ? (*types)[index] : kUnknown;
    }
    if (const int64_t* type = node.Find<int64_t>(name)) {
      return index < CountAlikeOutputs(node) ? *type : kUnknown;
    }
  }
  return kUnknown;
}

std::vector<TensorName> FindLooseEnds(const Function& graph) {
  Readers readers;
  llvm::StringSet<> consumed;
  llvm::StringSet<> switches;
  for (const Node& node : graph.nodes) {
    if (node.op == "Switch") switches.insert(node.name);
    for (const TensorName& input : node.inputs) {
      readers[input.node].push_back(&node);
      if (!IsLog(node)) consumed.insert(input.node);
    }
    consumed.insert_range(node.control_inputs);
  }
  const auto is_text = [](const Node& node) { return OutputType(node, 0) == kString; };
  const llvm::StringSet<> from_inputs = Downstream(
      graph, readers, [&](const Node& node) { return IsPlaceholder(node) && !is_text(node); });
  const llvm::StringSet<> from_storage = Downstream(
      graph, readers, [&](const Node& node) { return node.IsVariable() || is_text(node); });

  const Table table;
  std::vector<TensorName> ends;
  std::vector<TensorName> exits;  // Of TensorFlow 1's loops. There is one for each loop variable.
  for (const Node& node : graph.nodes) {
    const bool is_pivot =
        node.op == "Identity" && node.inputs.size() == 1 &&
        (switches.contains(node.inputs[0].node) || node.name.ends_with("/pred_id"));
    if (consumed.contains(node.name) || GivesNoResult(node) || is_pivot || is_text(node) ||
        (from_storage.contains(node.name) && !from_inputs.contains(node.name))) {
      continue;
    }
    for (const int64_t index : llvm::seq(CountOutputs(node, table))) {
      (node.op == "Exit" ? exits : ends).push_back({node.name, index});
    }
  }
  return ends.empty() ? exits : ends;
}

}  // namespace graphcc::tf
