// What the code is for: the backend, the system, and its processors or GPUs.

#include <utility>
#include <vector>

#include "backends/common/llvm/systems.h"
#include "backends/common/llvm/target_machine.h"
#include "backends/gpu/ptxas.h"
#include "backends/gpu/target.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "tools/request_steps.h"

namespace graphcc {
namespace {

llvm::Error CreateMachines(Request& request) {
  const Arguments& arguments = request.arguments;
  llvm::StringSet<> names;
  for (llvm::StringRef name : llvm::split(arguments.cpu, ',')) {
    name = name.trim();
    if (name.empty() && !arguments.cpu.empty()) {
      return llvm::createStringError("--cpu '" + arguments.cpu + "' has an empty name");
    }
    if (!names.insert(name).second)
      return llvm::createStringError("--cpu gives '" + name + "' twice");
    auto machine = codegen::CreateTargetMachine(arguments.target, name);
    if (!machine) return machine.takeError();
    request.machines.push_back(std::move(*machine));
  }
  return llvm::Error::success();
}

llvm::Error FitToSystem(Request& request) {
  const codegen::System system = codegen::SystemOf(request.machines.front()->getTargetTriple());
  CompileOptions& options = request.options;
  if (request.arguments.runtime.empty()) options.instances = system.has_operating_system;
  const Conflict conflicts[] = {
      {options.backend == Backend::kCuda && !system.has_cuda, "--backend cuda needs Linux"},
      {options.product == Product::kSharedLibrary && !system.has_shared_libraries,
       "graphcc links a shared library only for Linux; write an object or a static library"},
      {request.machines.size() > 1 && !system.describes_processor,
       "an object cannot ask which processor it is on; give --cpu one name"},
  };
  return Refuse(conflicts, "the target is " + system.name + ": ");
}

llvm::Error ChooseArchitectures(Request& request) {
  std::vector<int>& architectures = request.options.gpu_architectures;
  for (const llvm::StringRef name : request.arguments.gpu_architectures) {
    int number = 0;
    if (!name.starts_with("sm_") || !llvm::to_integer(name.drop_front(3), number, 10)) {
      return llvm::createStringError("--gpu-arch '" + name + "' must be a name such as sm_90");
    }
    if (number < gpu::kOldestArchitecture) {
      return llvm::createStringError("--gpu-arch '" + name + "' is too old: graphcc needs sm_" +
                                     llvm::Twine(gpu::kOldestArchitecture) + " or later");
    }
    if (llvm::is_contained(architectures, number)) {
      return llvm::createStringError("--gpu-arch gives '" + name + "' twice");
    }
    architectures.push_back(number);
  }
  if (architectures.empty()) architectures = {80, 90};
  return llvm::Error::success();
}

llvm::Error ChoosePtxas(Request& request) {
  const std::string& given = request.arguments.ptxas;
  if (given.empty()) {
    request.options.ptxas = gpu::FindPtxas();
  } else if (given != "none") {
    const llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(given);
    if (!path || !llvm::sys::fs::can_execute(*path)) {
      return llvm::createStringError("--ptxas '" + given + "' is not a program");
    }
    request.options.ptxas = *path;
  }
  return llvm::Error::success();
}

// An object that is to run needs one variant that can. A profile is of that variant alone.
llvm::Error CheckMachinesRun(Request& request) {
  const auto cannot_run = [](const auto& machine) {
    return llvm::errorToBool(codegen::CheckRunsOnHost(*machine));
  };
  if (llvm::all_of(request.machines, cannot_run)) {
    return codegen::CheckRunsOnHost(*request.machines.front());
  }
  if (request.options.profile) std::erase_if(request.machines, cannot_run);
  return llvm::Error::success();
}

}  // namespace

// --allow-tf32 and --deterministic suit every backend: a CPU is exact and deterministic anyway.
llvm::Error ChooseBackend(Request& request) {
  const Arguments& arguments = request.arguments;
  const bool is_gpu = arguments.backend == "cuda";
  const Conflict conflicts[] = {
      {!is_gpu && !arguments.gpu_architectures.empty(), "--gpu-arch needs --backend cuda"},
      {!is_gpu && !arguments.ptxas.empty(), "--ptxas needs --backend cuda"},
      {!is_gpu && arguments.emit == "ptx", "--emit ptx needs --backend cuda"},
      {is_gpu && arguments.runtime == "none",
       "--runtime none needs --backend cpu: only an instance can drive a GPU"},
      {is_gpu && arguments.profile,
       "--profile needs --backend cpu; for a GPU, run this command under nsys or ncu"},
  };
  if (llvm::Error error = Refuse(conflicts)) return error;
  if (!is_gpu) return llvm::Error::success();
  request.options.backend = Backend::kCuda;
  if (llvm::Error error = ChooseArchitectures(request)) return error;
  return ChoosePtxas(request);
}

llvm::Error ChooseMachines(Request& request) {
  if (llvm::Error error = CreateMachines(request)) return error;
  if (llvm::Error error = FitToSystem(request)) return error;
  return request.arguments.CallsModel() ? CheckMachinesRun(request) : llvm::Error::success();
}

}  // namespace graphcc
