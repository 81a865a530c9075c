// From a model to an object file.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "backends/common/profiled_step.h"
#include "compiler/frontends/model.h"
#include "compiler/interface/interface.h"
#include "compiler/observers.h"
#include "compiler/weights_file.h"
#include "llvm/Support/MemoryBuffer.h"
#include "mlir/Support/LLVM.h"

namespace llvm {
class TargetMachine;
}  // namespace llvm

namespace graphcc {

// What to produce. Each of the first five stops the compiler early, and is text.
enum class Product : uint8_t {
  kStablehlo,  // As imported.
  kHlo,        // As optimised and planned.
  kPtx,        // Only for a GPU. There, the next two are the host's code.
  kLlvm,
  kAssembly,
  kObject,
  kStaticLibrary,
  kSharedLibrary,
};

struct CompileOptions {
  Product product = Product::kObject;
  std::string name = "model";  // Must satisfy IsValidModelName.
  bool instances = true;       // Whether to include NAME_create and its family.
  bool direct_convolution = false;
  // Lays weights out whatever the batch size, so that entries can share them.
  bool shares_weights = false;
  // The name of a file for the weights, without a folder. Empty for an object that holds them.
  std::string weights_file;
  bool embeds_what_fits = false;  // Uses that file only for weights that no object can hold.
  bool verify = false;            // Checks the IR after each step, to catch faults in graphcc.
  bool unroll = true;             // Tests turn this off to reach the kernels for large tensors.
  bool profile = false;           // Counts the time of each step, for MeasureProfile.
  // Plans for smaller caches, so that small tests meet every kind of tiling.
  int64_t cache_divisor = 1;
  // Gives threads even the kernels that they would slow down, so that small tests meet them.
  bool all_parallel = false;

  // A GPU needs `instances`, and cannot be profiled.
  Backend backend = Backend::kCpu;
  bool allow_tf32 = false;
  bool deterministic = false;
  std::string ptxas;                   // Its path. Without it an object holds only PTX.
  std::vector<int> gpu_architectures;  // Those to run it for, such as 90 for sm_90.

  Observers observers = {};
};

struct Compilation {
  std::unique_ptr<llvm::MemoryBuffer> file;
  Interface interface;  // Complete only where there is machine code.
  std::vector<codegen::ProfiledStep> steps;
  std::optional<WeightsFile> weights;
};

// What becomes one entry of an object. Each needs a context of its own.
struct EntryModel {
  std::string name;    // Must satisfy IsValidEntryName, or be empty for the only entry.
  std::string origin;  // Entries of one origin share their state.
  Model model;
};

// The processors, all of one target, that an object has a variant for. Profiling takes only the
// best. For a GPU they give only the target of the host's code.
using Machines = llvm::ArrayRef<llvm::TargetMachine*>;

mlir::FailureOr<Compilation> Compile(std::vector<EntryModel> entries, Machines machines,
                                     const CompileOptions& options);
mlir::FailureOr<Compilation> Compile(Model model, Machines machines, const CompileOptions& options);

// The interface that Compile would give, except for its stack use. This generates no machine code.
mlir::FailureOr<Interface> PlanInterface(std::vector<EntryModel> entries, Machines machines,
                                         const CompileOptions& options);

}  // namespace graphcc
