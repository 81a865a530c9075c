#include "compiler/custom_ops/reader.h"

#include <climits>
#include <map>
#include <utility>

#include "compiler/custom_ops/op_reader.h"
#include "compiler/frontends/text.h"
#include "google/protobuf/io/tokenizer.h"
#include "hlo/transforms/custom_call_targets.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace graphcc::custom_ops {
namespace {

using google::protobuf::TextFormat;
using llvm::createStringError;
using llvm::Error;
using llvm::StringRef;

constexpr int kMaxNesting = 32;

// Protobuf's words for the common slips do not say what to change.
std::string Explained(StringRef message) {
  if (message.ends_with("got: ")) return "the file ends too early: a '}' or a value is missing";
  if (message.starts_with("Expected string")) {
    return message.str() + "; every name, type, shape and default goes in quotes";
  }
  if (message.starts_with("Interpreting non ascii")) {
    return "only strings and comments may go beyond ASCII; is this a curly quote or a special "
           "space?";
  }
  if (message.ends_with("got: /")) return message.str() + "; a comment starts with #";
  return message.str();
}

struct FirstError : google::protobuf::io::ErrorCollector {
  void RecordError(int line, int column, absl::string_view message) override {
    if (!text.empty()) return;
    text = llvm::formatv("{0}:{1}: {2}", line + 1, column + 1, Explained(std::string(message)));
  }

  std::string text;
};

Error Parse(const std::string& path, StringRef text, google::protobuf::Message& message,
            TextPosition::Tree& tree) {
  FirstError error;
  TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  parser.WriteLocationsTo(&tree);
  parser.SetRecursionLimit(kMaxNesting);
  parser.AllowUnknownField(message.GetDescriptor() == proto::AnyVersion::descriptor());
  if (parser.ParseFromString({text.data(), text.size()}, &message)) return Error::success();
  return createStringError(path + ":" + error.text);
}

// This comes first, since a newer file is likely to have fields that are unknown here.
Error CheckVersion(const std::string& path, StringRef text) {
  proto::AnyVersion file;
  TextPosition::Tree tree;
  if (Error error = Parse(path, text, file, tree)) return error;
  const TextPosition at = TextPosition(path, file.GetDescriptor(), &tree).Field("version");
  if (file.version() < 1) return at.Error("a file of op definitions starts with 'version: 1'");
  if (file.version() <= kFormatVersion) return Error::success();
  return at.Error(
      llvm::formatv("the file has version {0}, and needs a newer graphcc: this one "
                    "reads versions up to {1}",
                    file.version(), kFormatVersion));
}

std::string Beside(StringRef definitions, const std::string& file) {
  if (file.empty() || llvm::sys::path::is_absolute(file)) return file;
  llvm::SmallString<128> path = llvm::sys::path::parent_path(definitions);
  llvm::sys::path::append(path, file);
  return std::string(path);
}

Error ReadFile(const std::string& path, std::vector<Definition>& ops) {
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer) return createStringError(path + ": cannot read it: " + buffer.getError().message());
  const StringRef text = WithoutByteOrderMark((*buffer)->getBuffer());
  if (text.size() > INT_MAX || text.contains('\0')) {
    return createStringError(path + ": op definitions must be text in UTF-8");
  }
  if (Error error = CheckVersion(path, text)) return error;
  proto::File file;
  TextPosition::Tree tree;
  if (Error error = Parse(path, text, file, tree)) return error;
  const TextPosition root(path, file.GetDescriptor(), &tree);
  if (file.op().empty()) return root.Error("the file defines no op");
  for (auto [i, message] : llvm::enumerate(file.op())) {
    if (Error error = ReadOp(message, root.Field("op", i)).moveInto(ops.emplace_back()))
      return error;
    ops.back().gradient_file = Beside(path, ops.back().gradient_file);
  }
  return Error::success();
}

Error Refuse(const Definition& op, const llvm::Twine& problem) {
  return createStringError(op.origin + ": op '" + op.name + "' " + problem);
}

Error CheckNamesAreFree(llvm::ArrayRef<Definition> ops) {
  std::map<std::string, const Definition*> owners;
  for (const Definition& op : ops) {
    if (hlo::IsSupportedCustomCall(op.call_target) || op.call_target.starts_with("graphcc.")) {
      return Refuse(op, "has the call target '" + op.call_target + "', which is built in");
    }
    for (const std::string& claim :
         {"name '" + op.name, "call target '" + op.call_target, "node type '" + op.tensorflow_op,
          "node type '" + op.onnx_domain + "." + op.onnx_type}) {
      const Definition* owner = owners.emplace(claim, &op).first->second;
      if (owner != &op) return Refuse(op, "has the " + claim + "' of the op at " + owner->origin);
    }
  }
  return Error::success();
}

Error CheckGradientOp(const Definition& op, llvm::ArrayRef<Definition> ops) {
  if (op.gradient_op.empty()) return Error::success();
  const auto* gradient = llvm::find_if(ops, [&](auto& x) { return x.name == op.gradient_op; });
  const std::string subject = "has the gradient '" + op.gradient_op + "', which ";
  if (gradient == ops.end()) return Refuse(op, subject + "no file defines");
  if (gradient->HasEffects()) return Refuse(op, subject + "may not have side effects or state");
  for (const Attribute& wanted : gradient->attributes) {
    const Attribute* own = op.FindAttribute(wanted.name);
    if (own != nullptr ? own->TypeName() == wanted.TypeName() : wanted.default_value.has_value()) {
      continue;
    }
    return Refuse(op, subject + "needs from it the " + wanted.TypeName() + " attribute '" +
                          wanted.name + "'");
  }
  return Error::success();
}

}  // namespace

llvm::Expected<std::vector<Definition>> ReadDefinitions(llvm::ArrayRef<std::string> paths) {
  std::vector<Definition> ops;
  for (auto [i, path] : llvm::enumerate(paths)) {
    const auto is_same = [&](const std::string& x) { return llvm::sys::fs::equivalent(x, path); };
    if (llvm::any_of(paths.take_front(i), is_same)) continue;
    if (Error error = ReadFile(path, ops)) return error;
  }
  if (Error error = CheckNamesAreFree(ops)) return error;
  for (const Definition& op : ops) {
    if (Error error = CheckGradientOp(op, ops)) return error;
  }
  return ops;
}

}  // namespace graphcc::custom_ops
