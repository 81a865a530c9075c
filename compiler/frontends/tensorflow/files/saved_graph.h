// What TensorFlow's graph files and configs hold, free of Protobuf.

#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "compiler/frontends/tensorflow/endpoints.h"
#include "compiler/frontends/tensorflow/program.h"
#include "llvm/Support/Error.h"

namespace graphcc::tf {

// Each of these wraps the one before.
enum class Container : uint8_t { kNone, kGraph, kMetaGraph, kSavedModel };

// What a file starts like, as binary or as text.
Container FindContainer(llvm::StringRef content);

struct SavedGraph {
  Container container = Container::kNone;
  Program program;
  // Feeds and fetches are sorted by name. A sparse or a ragged one has no node.
  std::map<std::string, Endpoints> signatures;
  std::string restore_node;  // What loads the variables from a checkpoint, if the file says.
};

// `tags` choose among the graphs of a SavedModel.
llvm::Expected<SavedGraph> ReadSavedGraph(llvm::StringRef content, const Strings& tags,
                                          mlir::MLIRContext& context);

// Reads a tf2xla.Config, binary or text.
llvm::Expected<Endpoints> ReadConfig(llvm::StringRef path);

TensorName ParseTensorName(llvm::StringRef text);

// "DT_FLOAT", for messages.
std::string DataTypeName(int64_t code);

}  // namespace graphcc::tf
