// How messages and profiles refer to a node.

#pragma once

#include <string>

#include "compiler/frontends/onnx/file.h"
#include "mlir/IR/Location.h"

namespace graphcc::onnx {

struct Origin {
  std::string description;  // "node 'name' (Op)"
  mlir::NameLoc location;
};

// `caller` is the node whose function `node` is in, or null.
Origin OriginOf(const proto::NodeProto& node, const Origin* caller, mlir::Location file);

}  // namespace graphcc::onnx
