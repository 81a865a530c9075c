#include "compiler/executable.h"

#include <utility>

#include "backends/common/program.h"
#include "hlo/ir/types.h"

namespace graphcc {

llvm::Expected<Executable> Executable::Load(Compilation compilation, int threads,
                                            llvm::ArrayRef<hlo::Literal> inputs) {
  auto object = codegen::LoadedObject::Load(std::move(compilation.file));
  if (!object) return object.takeError();
  llvm::Expected<void*> get_table = object->Find(compilation.interface.name + "_model");
  if (!get_table) return get_table.takeError();
  const graphcc_model_table& table =
      *reinterpret_cast<const graphcc_model_table* (*)()>(*get_table)();

  graphcc_options options = {.struct_size = sizeof(options), .threads = threads};
  void* instance = nullptr;
  if (int status = table.create(&options, &instance)) {
    if (status != GRAPHCC_OUT_OF_MEMORY)
      return llvm::createStringError(table.status_message(status));
    return llvm::createStringError("cannot create an instance with a workspace of " +
                                   llvm::Twine(compilation.interface.workspace_bytes) +
                                   " bytes: " + table.status_message(status));
  }
  Executable executable(std::move(*object), table, instance,
                        std::move(compilation.interface.signature));
  executable.steps_ = std::move(compilation.steps);
  if (llvm::Error error = executable.AllocateBuffers(inputs)) return error;
  return executable;
}

Executable::Executable(codegen::LoadedObject object, const graphcc_model_table& table,
                       void* instance, Signature signature)
    : object_(std::move(object)),
      table_(&table),
      instance_(instance, table.destroy),
      signature_(std::move(signature)) {}

llvm::Error Executable::AllocateBuffers(llvm::ArrayRef<hlo::Literal> inputs) {
  for (auto [port, value] : llvm::zip_equal(signature_.inputs, inputs)) {
    llvm::Expected<char*> buffer = Allocate(port);
    if (!buffer) return buffer.takeError();
    llvm::copy(value.bytes(), *buffer);
    inputs_.push_back(*buffer);
  }
  for (const Port& port : signature_.outputs) {
    if (port.paired_with) {
      outputs_.push_back(inputs_[*port.paired_with]);
      continue;
    }
    llvm::Expected<char*> buffer = Allocate(port);
    if (!buffer) return buffer.takeError();
    outputs_.push_back(*buffer);
  }
  return llvm::Error::success();
}

llvm::Expected<char*> Executable::Allocate(const Port& port) {
  buffers_.push_back(llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
      hlo::ByteSize(port.type), "", llvm::Align(codegen::kBufferAlignment)));
  if (buffers_.back()) return buffers_.back()->getBufferStart();
  return llvm::createStringError("out of memory for '" + port.name + "', " +
                                 hlo::FormatType(port.type));
}

llvm::Error Executable::Invoke() {
  if (table_->entries[0]->invoke(instance_.get(), inputs_.data(), outputs_.data()) == GRAPHCC_OK) {
    return llvm::Error::success();
  }
  return llvm::createStringError(table_->error(instance_.get()));
}

std::vector<hlo::Literal> Executable::Outputs() const {
  std::vector<hlo::Literal> values;
  for (auto [port, buffer] : llvm::zip_equal(signature_.outputs, outputs_)) {
    llvm::ArrayRef<char> bytes(static_cast<const char*>(buffer), hlo::ByteSize(port.type));
    values.push_back(hlo::Literal::Copy(port.type, bytes));
  }
  return values;
}

}  // namespace graphcc
