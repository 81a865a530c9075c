#include "compiler/frontends/onnx/recent_opsets.h"

#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace graphcc::onnx {
namespace {

using ::onnx::AttributeProto;
using ::onnx::OpSchema;

void AddAttribute(OpSchema& op, const char* name, AttributeProto::AttributeType type,
                  llvm::function_ref<void(AttributeProto&)> set_default) {
  AttributeProto value;
  value.set_name(name);
  value.set_type(type);
  set_default(value);
  op.Attr({name, "", value});
}
void AddInt(OpSchema& op, const char* name, int64_t value) {
  AddAttribute(op, name, AttributeProto::INT, [&](AttributeProto& to) { to.set_i(value); });
}
void AddFloat(OpSchema& op, const char* name, float value) {
  AddAttribute(op, name, AttributeProto::FLOAT, [&](AttributeProto& to) { to.set_f(value); });
}
void AddString(OpSchema& op, const char* name, const char* value) {
  AddAttribute(op, name, AttributeProto::STRING, [&](AttributeProto& to) { to.set_s(value); });
}

// Gives `op` inputs and an output of one float type.
OpSchema& OnFloats(OpSchema& op, std::initializer_list<const char*> inputs) {
  for (auto [i, name] : llvm::enumerate(inputs)) op.Input(static_cast<int>(i), name, "", "T");
  return op.Output(0, "Y", "", "T").TypeConstraint("T", OpSchema::all_float_types_ir4(), "");
}

void GroupedMatMul(OpSchema& op) {
  AddInt(op, "transB", 0);
  OnFloats(op, {"input", "weights"})
      .Input(2, "group_indices", "", "Tind")
      .Input(3, "bias", "", "T", OpSchema::Optional)
      .TypeConstraint("Tind", {"tensor(int32)", "tensor(int64)"}, "");
}

// What Pack and Unpack share.
OpSchema& Packing(OpSchema& op) {
  AddInt(op, "axis", -1);
  for (const char* name : {"bits", "radix", "group_size"}) {
    op.Attr(name, "", AttributeProto::INT, /*required=*/false);
  }
  return op.TypeConstraint("TStorage", {"tensor(uint8)", "tensor(uint32)"}, "");
}

void Pack(OpSchema& op) {
  Packing(op).Input(0, "X", "", "tensor(uint8)").Output(0, "Y", "", "TStorage");
  AddInt(op, "output_type", ::onnx::TensorProto::UINT8);
}

void Unpack(OpSchema& op) {
  Packing(op).Input(0, "X", "", "TStorage").Input(1, "count", "", "tensor(int64)");
  op.Output(0, "Y", "", "tensor(uint8)");
}

void DequantizePacked(OpSchema& op) {
  OnFloats(op, {}).Input(0, "x", "", "tensor(uint8)");
  op.Attr("format", "", AttributeProto::STRING).Attr("shape", "", AttributeProto::INTS);
  AddInt(op, "output_dtype", ::onnx::TensorProto::FLOAT);
}

void Attention(OpSchema& op) {
  AddInt(op, "left_window_size", -1);
  AddInt(op, "right_window_size", -1);
}

void HammingWindow(OpSchema& op) {
  AddFloat(op, "alpha", 0.54F);
  AddFloat(op, "beta", 0.46F);
}

void LinearAttention(OpSchema& op) {
  AddInt(op, "v_num_heads", 0);
  op.Output(2, "states", "", "S", OpSchema::Optional);
}

struct Change {
  llvm::StringLiteral op;
  int opset;
  void (*apply)(OpSchema&);
};

constexpr Change kChanges[] = {
    {"Attention", 25, Attention},
    {"SpaceToDepth", 28, [](OpSchema& op) { AddString(op, "mode", "DCR"); }},
    {"SwiGLU", 28, [](OpSchema& op) { AddFloat(OnFloats(op, {"A", "B"}), "alpha", 1); }},
    {"CausalConvWithState", 29, [](OpSchema& op) { AddInt(op, "dilation", 1); }},
    {"DequantizePacked", 29, DequantizePacked},
    {"Expm1", 29, [](OpSchema& op) { OnFloats(op, {"input"}); }},
    {"GeGLU", 29, [](OpSchema& op) { AddString(OnFloats(op, {"A", "B"}), "approximate", "none"); }},
    {"GroupedMatMul", 29, GroupedMatMul},
    {"HammingWindow", 29, HammingWindow},
    {"LinearAttention", 29, LinearAttention},
    {"Log1p", 29, [](OpSchema& op) { OnFloats(op, {"input"}); }},
    {"LogCumSumExp", 29, [](OpSchema& op) { AddInt(OnFloats(op, {"X"}), "axis", 0); }},
    {"MeanVarianceNormalization", 29, [](OpSchema& op) { AddFloat(op, "epsilon", 1e-9F); }},
    {"Pack", 29, Pack},
    {"Unpack", 29, Unpack},
};

struct GainedTypes {
  llvm::StringLiteral op;
  int opset;
  llvm::StringLiteral variable;
  llvm::StringLiteral elements;  // Empty for all.
};

constexpr GainedTypes kGainedTypes[] = {
    {"BitShift", 28, "T", "int8 int16 int32 int64"},
    {"Celu", 28, "T", "float16 bfloat16 double"},
    {"Compress", 28, "T", "bfloat16"},
    {"Einsum", 28, "T", "bfloat16"},
    {"OneHot", 28, "T3", "bfloat16"},
    {"Optional", 28, "V", ""},
    {"OptionalGetElement", 28, "O", ""},
    {"OptionalHasElement", 28, "O", ""},
    {"ReverseSequence", 28, "T", "bfloat16"},
    {"Unique", 28, "T", "bfloat16"},
    {"GatherND", 29, "tensor(int64)", "int32"},
    {"ScatterND", 29, "tensor(int64)", "int32"},
};

}  // namespace

std::shared_ptr<const OpSchema> RecentSchema(llvm::StringRef op, int64_t opset,
                                             const OpSchema* in_library) {
  const auto* change = llvm::find_if(kChanges, [&](const Change& row) { return row.op == op; });
  if (change == std::end(kChanges) || change->opset > opset) return nullptr;
  auto schema = std::make_shared<OpSchema>(in_library != nullptr ? *in_library : OpSchema());
  change->apply(schema->SetName(op.str()).SinceVersion(change->opset));
  schema->Finalize();
  return schema;
}

bool HasGainedType(llvm::StringRef op, int64_t opset, llvm::StringRef variable,
                   llvm::StringRef type) {
  if (!type.consume_front("tensor(") || !type.consume_back(")")) return false;
  return llvm::any_of(kGainedTypes, [&](const GainedTypes& row) {
    return row.op == op && row.opset <= opset && row.variable == variable &&
           (row.elements.empty() || llvm::is_contained(llvm::split(row.elements, ' '), type));
  });
}

}  // namespace graphcc::onnx
