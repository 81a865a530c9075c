#include "compiler/frontends/onnx/text.h"

#include <exception>
#include <string>

#include "compiler/frontends/text.h"
#include "llvm/ADT/StringExtras.h"
#include "onnx/defs/parser.h"

namespace graphcc::onnx {
namespace {

constexpr int kMaxNesting = 100;

// ONNX's parser recurses for each bracket.
bool IsTooDeep(llvm::StringRef text) {
  int depth = 0;
  for (size_t i = 0; i < text.size() && depth <= kMaxNesting; ++i) {
    if (text[i] == '#') {
      i = std::min(text.find('\n', i), text.size());
    } else if (text[i] == '"') {
      for (++i; i < text.size() && text[i] != '"'; ++i) i += text[i] == '\\' ? 1 : 0;
    } else {
      depth += llvm::StringRef("({<").count(text[i]) - llvm::StringRef(")}").count(text[i]);
      if (text[i] == '>' && i > 0 && text[i - 1] != '=') --depth;
    }
  }
  return depth > kMaxNesting;
}

llvm::Error SyntaxError(llvm::StringRef message) {
  return llvm::createStringError(llvm::join(llvm::split(message.trim(), '\n'), " "));
}

}  // namespace

bool IsModelText(llvm::StringRef content) {
  content = WithoutPreamble(content);
  return content.starts_with("<") && content.take_front(4096).contains("opset_import");
}

llvm::Expected<std::shared_ptr<const File>> ParseModelText(const ModelFile& source) {
  const llvm::StringRef text = WithoutByteOrderMark(source.content.getBuffer());
  if (IsTooDeep(text)) return SyntaxError("its brackets are nested too deeply");
  auto file = std::make_shared<File>();
  file->source = source;
  try {
    const auto status = proto::OnnxParser::Parse(file->model, text.str().c_str());
    if (!status.IsOK()) return SyntaxError(status.ErrorMessage());
  } catch (const std::exception& error) {
    return SyntaxError(std::string("a number is malformed or out of range: ") + error.what());
  }
  return file;
}

}  // namespace graphcc::onnx
