// Reads tensors from wherever a model keeps them: in a typed field, as raw bytes, or in another
// file. Large ones are not copied.

#pragma once

#include <map>
#include <memory>
#include <string>
#include <tuple>

#include "compiler/frontends/onnx/file.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include "mlir/IR/MLIRContext.h"

namespace graphcc::onnx {

// "float16", for a value of TensorProto.DataType.
std::string ElementTypeName(int32_t code);

// Whether all of a model's sparse tensors together may be made dense. This allocates none of them.
llvm::Error CheckSparseTensorsFit(const proto::ModelProto& model, mlir::MLIRContext& context);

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

  llvm::Expected<hlo::Literal> MakeDense(const proto::SparseTensorProto& sparse);
  Bytes Stored(const proto::TensorProto& tensor, mlir::Type element);
  llvm::Expected<Bytes> External(const proto::TensorProto& tensor);

  const File& file_;
  mlir::MLIRContext& context_;
  llvm::StringMap<std::shared_ptr<llvm::MemoryBuffer>> external_files_;
  // By a sparse tensor's message, and where the file has the large parts that are not in it.
  std::map<std::tuple<std::string, const char*, const char*>, hlo::Literal> made_dense_;
};

}  // namespace graphcc::onnx
