#include "tools/request.h"

#include <vector>

#include "tools/request_steps.h"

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

llvm::Error CheckRunFlags(const Arguments& arguments) {
  return Refuse({
      {arguments.command == "run" && arguments.output.empty() && !arguments.check,
       "--outputs is required, unless --check is given"},
      {arguments.check && arguments.backend == "interpreter",
       "--check compares with the interpreter, so it needs --backend cpu or cuda"},
  });
}

Bindings BindingsOf(const Arguments& arguments) {
  return {.constants = SplitPairs<Bindings::Constant>(arguments.constants),
          .aliases = SplitPairs<Bindings::Alias>(arguments.aliases),
          .platform = {.name = arguments.backend == "interpreter" ? "cpu" : arguments.backend,
                       .exported_for = arguments.platforms},
          .tensorflow = {.config = arguments.config,
                         .feeds = arguments.feeds,
                         .fetches = arguments.fetches,
                         .tags = arguments.tags,
                         .checkpoint = arguments.checkpoint,
                         .variables = arguments.variables},
          .gradients = {
              .inputs = arguments.grad,
              .overrides = SplitPairs<GradientOptions::Override>(arguments.gradient_overrides),
              .cotangents = arguments.cotangents}};
}

}  // namespace

llvm::Error Refuse(llvm::ArrayRef<Conflict> conflicts, const llvm::Twine& preamble) {
  for (const auto& [applies, message] : conflicts) {
    if (applies) return llvm::createStringError(preamble + message);
  }
  return llvm::Error::success();
}

llvm::SmallVector<llvm::TargetMachine*> Request::Machines() const {
  return llvm::map_to_vector(machines, [](const auto& machine) { return machine.get(); });
}

llvm::Expected<Request> MakeRequest(const Arguments& arguments) {
  Request request{.arguments = arguments,
                  .load = {.bindings = BindingsOf(arguments)},
                  .options = {.instances = arguments.runtime != "none",
                              .direct_convolution = arguments.direct_convolution,
                              .weights_file = arguments.CallsModel() ? "in memory" : "",
                              .embeds_what_fits = arguments.CallsModel(),
                              .verify = arguments.verify,
                              .profile = arguments.profile,
                              .allow_tf32 = arguments.allow_tf32,
                              .deterministic = arguments.deterministic}};
  if (llvm::Error error = ChooseModels(request)) return error;
  if (llvm::Error error = ChooseBackend(request)) return error;
  if (arguments.command == "compile") {
    if (llvm::Error error = ChooseOutputs(request)) return error;
  }
  if (llvm::Error error = ChooseSizes(request)) return error;
  if (llvm::Error error = ChooseMachines(request)) return error;
  if (llvm::Error error = CheckRunFlags(arguments)) return error;
  if (llvm::Error error = CheckFilesDiffer(request)) return error;
  return request;
}

}  // namespace graphcc
