// Finds what a node's op means: a row of the lowering table, a function, or a custom op.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "compiler/frontends/extensions.h"
#include "compiler/frontends/onnx/body.h"
#include "compiler/frontends/onnx/file.h"
#include "compiler/frontends/onnx/lowering/table.h"
#include "compiler/frontends/onnx/schema.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace graphcc::onnx {

// The version of each domain. The standard one is "".
using Opsets = llvm::StringMap<int64_t>;

// `inherited`, overridden by `imports`.
Opsets ReadOpsets(const google::protobuf::RepeatedPtrField<proto::OperatorSetIdProto>& imports,
                  Opsets inherited = {});

// A custom op, a function of the model, or a schema with a row or a function body.
struct Definition {
  const proto::FunctionProto* function = nullptr;
  const Schema* schema = nullptr;
  const Lowering* row = nullptr;
  int64_t opset = 0;
  std::string custom_op;
};

class Catalog {
 public:
  // `ops` may be null.
  Catalog(const proto::ModelProto& model, const CustomOps* ops);

  const Effects& effects() const { return effects_; }

  // An error finishes a sentence that begins with the node.
  llvm::Expected<Definition> Find(const proto::NodeProto& node, const Opsets& opsets);

 private:
  using Name = std::pair<std::string, std::string>;  // The domain and the op.
  using Nodes = google::protobuf::RepeatedPtrField<proto::NodeProto>;

  // Empty unless the user defines the node's op.
  std::string CustomOp(const proto::NodeProto& node) const;
  const proto::FunctionProto* FunctionOf(const proto::NodeProto& node) const;
  // These tell whether there are any.
  bool CollectEffects(const Nodes& nodes, int depth);
  bool CollectEffects(const proto::NodeProto& node, int depth);

  const CustomOps* ops_;
  Effects effects_;
  std::map<const Nodes*, bool> have_effects_;
  std::map<Name, Lowering> rows_;
  std::map<std::pair<Name, std::string>, const proto::FunctionProto*> functions_;  // By overload.
  std::map<std::pair<Name, int64_t>, std::optional<Schema>> schemas_;              // By opset.
};

}  // namespace graphcc::onnx
