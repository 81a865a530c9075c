#pragma once

#include "compiler/frontends/tensorflow/endpoints.h"
#include "compiler/frontends/tensorflow/files/saved_graph.h"
#include "compiler/frontends/tensorflow/options.h"
#include "llvm/Support/Error.h"

namespace graphcc::tf {

struct Choice : Endpoints {
  // Whether nobody asked for these feeds, and so those that turn out to be unused should go.
  bool drops_unused_feeds = false;
};

// Follows the flags, or else a config, or else a signature, or else the shape of the graph. Every
// endpoint of the result names a node, and has what that node declares of its type and shape.
// `variables` has only those of a config.
llvm::Expected<Choice> ChooseEndpoints(const SavedGraph& saved, const Options& options);

// The endpoint for a variable, as its node declares it.
Endpoint DescribeVariable(const Node& node);

}  // namespace graphcc::tf
