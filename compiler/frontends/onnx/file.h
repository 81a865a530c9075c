// An ONNX file, parsed.

#pragma once

#include <memory>

#include "compiler/frontends/model_file.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "onnx/onnx_pb.h"

namespace graphcc::onnx {

namespace proto = ::onnx;

struct File {
  ModelFile source;
  proto::ModelProto model;
  // Large tensors stay in `source`, in place of a copy in their `raw_data`.
  llvm::DenseMap<const proto::TensorProto*, llvm::StringRef> raw_data;
};

// Whether `content` begins as a serialized ModelProto does.
bool IsModelProto(llvm::StringRef content);

llvm::Expected<std::shared_ptr<const File>> ParseModelProto(const ModelFile& source);

}  // namespace graphcc::onnx
