#include "tests/random_graphs/device_calls.h"

#include <memory>
#include <utility>
#include <vector>

#include "backends/gpu/device_memory.h"
#include "llvm/ADT/STLExtras.h"
#include "tests/random_graphs/compare.h"

namespace graphcc::random_graphs {
namespace {

using hlo::Literal;

class DeviceCall {
 public:
  DeviceCall(const graphcc_model_table& table, gpu::DeviceMemory& memory, bool shares_pairs)
      : table_(table), entry_(*table.entries[0]), memory_(memory), shares_pairs_(shares_pairs) {}

  llvm::Error Run(void* instance, llvm::ArrayRef<Literal> inputs,
                  llvm::ArrayRef<Literal> expected) {
    if (llvm::Error error = Prepare(inputs, expected)) return error;
    if (entry_.invoke(instance, inputs_.data(), outputs_.data()) != GRAPHCC_OK ||
        table_.synchronize(instance) != GRAPHCC_OK) {
      return Failure("the call failed: {0}", table_.error(instance));
    }
    for (auto [i, output] : llvm::enumerate(expected)) {
      llvm::Expected<Literal> actual = Read(outputs_[i], output);
      if (!actual) return actual.takeError();
      if (llvm::Error error = Compare(i, *actual, output)) return error;
    }
    for (auto [i, input] : llvm::enumerate(inputs)) {
      if (inputs_[i] == nullptr || IsShared(*entry_.signature->inputs[i])) continue;
      llvm::Expected<Literal> after = Read(inputs_[i], input);
      if (!after) return after.takeError();
      if (after->bytes() != input.bytes()) return Failure("the call changed input {0}", i);
    }
    return llvm::Error::success();
  }

 private:
  bool IsShared(const graphcc_tensor& port) const { return shares_pairs_ && port.paired_with >= 0; }

  llvm::Error Prepare(llvm::ArrayRef<Literal> inputs, llvm::ArrayRef<Literal> expected) {
    for (auto [i, input] : llvm::enumerate(inputs)) {
      const graphcc_tensor& port = *entry_.signature->inputs[i];
      void*& buffer = inputs_.emplace_back();
      if (port.may_be_null && !IsShared(port)) continue;
      if (llvm::Error error = Hold(input.bytes()).moveInto(buffer)) return error;
    }
    for (auto [i, output] : llvm::enumerate(expected)) {
      const graphcc_tensor& port = *entry_.signature->outputs[i];
      if (IsShared(port)) {
        outputs_.push_back(inputs_[port.paired_with]);
        continue;
      }
      const std::vector<char> poison(output.bytes().size(), shares_pairs_ ? '\x5A' : '\xFF');
      if (llvm::Error error = Hold(poison).moveInto(outputs_.emplace_back())) return error;
    }
    return llvm::Error::success();
  }

  llvm::Expected<void*> Hold(llvm::ArrayRef<char> bytes) {
    llvm::Expected<void*> buffer = memory_.Allocate(bytes.size());
    if (!buffer) return buffer;
    if (llvm::Error error = memory_.Upload(bytes, *buffer)) return error;
    return buffer;
  }

  llvm::Expected<Literal> Read(const void* buffer, const Literal& like) {
    hlo::MutableLiteral value(like.type());
    if (llvm::Error error = memory_.Download(buffer, value.bytes())) return error;
    return std::move(value).Finish();
  }

  const graphcc_model_table& table_;
  const graphcc_entry& entry_;
  gpu::DeviceMemory& memory_;
  bool shares_pairs_;
  std::vector<void*> inputs_;
  std::vector<void*> outputs_;
};

}  // namespace

llvm::Error CallOnDevice(const graphcc_model_table& table, llvm::ArrayRef<Literal> inputs,
                         llvm::ArrayRef<Literal> expected) {
  auto memory = gpu::DeviceMemory::Open();
  if (!memory) return memory.takeError();
  void* handle = nullptr;
  if (const int status = table.create(nullptr, &handle)) {
    return Failure("there is no instance: {0}", table.status_message(status));
  }
  const std::unique_ptr<void, void (*)(void*)> instance(handle, table.destroy);
  for (const bool shares : {false, true}) {
    if (llvm::Error error = DeviceCall(table, **memory, shares).Run(handle, inputs, expected)) {
      return Failure("with {0}: {1}", shares ? "shared pairs" : "separate buffers",
                     llvm::toString(std::move(error)));
    }
  }
  return llvm::Error::success();
}

}  // namespace graphcc::random_graphs
