#pragma once

#include <memory>
#include <vector>

#include "backends/common/abi/types.h"
#include "backends/common/llvm/loaded_object.h"
#include "backends/gpu/device_memory.h"
#include "compiler/compile.h"
#include "hlo/literal/literal.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace graphcc {

// A compiled object, loaded into this process and called as a C program would call it: through the
// first entry of its model table, on one instance. Each paired input and output share one buffer.
// For a GPU, the buffers are on the device.
class Executable {
 public:
  // `compilation` must be an object with instances, for this machine.
  static llvm::Expected<Executable> Load(Compilation compilation, int threads,
                                         llvm::ArrayRef<hlo::Literal> inputs);

  // Returns when the outputs are complete.
  llvm::Error Invoke();

  // Copies of what the last call wrote.
  llvm::Expected<std::vector<hlo::Literal>> Outputs() const;

  llvm::Expected<void*> Find(llvm::StringRef symbol) { return object_.Find(symbol); }
  llvm::ArrayRef<codegen::ProfiledStep> steps() const { return steps_; }

 private:
  Executable(codegen::LoadedObject object, const graphcc_model_table& table, void* instance,
             Signature signature);

  llvm::Error AllocateBuffers(llvm::ArrayRef<hlo::Literal> inputs);
  llvm::Expected<void*> Allocate(const Port& port);

  codegen::LoadedObject object_;
  const graphcc_model_table* table_;
  std::unique_ptr<llvm::MemoryBuffer> weights_;  // Null if the object holds them.
  std::unique_ptr<gpu::DeviceMemory> device_;    // Null for a CPU.
  std::unique_ptr<void, void (*)(void*)> instance_;
  Signature signature_;
  std::vector<codegen::ProfiledStep> steps_;
  std::vector<std::unique_ptr<llvm::WritableMemoryBuffer>> buffers_;
  std::vector<void*> inputs_;
  std::vector<void*> outputs_;
};

}  // namespace graphcc
