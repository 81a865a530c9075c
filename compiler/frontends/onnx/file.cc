#include "compiler/frontends/onnx/file.h"

#include <algorithm>
#include <climits>
#include <cstdint>
#include <optional>

#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/wire_format_lite.h"

namespace graphcc::onnx {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using Wire = google::protobuf::internal::WireFormatLite;

constexpr size_t kLargeBytes = 4096;
constexpr int kMaxDepth = 100;

struct Field {
  int number = 0;
  llvm::StringRef whole;    // With its tag.
  llvm::StringRef payload;  // Of a string or a message.
  bool is_complete = false;
};

// Takes the first field off `bytes`.
Field ConsumeField(llvm::StringRef& bytes) {
  google::protobuf::io::CodedInputStream stream(
      bytes.bytes_begin(), static_cast<int>(std::min<size_t>(bytes.size(), INT_MAX)));
  const uint32_t tag = stream.ReadTag();
  uint64_t size = 0;
  const bool has_size = Wire::GetTagWireType(tag) == Wire::WIRETYPE_LENGTH_DELIMITED;
  const bool is_read = has_size ? stream.ReadVarint64(&size) : Wire::SkipField(&stream, tag);
  const llvm::StringRef payload = bytes.substr(stream.CurrentPosition(), size);
  const llvm::StringRef whole = bytes.take_front(stream.CurrentPosition() + payload.size());
  bytes = bytes.drop_front(whole.size());
  return {Wire::GetTagFieldNumber(tag), whole, payload, is_read && payload.size() == size};
}

// Protobuf parses all but the large fields, which we descend into in search of raw data.
bool Merge(llvm::StringRef bytes, Message& message, File& file, int depth) {
  auto* tensor = google::protobuf::DynamicCastMessage<proto::TensorProto>(&message);
  while (!bytes.empty()) {
    const Field field = ConsumeField(bytes);
    if (!field.is_complete || depth > kMaxDepth) return false;
    const FieldDescriptor* large = field.payload.size() < kLargeBytes
                                       ? nullptr
                                       : message.GetDescriptor()->FindFieldByNumber(field.number);
    if (large && tensor && field.number == proto::TensorProto::kRawDataFieldNumber) {
      file.raw_data[tensor] = field.payload;
    } else if (large && large->message_type() && !large->containing_oneof()) {
      const auto* reflection = message.GetReflection();
      Message* part = large->is_repeated() ? reflection->AddMessage(&message, large)
                                           : reflection->MutableMessage(&message, large);
      if (!Merge(field.payload, *part, file, depth + 1)) return false;
    } else if (field.whole.size() > INT_MAX ||
               !message.MergeFromString({field.whole.data(), field.whole.size()})) {
      return false;
    }
  }
  return true;
}

}  // namespace

// Protobuf has no magic bytes. Fields are written in order: a version, some names, then the graph.
bool IsModelProto(llvm::StringRef content) {
  Field field = ConsumeField(content);
  if (field.number != proto::ModelProto::kIrVersionFieldNumber || !field.payload.empty()) {
    return false;
  }
  while (field.is_complete && field.number != proto::ModelProto::kGraphFieldNumber) {
    field = ConsumeField(content);
  }
  return field.number == proto::ModelProto::kGraphFieldNumber;
}

llvm::Expected<std::shared_ptr<const File>> ParseModelProto(const ModelFile& source) {
  auto file = std::make_shared<File>();
  file->source = source;
  if (Merge(source.content.getBuffer(), file->model, *file, 0)) return file;
  return llvm::createStringError("the ONNX file is truncated or damaged");
}

}  // namespace graphcc::onnx
