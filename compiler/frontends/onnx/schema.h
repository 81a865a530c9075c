// What ONNX says about one version of an op. This hides its library, which throws.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/frontends/onnx/file.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace onnx {
class OpSchema;
}  // namespace onnx

namespace graphcc::onnx {

// Later opsets are read as this one.
inline constexpr int64_t kNewestOpset = 29;

// Errors finish a sentence that begins with the node: "has 3 inputs, but ...".
class Schema {
 public:
  // The standard domain is "".
  static std::optional<Schema> Find(const std::string& domain, const std::string& op,
                                    int64_t opset);

  // The standard domain's ops that ONNX defines by a function body.
  static std::vector<std::string> FunctionOps();

  // An input that is left out has an empty type, and a sequence or optional needs no element type.
  llvm::Error CheckInputs(llvm::ArrayRef<proto::TypeProto> types) const;
  llvm::Error CheckOutputs(int count) const;
  llvm::Error CheckAttribute(llvm::StringRef name, const proto::AttributeProto& value) const;

  std::vector<llvm::StringRef> InputNames() const;
  std::vector<llvm::StringRef> RequiredAttributes() const;
  std::vector<const proto::AttributeProto*> DefaultAttributes() const;

  bool HasFunction() const;
  llvm::Expected<proto::FunctionProto> Function(const proto::NodeProto& node,
                                                const std::vector<proto::TypeProto>& types) const;

 private:
  Schema(std::shared_ptr<const proto::OpSchema> current, const proto::OpSchema* in_library,
         int64_t opset)
      : current_(std::move(current)), in_library_(in_library), opset_(opset) {}

  std::shared_ptr<const proto::OpSchema> current_;
  const proto::OpSchema* in_library_;  // Older than `current_`, or null, if ONNX has moved on.
  int64_t opset_;
};

}  // namespace graphcc::onnx
