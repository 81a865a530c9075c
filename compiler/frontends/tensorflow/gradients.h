// Marks where TensorFlow's gradient of a node is not the chain rule of what it was lowered to.

#pragma once

#include <string>
#include <vector>

#include "compiler/frontends/tensorflow/lowering/site.h"
#include "compiler/frontends/tensorflow/program.h"

namespace graphcc::tf {

// What marking asks of the importer.
class GradientHost {
 public:
  virtual ~GradientHost() = default;

  // Null if it is not among the tensors that have been computed.
  virtual mlir::Value FindCapture(const Capture& capture) const = 0;

  // Lowers a function apart from the program, and marks nothing in it. Where `are_variables` says
  // so, it gets a new variable that holds the argument.
  virtual Lowered LowerApart(const Function& function, mlir::OpBuilder& builder,
                             mlir::ValueRange arguments,
                             const std::vector<bool>& are_variables) = 0;

  // Reported once the program is lowered, since some nodes are lowered only on trial.
  virtual void Warn(const std::string& message) = 0;
};

// Gives what stands for the node's outputs.
Values MarkGradient(const Program& program, GradientHost& host, const Node& node, const Site& site,
                    Values outputs);

}  // namespace graphcc::tf
