// Reads tensors from wherever a model keeps them: in a typed field, as raw bytes, or in another
// file. Large ones are not copied.

#pragma once

#include <memory>
#include <string>

#include "compiler/frontends/onnx/file.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include "mlir/IR/MLIRContext.h"

namespace graphcc::onnx {

// "float16", for a value of TensorProto.DataType.
std::string ElementTypeName(int32_t code);

// Errors finish a sentence that begins with the tensor: "has 3 bytes, but ...".
class TensorReader {
 public:
  TensorReader(const File& file, mlir::MLIRContext& context) : file_(file), context_(context) {}

  llvm::Expected<hlo::Literal> Read(const proto::TensorProto& tensor);
  llvm::Expected<hlo::Literal> Read(const proto::SparseTensorProto& sparse);

 private:
  struct Bytes {
    llvm::StringRef data;
    std::shared_ptr<const void> owner;
  };

  Bytes Stored(const proto::TensorProto& tensor, mlir::Type element);
  llvm::Expected<Bytes> External(const proto::TensorProto& tensor);

  const File& file_;
  mlir::MLIRContext& context_;
  llvm::StringMap<std::shared_ptr<llvm::MemoryBuffer>> external_files_;
};

}  // namespace graphcc::onnx
