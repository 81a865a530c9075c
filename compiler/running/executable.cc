#include "compiler/running/executable.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "backends/common/program.h"
#include "compiler/custom_ops/loaded_kernels.h"
#include "hlo/evaluator/host_memory.h"
#include "hlo/ir/types.h"

namespace graphcc {
namespace {

// The bytes of the weights file, or null if there is none.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> JoinWeights(
    const std::optional<WeightsFile>& file) {
  if (!file) return nullptr;
  auto buffer = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
      file->header().FileBytes(), "", llvm::Align(runtime::kWeightsAlignment));
  if (!buffer) return llvm::createStringError("there is not enough memory for the weights");
  char* end = buffer->getBufferStart();
  for (const llvm::StringRef piece : file->Pieces()) end = llvm::copy(piece, end);
  return buffer;
}

// Each input and output is held twice: in its buffer, and as an array.
llvm::Error CheckMemory(const Interface& interface) {
  const bool is_on_host = interface.backend != Backend::kCuda;
  const Signature& signature = interface.entries.front().signature;
  double bytes = is_on_host ? static_cast<double>(interface.workspace_bytes) : 0;
  for (const Port& port : llvm::concat<const Port>(signature.inputs, signature.outputs)) {
    const bool has_buffer = is_on_host && !port.paired_with;
    bytes += static_cast<double>(hlo::ByteSize(port.type)) * (has_buffer ? 2 : 1);
  }
  llvm::Error error = hlo::CheckFitsInMemory(bytes);
  if (!error) return error;
  return llvm::createStringError("cannot run the model: " + llvm::toString(std::move(error)));
}

}  // namespace

llvm::Expected<Executable> Executable::Load(Compilation compilation, int threads,
                                            llvm::ArrayRef<hlo::Literal> inputs) {
  for (const auto& [number, call] : compilation.interface.kernel_calls) {
    if (llvm::Error error = custom_ops::FindKernel(call).takeError()) return error;
  }
  if (llvm::Error error = CheckMemory(compilation.interface)) return error;
  auto object = codegen::LoadedObject::Load(std::move(compilation.file));
  if (!object) return object.takeError();
  llvm::Expected<void*> get_table = object->Find(compilation.interface.name + "_model");
  if (!get_table) return get_table.takeError();
  const graphcc_model_table& table =
      *reinterpret_cast<const graphcc_model_table* (*)()>(*get_table)();

  graphcc_options options = {.struct_size = sizeof(options), .threads = threads};
  auto weights = JoinWeights(std::exchange(compilation.weights, std::nullopt));
  if (!weights) return weights.takeError();
  if (*weights) {
    options.weights = (*weights)->getBufferStart();
    options.weights_bytes = (*weights)->getBufferSize();
  }
  void* instance = nullptr;
  if (int status = table.create(&options, &instance)) {
    if (status != GRAPHCC_OUT_OF_MEMORY)
      return llvm::createStringError(table.status_message(status));
    return llvm::createStringError("cannot create an instance with a workspace of " +
                                   llvm::Twine(compilation.interface.workspace_bytes) +
                                   " bytes: " + table.status_message(status));
  }
  Executable executable(std::move(*object), table, instance,
                        std::move(compilation.interface.entries.front().signature));
  executable.weights_ = std::move(*weights);
  executable.steps_ = std::move(compilation.steps);
  if (compilation.interface.backend == Backend::kCuda) {
    if (llvm::Error error = gpu::DeviceMemory::Open().moveInto(executable.device_)) return error;
  }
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
    llvm::Expected<void*> buffer = Allocate(port);
    if (!buffer) return buffer.takeError();
    if (!device_) {
      llvm::copy(value.bytes(), static_cast<char*>(*buffer));
    } else if (llvm::Error error = device_->Upload(value.bytes(), *buffer)) {
      return error;
    }
    inputs_.push_back(*buffer);
  }
  for (const Port& port : signature_.outputs) {
    if (port.paired_with) {
      outputs_.push_back(inputs_[*port.paired_with]);
      continue;
    }
    llvm::Expected<void*> buffer = Allocate(port);
    if (!buffer) return buffer.takeError();
    outputs_.push_back(*buffer);
  }
  return llvm::Error::success();
}

llvm::Expected<void*> Executable::Allocate(const Port& port) {
  const auto failure = [&](const llvm::Twine& cause) {
    return llvm::createStringError(cause + " for '" + port.name + "', " +
                                   hlo::FormatType(port.type));
  };
  if (device_) {
    llvm::Expected<void*> buffer = device_->Allocate(hlo::ByteSize(port.type));
    if (!buffer) return failure(llvm::toString(buffer.takeError()));
    return buffer;
  }
  buffers_.push_back(llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
      hlo::ByteSize(port.type), "", llvm::Align(codegen::kBufferAlignment)));
  if (!buffers_.back()) return failure("out of memory");
  return buffers_.back()->getBufferStart();
}

llvm::Error Executable::Invoke() {
  int status = table_->entries[0]->invoke(instance_.get(), inputs_.data(), outputs_.data());
  if (status == GRAPHCC_OK && device_) status = table_->synchronize(instance_.get());
  if (status == GRAPHCC_OK) return llvm::Error::success();
  return llvm::createStringError(llvm::Twine(table_->error(instance_.get())));
}

llvm::Expected<std::vector<hlo::Literal>> Executable::Outputs() const {
  std::vector<hlo::Literal> values;
  for (auto [port, buffer] : llvm::zip_equal(signature_.outputs, outputs_)) {
    hlo::MutableLiteral value(port.type);
    if (!device_) {
      std::copy_n(static_cast<const char*>(buffer), value.bytes().size(), value.bytes().data());
    } else if (llvm::Error error = device_->Download(buffer, value.bytes())) {
      return error;
    }
    values.push_back(std::move(value).Finish());
  }
  return values;
}

}  // namespace graphcc
