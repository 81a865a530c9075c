// Where a graph is cut: the tensors that callers give and get.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/frontends/tensorflow/program.h"
#include "hlo/ir/dims.h"

namespace graphcc::tf {

struct Endpoint {
  // What graphcc calls the port.
  std::string Label() const {
    if (!name.empty()) return name;
    return tensor.index == 0 ? tensor.node : tensor.ToString();
  }

  TensorName tensor;
  std::string name;                // From a config or a signature, or empty.
  int64_t type = 0;                // A DataType, or 0 if it is not known.
  std::optional<hlo::Dims> shape;  // Nothing for an unknown rank, and -1 for an unknown size.
  bool is_read_only = false;       // Of a variable.
};

struct Endpoints {
  std::vector<Endpoint> feeds;
  std::vector<Endpoint> fetches;
  std::vector<Endpoint> variables;
};

}  // namespace graphcc::tf
