// Shapes and tensors, from the forms that TensorFlow stores them in.

#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "compiler/frontends/tensorflow/files/tensorflow.pb.h"
#include "hlo/ir/dims.h"
#include "hlo/literal/literal.h"
#include "llvm/Support/Error.h"

namespace graphcc::tf {

// Nothing if the rank is unknown.
std::optional<hlo::Dims> ReadShape(const proto::Shape& shape);

// The errors of these complete a sentence about the tensor, such as "The value ...".

llvm::Expected<mlir::RankedTensorType> ReadType(int64_t code, const proto::Shape& shape,
                                                mlir::MLIRContext& context);

// For the tensors of one file.
class TensorReader {
 public:
  explicit TensorReader(mlir::MLIRContext& context) : context_(context) {}

  // Takes the data out of `tensor`. If one value fills it, the result is that scalar.
  llvm::Expected<hlo::Literal> Take(proto::Tensor& tensor);

 private:
  mlir::MLIRContext& context_;
  uint64_t filled_bytes_ = 0;
};

}  // namespace graphcc::tf
