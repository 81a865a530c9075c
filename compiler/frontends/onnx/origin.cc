#include "compiler/frontends/onnx/origin.h"

#include "compiler/frontends/onnx/body.h"
#include "llvm/ADT/StringExtras.h"

namespace graphcc::onnx {
namespace {

using llvm::StringRef;

StringRef Metadata(const proto::NodeProto& node, StringRef key) {
  for (const proto::StringStringEntryProto& entry : node.metadata_props()) {
    if (entry.key() == key) return entry.value();
  }
  return {};
}

// The innermost module, from "['', 'layer1', 'layer1.conv', 'conv2d_3']".
StringRef PyTorchModule(const proto::NodeProto& node) {
  const auto [modules, op] = Metadata(node, "pkg.torch.onnx.name_scopes").rsplit("', '");
  return op.empty() ? "" : modules.rsplit('\'').second;
}

// The innermost line of the user's own, from lines like `File "net.py", line 12, in forward`.
mlir::Location WithPyTorchSource(const proto::NodeProto& node, mlir::Location file) {
  mlir::Location location = file;
  for (StringRef frame : llvm::split(Metadata(node, "pkg.torch.onnx.stack_trace"), "File \"")) {
    auto [path, rest] = frame.split("\", line ");
    unsigned line = 0;
    if (rest.consumeInteger(10, line) || path.contains("/torch/")) continue;
    const auto source = mlir::FileLineColLoc::get(file.getContext(), path, line, 1);
    location = mlir::FusedLoc::get(file.getContext(), {file, source});
  }
  return location;
}

}  // namespace

Origin OriginOf(const proto::NodeProto& node, const Origin* caller, mlir::Location file) {
  if (caller != nullptr && node.name().empty()) {
    return {caller->description + " through its " + node.op_type(), caller->location};
  }
  const StringRef scope = caller != nullptr ? caller->location.getName() : PyTorchModule(node);
  const std::string name = scope.empty() ? NameOf(node).str() : (scope + "/" + NameOf(node)).str();
  return {"node '" + name + "' (" + node.op_type() + ")",
          mlir::NameLoc::get(mlir::StringAttr::get(file.getContext(), name),
                             WithPyTorchSource(node, file))};
}

}  // namespace graphcc::onnx
