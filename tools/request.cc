#include "tools/request.h"

#include <optional>
#include <utility>
#include <vector>

#include "backends/common/llvm/systems.h"
#include "backends/common/llvm/target_machine.h"
#include "backends/gpu/ptxas.h"
#include "backends/gpu/target.h"
#include "compiler/interface/names.h"
#include "compiler/output_files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "tools/weights_flag.h"

namespace graphcc {
namespace {

template <typename Pair>
std::vector<Pair> SplitPairs(llvm::ArrayRef<std::string> flags) {
  std::vector<Pair> pairs;
  for (llvm::StringRef flag : flags) {
    auto [left, right] = flag.split('=');
    pairs.push_back({left.str(), right.str()});
  }
  return pairs;
}

std::optional<int64_t> ParseSize(llvm::StringRef text) {
  int64_t size = 0;
  if (!llvm::to_integer(text, size, 10) || size < 0) return std::nullopt;
  return size;
}

llvm::Error ChooseShapes(Request& request) {
  for (llvm::StringRef flag : request.arguments.shapes) {
    auto [input, sizes] = flag.rsplit('=');
    Bindings::Shape& shape = request.bindings.shapes.emplace_back(input.str());
    if (sizes == "scalar") continue;
    for (llvm::StringRef text : llvm::split(sizes, 'x')) {
      std::optional<int64_t> size = ParseSize(text);
      if (!size) return llvm::createStringError("--shape '" + flag + "' needs sizes such as 1x3x8");
      shape.sizes.push_back(*size);
    }
  }
  return llvm::Error::success();
}

llvm::Error ChooseDimensions(Request& request) {
  llvm::StringSet<> names;
  for (llvm::StringRef flag : request.arguments.dimensions) {
    auto [name, list] = flag.split('=');
    if (!names.insert(name).second)
      return llvm::createStringError("--dim gives '" + name + "' twice");
    std::vector<int64_t>& sizes = request.dimensions.emplace_back(name.str()).sizes;
    for (llvm::StringRef text : llvm::split(list, ',')) {
      std::optional<int64_t> size = ParseSize(text);
      if (!size || llvm::is_contained(sizes, *size)) {
        return llvm::createStringError("--dim '" + flag +
                                       "' needs one size, such as 8, or a list of different ones");
      }
      sizes.push_back(*size);
    }
    if (sizes.size() > 1 && llvm::any_of(request.models, [](const ModelArgument& model) {
          return model.path == "-";
        })) {
      return llvm::createStringError("--dim '" + flag +
                                     "' needs the model in a file, to read it for each size");
    }
  }
  return llvm::Error::success();
}

llvm::Error ChooseProduct(Request& request) {
  const Arguments& arguments = request.arguments;
  llvm::StringRef extension = llvm::sys::path::extension(arguments.output);
  auto product = llvm::StringSwitch<std::optional<Product>>(arguments.emit.empty() ? extension
                                                                                   : arguments.emit)
                     .Case("stablehlo", Product::kStablehlo)
                     .Case("hlo", Product::kHlo)
                     .Case("ptx", Product::kPtx)
                     .Case("llvm", Product::kLlvm)
                     .Case("asm", Product::kAssembly)
                     .Cases(".o", ".obj", Product::kObject)
                     .Cases(".a", ".lib", Product::kStaticLibrary)
                     .Case(".so", Product::kSharedLibrary)
                     .Default(std::nullopt);
  if (!product) {
    return llvm::createStringError(
        "the output '" + arguments.output +
        "' must end in .o, .a or .so (or .obj or .lib), unless --emit is given");
  }
  request.options.product = *product;
  if (arguments.emit.empty()) {
    request.header_path =
        llvm::StringRef(arguments.output).drop_back(extension.size()).str() + ".h";
  }
  return llvm::Error::success();
}

llvm::Error ChooseName(Request& request) {
  const Arguments& arguments = request.arguments;
  request.options.name = arguments.name.empty() ? ModelNameFor(arguments.output) : arguments.name;
  if (IsValidModelName(request.options.name)) return llvm::Error::success();
  return llvm::createStringError(
      "--name '" + arguments.name +
      "' must be a C identifier that starts with a letter, and no prefix of the C library's");
}

llvm::Error ChooseMachines(Request& request) {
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
  const std::pair<bool, llvm::StringLiteral> conflicts[] = {
      {options.backend == Backend::kCuda && !system.has_cuda, "--backend cuda needs Linux"},
      {options.product == Product::kSharedLibrary && !system.has_shared_libraries,
       "graphcc links a shared library only for Linux; write an object or a static library"},
      {request.machines.size() > 1 && !system.describes_processor,
       "an object cannot ask which processor it is on; give --cpu one name"},
  };
  for (const auto& [applies, message] : conflicts) {
    if (applies) return llvm::createStringError("the target is " + system.name + ": " + message);
  }
  return llvm::Error::success();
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

// --allow-tf32 and --deterministic suit every backend: a CPU is exact and deterministic anyway.
llvm::Error ChooseBackend(Request& request) {
  const Arguments& arguments = request.arguments;
  const bool is_gpu = arguments.backend == "cuda";
  const std::pair<bool, llvm::StringLiteral> conflicts[] = {
      {!is_gpu && !arguments.gpu_architectures.empty(), "--gpu-arch needs --backend cuda"},
      {!is_gpu && !arguments.ptxas.empty(), "--ptxas needs --backend cuda"},
      {!is_gpu && arguments.emit == "ptx", "--emit ptx needs --backend cuda"},
      {is_gpu && arguments.runtime == "none",
       "--runtime none needs --backend cpu: only an instance can drive a GPU"},
      {is_gpu && arguments.profile,
       "--profile needs --backend cpu; for a GPU, run this command under nsys or ncu"},
  };
  for (const auto& [applies, message] : conflicts) {
    if (applies) return llvm::createStringError(llvm::Twine(message));
  }
  if (!is_gpu) return llvm::Error::success();
  request.options.backend = Backend::kCuda;
  if (llvm::Error error = ChooseArchitectures(request)) return error;
  return ChoosePtxas(request);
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

llvm::Error CheckInsightFlags(const Request& request) {
  const Arguments& arguments = request.arguments;
  const auto is_report = [&](llvm::StringRef path) {
    return !path.empty() && !arguments.report.empty() && AreSameFile(path, arguments.report);
  };
  const std::pair<bool, llvm::StringLiteral> conflicts[] = {
      {arguments.command == "run" && arguments.output.empty() && !arguments.check,
       "--outputs is required, unless --check is given"},
      {arguments.check && arguments.backend == "interpreter",
       "--check compares with the interpreter, so it needs --backend cpu or cuda"},
      {arguments.report == "-" || is_report(arguments.output) || is_report(request.header_path) ||
           is_report(arguments.weights),
       "--report must name a file of its own"},
  };
  for (const auto& [applies, message] : conflicts) {
    if (applies) return llvm::createStringError(llvm::Twine(message));
  }
  return llvm::Error::success();
}

llvm::Error CheckInputsSurvive(const Request& request) {
  std::vector<std::string> inputs = {request.arguments.inputs, request.arguments.config};
  for (const ModelArgument& model : request.models) inputs.push_back(model.path);
  for (const Bindings::Constant& constant : request.bindings.constants) {
    inputs.emplace_back(constant.path);
  }
  for (const GradientOptions::Override& gradient : request.bindings.gradients.overrides) {
    inputs.emplace_back(gradient.path);
  }
  llvm::append_range(inputs, request.arguments.ops);
  llvm::append_range(inputs, request.arguments.kernels);
  return CheckNoneIsOverwritten(inputs, {request.arguments.output, request.header_path,
                                         request.arguments.weights, request.arguments.report});
}

}  // namespace

llvm::Error CheckNoneIsOverwritten(llvm::ArrayRef<std::string> inputs,
                                   llvm::ArrayRef<std::string> outputs) {
  for (llvm::StringRef input : inputs) {
    for (const std::string& output : outputs) {
      if (llvm::sys::fs::is_regular_file(output) && llvm::sys::fs::equivalent(input, output)) {
        return llvm::createStringError("the output '" + output + "' would overwrite the input '" +
                                       input + "'");
      }
    }
  }
  return llvm::Error::success();
}

llvm::SmallVector<llvm::TargetMachine*> Request::Machines() const {
  return llvm::map_to_vector(machines, [](const auto& machine) { return machine.get(); });
}

llvm::Expected<Request> MakeRequest(const Arguments& arguments) {
  Request request{
      .arguments = arguments,
      .bindings = {.constants = SplitPairs<Bindings::Constant>(arguments.constants),
                   .aliases = SplitPairs<Bindings::Alias>(arguments.aliases),
                   .platform = {.name =
                                    arguments.backend == "interpreter" ? "cpu" : arguments.backend,
                                .exported_for = arguments.platforms},
                   .tensorflow = {.config = arguments.config,
                                  .feeds = arguments.feeds,
                                  .fetches = arguments.fetches,
                                  .tags = arguments.tags,
                                  .checkpoint = arguments.checkpoint,
                                  .variables = arguments.variables},
                   .gradients = {.inputs = arguments.grad,
                                 .overrides = SplitPairs<GradientOptions::Override>(
                                     arguments.gradient_overrides),
                                 .cotangents = arguments.cotangents}},
      .options = {.instances = arguments.runtime != "none",
                  .direct_convolution = arguments.direct_convolution,
                  .verify = arguments.verify,
                  .profile = arguments.profile,
                  .allow_tf32 = arguments.allow_tf32,
                  .deterministic = arguments.deterministic}};
  if (llvm::Error error = ParseModels(arguments).moveInto(request.models)) return error;
  if (llvm::Error error = ChooseBackend(request)) return error;
  if (arguments.command == "compile") {
    if (llvm::Error error = ChooseProduct(request)) return error;
    if (llvm::Error error = ChooseName(request)) return error;
    if (llvm::Error error = ChooseWeightsFile(request)) return error;
  }
  if (llvm::Error error = ChooseShapes(request)) return error;
  if (llvm::Error error = ChooseDimensions(request)) return error;
  if (llvm::Error error = ChooseMachines(request)) return error;
  if (llvm::Error error = FitToSystem(request)) return error;
  if (arguments.command == "run" || arguments.command == "bench") {
    if (llvm::Error error = CheckMachinesRun(request)) return error;
    request.options.weights_file = "in memory";
    request.options.embeds_what_fits = true;
  }
  if (llvm::Error error = CheckInsightFlags(request)) return error;
  if (llvm::Error error = CheckInputsSurvive(request)) return error;
  return request;
}

}  // namespace graphcc
