#pragma once

#include <string>
#include <vector>

#include "compiler/frontends/extensions.h"
#include "compiler/frontends/model.h"
#include "compiler/frontends/model_file.h"
#include "compiler/frontends/tensorflow/options.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace graphcc {

// Whether this is a GraphDef, a MetaGraphDef or a SavedModel's graph, as binary or as text.
bool IsTensorFlowModel(llvm::StringRef content);

// The file's identifier may be the folder of a SavedModel. The module is null after a diagnostic.
Model ReadTensorFlowModel(const ModelFile& file, const tf::Options& options,
                          const Extensions& extensions, mlir::MLIRContext& context);

// The nodes that the tf2xla.Config at `path` fetches from, sorted and without repeats.
llvm::Expected<std::vector<std::string>> ListFetchNodes(llvm::StringRef path);

std::vector<std::string> SupportedTensorFlowOps();

}  // namespace graphcc
