#include "tools/commands.h"

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "compiler/arrays/array_files.h"
#include "compiler/benchmark.h"
#include "compiler/compile.h"
#include "compiler/custom_ops/attach_gradients.h"
#include "compiler/custom_ops/bind_calls.h"
#include "compiler/custom_ops/loaded_kernels.h"
#include "compiler/custom_ops/reader.h"
#include "compiler/executable.h"
#include "compiler/gradients/gradients.h"
#include "compiler/input_shapes.h"
#include "compiler/interface/header.h"
#include "compiler/interpret.h"
#include "compiler/output_files.h"
#include "compiler/profile.h"
#include "tools/entries.h"
#include "tools/gen_ops.h"
#include "tools/reports.h"
#include "tools/request.h"

namespace graphcc {
namespace {

using Arrays = std::vector<hlo::Literal>;
using Entries = llvm::MutableArrayRef<LoadedEntry>;

std::vector<EntryModel> TakeModels(Entries entries) {
  std::vector<EntryModel> models;
  for (LoadedEntry& entry : entries)
    models.push_back({entry.name, entry.path, std::move(entry.model)});
  return models;
}

mlir::FailureOr<Executable> CompileAndLoad(const Request& request, Model model,
                                           const Arrays& inputs) {
  mlir::MLIRContext& context = *model.module->getContext();
  auto compilation = Compile(std::move(model), request.Machines(), request.options);
  if (failed(compilation)) return mlir::failure();
  return Reported(context,
                  Executable::Load(std::move(*compilation), request.arguments.threads, inputs));
}

mlir::FailureOr<Arrays> Execute(const Request& request, Model model, const Arrays& inputs) {
  if (request.arguments.backend == "interpreter") {
    return Interpret(std::move(model), inputs, request.options.verify);
  }
  mlir::MLIRContext& context = *model.module->getContext();
  auto executable = CompileAndLoad(request, std::move(model), inputs);
  if (failed(executable) || failed(Reported(context, executable->Invoke()))) return mlir::failure();
  return Reported(context, executable->Outputs());
}

mlir::LogicalResult SpecializeAndDifferentiate(const Request& request, Model& model,
                                               const Arrays& inputs) {
  const Platform& platform = request.bindings.platform;
  const auto bind = [&] {
    return custom_ops::BindCalls(*model.module, *request.ops, platform.name);
  };
  custom_ops::MarkEffects(*model.module, *request.ops);
  if (failed(Specialize(model, inputs)) || failed(bind())) return mlir::failure();
  GradientOptions gradients = request.bindings.gradients;
  if (gradients.inputs.empty()) return mlir::success();
  if (failed(custom_ops::AttachGradients(*model.module, *request.ops, gradients)) ||
      failed(AppendGradients(model, gradients, platform))) {
    return mlir::failure();
  }
  return bind();  // The gradients may call custom ops too.
}

mlir::FailureOr<Arrays> ReadGivenInputs(const Request& request, const Model& model,
                                        Surplus surplus) {
  if (request.arguments.inputs.empty()) return Arrays();
  return Reported(*model.module.get().getContext(),
                  ReadInputs(request.arguments.inputs, model.GetSignature().inputs, surplus));
}

// Fixes the model's shapes, to those of the arrays that the user gave if there are any.
mlir::FailureOr<Arrays> ReadInputsAndSpecialize(const Request& request, Model& model) {
  // Cotangents become inputs only once the outputs' shapes are known.
  const bool gains_inputs = request.bindings.gradients.cotangents;
  mlir::FailureOr<Arrays> inputs =
      ReadGivenInputs(request, model, gains_inputs ? Surplus::kAllowed : Surplus::kRefused);
  if (failed(inputs) || failed(SpecializeAndDifferentiate(request, model, *inputs))) {
    return mlir::failure();
  }
  return gains_inputs ? ReadGivenInputs(request, model, Surplus::kRefused) : inputs;
}

mlir::LogicalResult CompileCommand(const Request& request, Entries entries) {
  for (LoadedEntry& entry : entries) {
    const Bindings& bindings = entry.bindings;
    const bool stays_as_imported = request.options.product == Product::kStablehlo &&
                                   bindings.shapes.empty() && bindings.dimensions.empty() &&
                                   bindings.constants.empty() &&
                                   bindings.gradients.inputs.empty() && !entry.model.deferred_body;
    if (!stays_as_imported &&
        failed(entry.Blame(SpecializeAndDifferentiate(request, entry.model, {})))) {
      return mlir::failure();
    }
  }
  auto compilation = Compile(TakeModels(entries), request.Machines(), request.options);
  if (failed(compilation)) return mlir::failure();
  mlir::MLIRContext& context = entries.front().session->context();
  std::vector<OutputFile> files = {{request.arguments.output, compilation->file->getBuffer()}};
  if (request.header_path.empty()) return Reported(context, WriteFiles(files));

  const std::string header = GenerateHeader(compilation->interface);
  files.push_back({request.header_path, header});
  std::vector<llvm::StringRef> weights;
  if (compilation->weights) {
    weights = compilation->weights->Pieces();
    files.push_back({.path = request.arguments.weights, .more = weights});
  }
  if (failed(Reported(context, WriteFiles(files)))) return mlir::failure();
  PrintSummary(request, compilation->interface);
  return mlir::success();
}

mlir::LogicalResult RunOnceCommand(const Request& request, Model model,
                                   mlir::MLIRContext& context) {
  mlir::FailureOr<Arrays> inputs = ReadInputsAndSpecialize(request, model);
  if (failed(inputs)) return mlir::failure();
  Signature signature = model.GetSignature();
  mlir::FailureOr<Arrays> outputs = Execute(request, std::move(model), *inputs);
  if (failed(outputs)) return mlir::failure();
  auto file = Reported(context, EncodeOutputs(signature.outputs, *outputs));
  if (failed(file)) return mlir::failure();
  return Reported(context, WriteFiles(OutputFile{request.arguments.output, *file}));
}

mlir::LogicalResult BenchCommand(const Request& request, Model model, mlir::MLIRContext& context) {
  mlir::FailureOr<Arrays> inputs = ReadInputsAndSpecialize(request, model);
  if (failed(inputs)) return mlir::failure();
  if (inputs->empty()) inputs = SampleInputs(model.GetSignature());
  auto executable = CompileAndLoad(request, std::move(model), *inputs);
  if (failed(executable)) return mlir::failure();
  const Seconds duration(request.arguments.seconds / (request.options.profile ? 2 : 1));
  auto latency = Reported(context, MeasureLatency(*executable, duration));
  if (failed(latency)) return mlir::failure();
  PrintLatency(*latency);
  if (!request.options.profile) return mlir::success();
  auto profile = Reported(context, MeasureProfile(*executable, duration));
  if (failed(profile)) return mlir::failure();
  PrintProfile(*profile);
  return mlir::success();
}

mlir::LogicalResult InspectCommand(const Request& request, Entries entries) {
  for (LoadedEntry& entry : entries) {
    if (!entry.name.empty()) llvm::outs() << "entry " << entry.name << "\n";
    // A model that cannot be specialised yet is shown too, since that tells which flags it needs.
    const bool has_open_inputs =
        llvm::any_of(entry.model.GetSignature().inputs,
                     [](const Port& input) { return !input.type.hasStaticShape(); });
    if (has_open_inputs) PrintModel(entry.model);
    if (failed(SpecializeAndDifferentiate(request, entry.model, {}))) return mlir::failure();
    PrintModel(entry.model);
  }
  auto interface = PlanInterface(TakeModels(entries), request.Machines(), request.options);
  if (failed(interface)) return mlir::failure();
  PrintMemory(*interface);
  return mlir::success();
}

llvm::Error LoadCustomOps(Request& request) {
  auto definitions = custom_ops::ReadDefinitions(request.arguments.ops);
  if (!definitions) return definitions.takeError();
  request.ops = std::make_shared<custom_ops::Library>(std::move(*definitions));
  return custom_ops::LoadKernelLibraries(request.arguments.kernels);
}

ExitStatus RefuseUsage(const llvm::Twine& message) {
  llvm::errs() << "graphcc: error: " << message << "\n";
  return ExitStatus::kBadUsage;
}

ExitStatus StatusOf(mlir::LogicalResult result) {
  return succeeded(result) ? ExitStatus::kSuccess : ExitStatus::kBadInput;
}

// `run` and `bench` compile one entry, to the code that it has among the others.
ExitStatus CallEntry(const Request& request, Entries entries) {
  const Arguments& arguments = request.arguments;
  const auto names = llvm::map_to_vector(entries, [](const LoadedEntry& entry) {
    return entry.name.empty() ? llvm::StringRef(kMainFunction) : llvm::StringRef(entry.name);
  });
  const size_t index =
      arguments.entry.empty() ? 0 : llvm::find(names, arguments.entry) - names.begin();
  if (index == names.size()) {
    return RefuseUsage("there is no entry '" + arguments.entry + "'; there are " +
                       llvm::join(names, ", "));
  }
  LoadedEntry& entry = entries[index];
  const bool is_run = arguments.command == "run";
  if (is_run && arguments.inputs.empty() && !entry.model.GetSignature().inputs.empty()) {
    return RefuseUsage("the model has inputs, so --inputs is required");
  }
  const auto command = is_run ? RunOnceCommand : BenchCommand;
  return StatusOf(entry.Blame(command(request, std::move(entry.model), entry.session->context())));
}

}  // namespace

ExitStatus RunCommand(const Arguments& arguments) {
  if (arguments.command == "gen-ops") return GenerateOps(arguments);
  llvm::Expected<Request> request = MakeRequest(arguments);
  if (!request) return RefuseUsage(llvm::toString(request.takeError()));
  if (llvm::Error error = LoadCustomOps(*request)) {
    Session session(request->models.front().path, llvm::errs());
    return StatusOf(Reported(session.context(), std::move(error)));
  }
  mlir::FailureOr<std::vector<LoadedEntry>> entries = LoadEntries(*request);
  if (failed(entries)) return ExitStatus::kBadInput;
  request->options.shares_weights = entries->size() > 1;
  if (arguments.command == "compile") return StatusOf(CompileCommand(*request, *entries));
  if (arguments.command == "inspect") return StatusOf(InspectCommand(*request, *entries));
  return CallEntry(*request, *entries);
}

}  // namespace graphcc
